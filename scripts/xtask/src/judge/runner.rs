//! Runs one program on one case, and gives the verdict.

use super::compare::{first_mismatch, Mismatch};
use super::job::{Failure, Job, Limits, Usage, Verdict};
use super::{builder::Builder, cases::Case, contestant::Contestant, helper::Helper};
use crate::scratch;
use crate::workspace::{folder_of, Problem};
use anyhow::{Context, Result};
use itertools::{chain, Itertools};
use std::fs::{self, File};
use std::path::{self, Path, PathBuf};
use tempfile::TempDir;

/// The file that stands for an answer which a case does not have.
const EMPTY: &str = "empty";
/// The file that an interactor may write for the checker.
const INTERACTORS_OUTPUT: &str = "for-the-checker";

pub struct Run {
    pub verdict: Verdict,
    pub reason: String,
    /// Where the answer and the output first differ, or else their starts.
    pub offsets: [u64; 2],
    pub usage: Usage,
    /// It has the files of the output, until the next run.
    pub job: Job,
}

pub struct Runner<'a> {
    pub problem: &'a Problem<'a>,
    limits: Limits,
    checker: Option<Helper>,
    interactor: Option<Helper>,
    /// It holds the files of the last run.
    folder: TempDir,
}

impl<'a> Runner<'a> {
    pub fn new(builder: &Builder<'a>, limits: Limits) -> Result<Self> {
        let Builder { problem, options, .. } = *builder;
        // A path on the command line starts here, and one in the problem table at its package.
        let helper = |role: &'static str, given: &Option<String>, in_table: &Option<String>| {
            let folder = given.is_none().then(|| folder_of(&problem.package.manifest_path));
            let line = given.as_ref().or(in_table.as_ref());
            line.map(|line| Helper::new(role, line, folder, builder)).transpose()
        };
        let checker = helper("checker", &options.checker, &problem.settings.checker)?;
        let interactor = helper("interactor", &options.interactor, &problem.settings.interactor)?;
        let folder = scratch::folder()?;
        fs::write(folder.path().join(EMPTY), "")?;
        Ok(Self { problem, limits, checker, interactor, folder })
    }

    pub fn run(&self, contestant: &Contestant, case: &Case) -> Result<Run> {
        let command = contestant.words(self.limits);
        let mut job = Job::new(command, self.limits, Some(&case.input), &self.file("stdout"));
        if let Some(interactor) = &self.interactor {
            fs::write(self.file(INTERACTORS_OUTPUT), "")?;
            let arguments = self.testlib_arguments(case, &self.file(INTERACTORS_OUTPUT))?;
            job.interactor =
                Some(interactor.job(&arguments, None, &self.file("interactor"))?.into());
        }
        let usage = job.run()?;
        let can_decide =
            case.answer.is_some() || self.checker.is_some() || self.interactor.is_some();
        let (verdict, reason, offsets) = match self.failure(contestant, &job, &usage) {
            Some((verdict, reason)) => (verdict, reason, [0; 2]),
            None if !can_decide => {
                (Verdict::Unchecked, "there is no answer to compare with".to_owned(), [0; 2])
            }
            None => match self.decide(case, &job, &usage)? {
                Some(Mismatch { message, offsets }) => (Verdict::WrongAnswer, message, offsets),
                None => (Verdict::Accepted, String::new(), [0; 2]),
            },
        };
        Ok(Run { verdict, reason, offsets, usage, job })
    }

    /// What is wrong with the answer of a program that has not failed.
    fn decide(&self, case: &Case, job: &Job, usage: &Usage) -> Result<Option<Mismatch>> {
        let Some(interactor) = &self.interactor else { return self.check(case, &job.stdout) };
        let run = job.interactor.as_ref().zip(usage.interactor.as_ref());
        let (job, usage) = run.context("the interactor was not seen to end")?;
        match interactor.objection(job, usage, &case.name)? {
            Some(reason) => {
                interactor.ensure_script_exists(&reason)?;
                Ok(Some(Mismatch { message: says(interactor, &reason), offsets: [0; 2] }))
            }
            None if self.checker.is_some() => self.check(case, &self.file(INTERACTORS_OUTPUT)),
            None => Ok(None),
        }
    }

    /// Why the program did not end well, if it did not.
    fn failure(&self, contestant: &Contestant, job: &Job, usage: &Usage) -> Option<Failure> {
        let last_words = contestant.language.and_then(|it| it.out_of_memory.as_ref());
        Some(match usage.failure.clone()? {
            _ if last_words.is_some_and(|it| job.complaint(1 << 20).contains(it)) => {
                (Verdict::MemoryLimit, format!("it took more than {} MB", self.limits.memory_mb))
            }
            (verdict @ Verdict::RuntimeError, reason) => {
                (verdict, chain([&reason], &usage.stack_note).join("; "))
            }
            failure => failure,
        })
    }

    fn check(&self, case: &Case, output: &Path) -> Result<Option<Mismatch>> {
        let answer = &self.answer_of(case);
        let Some(checker) = &self.checker else {
            let texts = [File::open(answer)?, File::open(output)?];
            return Ok(first_mismatch(texts, &self.problem.settings)?);
        };
        let Some(reason) = self.ask(checker, case, output)? else { return Ok(None) };
        let on_answer = self.ask(checker, case, answer);
        if matches!(&on_answer, Ok(Some(same)) if *same == reason) {
            checker.ensure_script_exists(&reason)?;
        }
        let mut message = says(checker, &reason);
        if case.answer.is_some() && self.interactor.is_none() && !matches!(on_answer, Ok(None)) {
            message += "\nThe checker also rejects the expected answer, so it may be broken.";
        }
        Ok(Some(Mismatch { message, offsets: [0; 2] }))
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
