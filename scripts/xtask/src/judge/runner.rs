//! Runs one program on one case, and gives the verdict.

use super::compare::{first_difference, Difference};
use super::job::{Job, Limits, Usage, Verdict, HELPER_LIMITS};
use super::{cases::Case, contestant::Contestant, shell};
use crate::workspace::{folder_of, Problem};
use anyhow::{bail, Context, Result};
use itertools::{chain, Itertools};
use std::fs;
use std::path::{self, Path, PathBuf};

pub struct Run {
    pub verdict: Verdict,
    pub reason: String,
    /// Where the answer and the output first differ, or else their starts.
    pub offsets: [usize; 2],
    pub usage: Usage,
    /// It has the files of the output, until the next run.
    pub job: Job,
}

pub struct Runner<'a> {
    pub problem: &'a Problem<'a>,
    pub limits: Limits,
    pub stdout: PathBuf,
}

impl Runner<'_> {
    pub fn run(&self, contestant: &Contestant, case: &Case) -> Result<Run> {
        let command = contestant.words(self.limits);
        let job = Job::new(command, self.limits, Some(&case.input), &self.stdout);
        let (usage, mut offsets) = (job.run()?, [0; 2]);
        let last_words = contestant.language.and_then(|it| it.out_of_memory.as_ref());
        let (verdict, reason) = match usage.failure.clone() {
            Some(_) if last_words.is_some_and(|it| job.complaint(usize::MAX).contains(it)) => {
                (Verdict::MemoryLimit, format!("it took more than {} MB", self.limits.memory_mb))
            }
            Some((verdict @ Verdict::RuntimeError, reason)) => {
                (verdict, chain([&reason], &usage.stack_note).join("; "))
            }
            Some(failure) => failure,
            None if case.answer.is_none() && self.problem.settings.checker.is_none() => {
                (Verdict::Unchecked, "there is no answer to compare with".to_owned())
            }
            None => self.check(case)?.map_or((Verdict::Accepted, String::new()), |difference| {
                offsets = difference.offsets;
                (Verdict::WrongAnswer, difference.message)
            }),
        };
        Ok(Run { verdict, reason, offsets, usage, job })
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
        let is_missing = |word: &str| {
            word.starts_with(|first: char| !first.is_ascii_digit() && first != '-')
                && !word.contains(char::is_whitespace)
                && reason.contains(word.trim_start_matches("./"))
                && !folder.join(word).exists()
        };
        let words = shell::split(checker).unwrap_or_default();
        let is_same = matches!(&on_answer, Ok(Some(it)) if *it == reason);
        if let Some(script) = words.iter().skip(1).find(|word| is_same && is_missing(word)) {
            bail!("the checker needs `{script}`, which is not in {}: {reason}", folder.display());
        }
        let reason = if reason.is_empty() { "no reason" } else { &reason };
        let mut message = format!("the checker says: {reason}");
        if case.answer.is_some() && !matches!(on_answer, Ok(None)) {
            message += "\nThe checker also rejects the expected answer, so it may be broken.";
        }
        Ok(Some(Difference { message, offsets: [0; 2] }))
    }

    /// Why `checker` rejects the first of `texts`, if it does. The second is the answer.
    fn objection(&self, checker: &str, case: &Case, texts: [&Path; 2]) -> Result<Option<String>> {
        let files = [&case.input, texts[0], texts[1]].map(path::absolute).into_iter();
        let files: Vec<_> = files.map_ok(|file| file.display().to_string()).try_collect()?;
        let stdout = self.stdout.with_file_name("checker");
        let mut job = Job::new(shell::words(checker, &files)?, HELPER_LIMITS, None, &stdout);
        job.folder = Some(folder_of(&self.problem.package.manifest_path));
        let usage = job.run().context("cannot run the checker")?;
        let complaint = job.complaint(1000).trim().to_owned();
        match usage.failure {
            None => Ok(None),
            Some(_) if matches!(usage.exit_code, Some(1 | 2)) => Ok(Some(complaint)),
            Some((_, how)) => bail!("the checker failed on {}: {how}\n{complaint}", case.name),
        }
    }
}
