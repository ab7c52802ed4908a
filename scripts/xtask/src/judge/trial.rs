//! Runs one submission on case after case, until one fails.

use super::cases::{self, Case};
use super::runner::{Run, Runner, Verdict};
use super::stress::{self, Stress};
use super::{builder::Builder, contestant::Contestant, failure};
use crate::{progress::Progress, scratch, workspace::shown};
use anyhow::Result;

pub struct Trial<'a> {
    pub builder: &'a Builder<'a, 'a>,
    pub runner: Runner<'a>,
    pub contestant: Contestant<'a>,
    pub progress: Progress,
    pub runs: Vec<Run>,
    /// The account of the first failure.
    pub failure: Option<String>,
}

impl Trial<'_> {
    pub fn goes_on(&self) -> bool {
        self.failure.is_none() || self.builder.options.keep_going
    }

    pub fn run(&mut self, cases: &[Case]) -> Result<()> {
        for case in cases {
            if !self.goes_on() {
                break;
            }
            self.progress.step(&format!("case {}, {}", self.runs.len() + 1, case.name));
            let run = self.runner.run(&self.contestant, case)?;
            if run.verdict != Verdict::Accepted && self.failure.is_none() {
                self.failure = Some(self.save_and_describe(case, &run)?);
            }
            self.runs.push(run);
        }
        Ok(())
    }

    /// Generates a few cases at a time, so that a failure shows early.
    pub fn stress(&mut self, stress: &Stress, cases: &mut [Case]) -> Result<()> {
        let (size, copies) = (stress::batch_size(), scratch::folder()?);
        for (index, batch) in cases.chunks_mut(size).enumerate() {
            if !self.goes_on() {
                break;
            }
            stress.generate(batch, 1 + index * size)?;
            cases::prepare(batch, copies.path())?;
            self.run(batch)?;
        }
        Ok(())
    }

    fn save_and_describe(&self, case: &Case, run: &Run) -> Result<String> {
        let Builder { workspace, problem, options } = self.builder;
        let folder = workspace.metadata.target_directory.join("judge").join(&problem.name);
        let saved = case.save(folder.as_ref())?;
        let account = failure::describe(case, run, &self.runner, &self.contestant)?;
        let rerun = options.rerun(&problem.name, &saved)?;
        Ok(format!("{account}\nSaved as {}. To run it again:\n    {rerun}\n\n", shown(&saved)))
    }
}
