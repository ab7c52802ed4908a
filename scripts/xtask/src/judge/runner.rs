//! Runs one program on one case, and gives the verdict.

use super::compare::{first_difference, Difference};
use super::job::{Failure, Job, Limits, Usage, Verdict};
use super::{builder::Builder, cases::Case, contestant::Contestant, helper::Helper};
use crate::scratch;
use crate::workspace::{folder_of, Problem};
use anyhow::{Context, Result};
use itertools::{chain, Itertools};
use std::fs;
use std::path::{self, Path, PathBuf};
use tempfile::TempDir;

/// The file that stands for an answer which a case does not have.
const EMPTY: &str = "empty";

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
    limits: Limits,
    checker: Option<Helper>,
    /// It holds the files of the last run.
    folder: TempDir,
}

impl<'a> Runner<'a> {
    pub fn new(builder: &Builder<'a>, limits: Limits) -> Result<Self> {
        let (problem, folder) = (builder.problem, scratch::folder()?);
        let package = || Some(folder_of(&problem.package.manifest_path));
        let checker = problem.settings.checker.as_ref();
        let checker =
            checker.map(|line| Helper::new("checker", line, package(), builder)).transpose()?;
        fs::write(folder.path().join(EMPTY), "")?;
        Ok(Self { problem, limits, checker, folder })
    }

    pub fn run(&self, contestant: &Contestant, case: &Case) -> Result<Run> {
        let command = contestant.words(self.limits);
        let job = Job::new(command, self.limits, Some(&case.input), &self.file("stdout"));
        let usage = job.run()?;
        let (verdict, reason, offsets) = match self.failure(contestant, &job, &usage) {
            Some((verdict, reason)) => (verdict, reason, [0; 2]),
            None if case.answer.is_none() && self.checker.is_none() => {
                (Verdict::Unchecked, "there is no answer to compare with".to_owned(), [0; 2])
            }
            None => match self.check(case, &job.stdout)? {
                Some(Difference { message, offsets }) => (Verdict::WrongAnswer, message, offsets),
                None => (Verdict::Accepted, String::new(), [0; 2]),
            },
        };
        Ok(Run { verdict, reason, offsets, usage, job })
    }

    /// Why the program did not end well, if it did not.
    fn failure(&self, contestant: &Contestant, job: &Job, usage: &Usage) -> Option<Failure> {
        let last_words = contestant.language.and_then(|it| it.out_of_memory.as_ref());
        Some(match usage.failure.clone()? {
            _ if last_words.is_some_and(|it| job.complaint(usize::MAX).contains(it)) => {
                (Verdict::MemoryLimit, format!("it took more than {} MB", self.limits.memory_mb))
            }
            (verdict @ Verdict::RuntimeError, reason) => {
                (verdict, chain([&reason], &usage.stack_note).join("; "))
            }
            failure => failure,
        })
    }

    fn check(&self, case: &Case, output: &Path) -> Result<Option<Difference>> {
        let answer = &self.answer_of(case);
        let Some(checker) = &self.checker else {
            let (answer, output) = (fs::read(answer)?, fs::read(output)?);
            return Ok(first_difference(&answer, &output, &self.problem.settings));
        };
        let Some(reason) = self.ask(checker, case, output)? else { return Ok(None) };
        let on_answer = self.ask(checker, case, answer);
        if matches!(&on_answer, Ok(Some(same)) if *same == reason) {
            checker.ensure_script_exists(&reason)?;
        }
        let mut message = says(checker, &reason);
        if case.answer.is_some() && !matches!(on_answer, Ok(None)) {
            message += "\nThe checker also rejects the expected answer, so it may be broken.";
        }
        Ok(Some(Difference { message, offsets: [0; 2] }))
    }

    /// Why `checker` rejects `output`, if it does.
    fn ask(&self, checker: &Helper, case: &Case, output: &Path) -> Result<Option<String>> {
        let job =
            checker.job(&self.testlib_arguments(case, output)?, None, &self.file("checker"))?;
        let usage = job.run().context("cannot run the checker")?;
        checker.objection(&job, &usage, &case.name)
    }

    /// The paths of the input, the output and the answer.
    fn testlib_arguments(&self, case: &Case, output: &Path) -> Result<Vec<String>> {
        let files = [&case.input, output, &self.answer_of(case)].map(path::absolute);
        Ok(files.into_iter().map_ok(|file| file.display().to_string()).try_collect()?)
    }

    fn answer_of(&self, case: &Case) -> PathBuf {
        case.answer.clone().unwrap_or_else(|| self.file(EMPTY))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

fn says(helper: &Helper, reason: &str) -> String {
    format!("the {} says: {}", helper.role, if reason.is_empty() { "no reason" } else { reason })
}
