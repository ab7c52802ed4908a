//! Runs one program on one case, and gives the verdict.

use super::compare::{first_difference, Difference};
use super::job::{Job, Limits, Usage, OUTPUT_LIMIT_MB};
use super::{cases::Case, contestant::Contestant, shell};
use crate::workspace::{folder_of, Problem};
use anyhow::{bail, Context, Result};
use console::{style, StyledObject};
use std::fs;
use std::path::{self, Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Accepted,
    /// It kept the limits, but there is no answer to compare with.
    Unchecked,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unchecked)
    }

    pub fn styled(self) -> StyledObject<&'static str> {
        match self {
            Self::Accepted => style("AC").green(),
            Self::Unchecked => style("ran").yellow(),
            Self::WrongAnswer => style("WA").red(),
            Self::TimeLimit => style("TLE").red(),
            Self::MemoryLimit => style("MLE").red(),
            Self::RuntimeError => style("RE").red(),
            Self::CompileError => style("CE").red(),
        }
    }
}

pub struct Run {
    pub verdict: Verdict,
    pub reason: String,
    /// Where the answer and the output first differ, if that is what is wrong.
    pub offsets: Option<[usize; 2]>,
    pub usage: Usage,
}

pub struct Runner<'a> {
    pub problem: &'a Problem<'a>,
    pub limits: Limits,
    /// The last run's output.
    pub stdout: PathBuf,
    pub stderr: PathBuf,
}

impl<'a> Runner<'a> {
    pub fn new(problem: &'a Problem<'a>, limits: Limits, folder: &Path) -> Self {
        Self { problem, limits, stdout: folder.join("stdout"), stderr: folder.join("stderr") }
    }

    pub fn run(&self, contestant: &Contestant, case: &Case) -> Result<Run> {
        let (command, stdin) = (contestant.words(self.limits), Some(case.input.clone()));
        let (stdout, stderr) = (self.stdout.clone(), self.stderr.clone());
        let job = Job { command, folder: None, limits: self.limits, stdin, stdout, stderr };
        let (usage, Limits { time_ms, memory_mb, .. }) = (job.run()?, self.limits);
        let mut offsets = None;
        let says_so = |words: &String| {
            fs::read(&self.stderr).is_ok_and(|it| String::from_utf8_lossy(&it).contains(words))
        };
        let last_words = contestant.language.and_then(|it| it.out_of_memory.as_ref());
        let is_out_of_memory = usage.peak_kb > memory_mb.saturating_mul(1024)
            || usage.failure.is_some() && last_words.is_some_and(says_so);
        let (verdict, reason) = if is_out_of_memory {
            (Verdict::MemoryLimit, format!("it took more than {memory_mb} MB"))
        } else if let Some(output) = job.flood() {
            (Verdict::WrongAnswer, format!("it printed more than {OUTPUT_LIMIT_MB} MB on {output}"))
        } else if usage.milliseconds > time_ms as f64 {
            (Verdict::TimeLimit, format!("it took more than {time_ms} ms"))
        } else if let Some(failure) = &usage.failure {
            let note = usage.stack_note.iter().map(|note| format!("; {note}"));
            (Verdict::RuntimeError, failure.clone() + &note.collect::<String>())
        } else if case.answer.is_some() || self.problem.settings.checker.is_some() {
            let difference = self.check(case)?;
            offsets = difference.as_ref().and_then(|it| it.offsets);
            difference
                .map_or((Verdict::Accepted, String::new()), |it| (Verdict::WrongAnswer, it.message))
        } else {
            (Verdict::Unchecked, "there is no answer to compare with".to_owned())
        };
        Ok(Run { verdict, reason, offsets, usage })
    }

    /// A case with no answer has an empty one.
    fn check(&self, case: &Case) -> Result<Option<Difference>> {
        let (settings, empty) = (&self.problem.settings, self.stdout.with_file_name("empty"));
        let answer = case.answer.as_ref().unwrap_or(&empty);
        let Some(checker) = &settings.checker else {
            return Ok(first_difference(&fs::read(answer)?, &fs::read(&self.stdout)?, settings));
        };
        fs::write(&empty, "")?;
        let Some(reason) = self.objection(checker, case, [&self.stdout, answer])? else {
            return Ok(None);
        };
        let on_answer = self.objection(checker, case, [answer, answer]);
        // An interpreter that misses its script exits as a checker does that rejects. But it names
        // the script, whatever it is given to check.
        let folder = folder_of(&self.problem.package.manifest_path);
        let is_missing = |word: &&str| {
            word.starts_with(|first: char| !first.is_ascii_digit() && first != '-')
                && !word.contains(char::is_whitespace)
                && reason.contains(word.trim_start_matches("./"))
                && !folder.join(word).exists()
        };
        let words = shell::split(checker).unwrap_or_default();
        let script = words.iter().skip(1).map(String::as_str).find(is_missing);
        if let Some(script) = script.filter(|_| matches!(&on_answer, Ok(Some(it)) if *it == reason))
        {
            bail!("the checker needs `{script}`, which is not in {}: {reason}", folder.display());
        }
        let reason = if reason.is_empty() { "no reason" } else { &reason };
        let mut message = format!("the checker says: {reason}");
        if case.answer.is_some() && !matches!(on_answer, Ok(None)) {
            message += "\nThe checker also rejects the expected answer, so it may be broken.";
        }
        Ok(Some(Difference { message, offsets: None }))
    }

    /// Why `checker` rejects the first of `texts`, if it does. The second is the answer.
    fn objection(&self, checker: &str, case: &Case, texts: [&Path; 2]) -> Result<Option<String>> {
        let files = [&case.input, texts[0], texts[1]];
        let files = files.map(|file| Ok(path::absolute(file)?.display().to_string()));
        let command = shell::words(checker, &files.into_iter().collect::<Result<Vec<_>>>()?)?;
        let mut job = Job::helper(command, &self.stdout.with_file_name("checker"));
        job.folder = Some(folder_of(&self.problem.package.manifest_path));
        let usage = job.run().context("cannot run the checker")?;
        match (usage.exit_code, job.complaint()) {
            (Some(0), _) => Ok(None),
            (Some(1 | 2), reason) => Ok(Some(reason)),
            (_, complaint) => {
                let failure = usage.failure.unwrap_or_default();
                bail!("the checker failed on {}: {failure}\n{complaint}", case.name)
            }
        }
    }
}
