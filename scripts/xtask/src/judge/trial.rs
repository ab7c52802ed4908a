//! Runs one submission on case after case, until one fails.

use super::cases::{self, Case};
use super::runner::{Run, Runner};
use super::stress::{self, Stress};
use super::{builder::Builder, contestant::Contestant, failure};
use crate::{print, progress::Progress, scratch, workspace::shown};
use anyhow::Result;
use std::hash::{BuildHasher, RandomState};
use std::{collections::HashSet, fs, path::PathBuf};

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
            if run.verdict.is_failure() && self.failure.is_none() {
                self.failure = Some(self.save_and_describe(case, &run)?);
            }
            self.runs.push(run);
        }
        Ok(())
    }

    /// Generates a few cases at a time, so that a failure shows early.
    pub fn stress(&mut self, stress: &Stress, cases: &mut [Case]) -> Result<()> {
        let (size, copies) = (stress::batch_size(), scratch::folder()?);
        let (hasher, mut inputs, total) = (RandomState::new(), HashSet::new(), cases.len());
        for (index, batch) in cases.chunks_mut(size).enumerate() {
            if !self.goes_on() {
                break;
            }
            stress.generate(batch, 1 + index * size)?;
            cases::prepare(batch, copies.path())?;
            self.run(batch)?;
            for case in batch {
                inputs.insert(hasher.hash_one(fs::read(&case.input)?));
            }
        }
        if self.failure.is_none() && 2 * inputs.len() <= total {
            print::aside(format!(
                "warning: only {} of the {total} generated inputs were different; check that the \
                 generator uses its seed, which is its argument, and prints the input",
                inputs.len()
            ));
        }
        Ok(())
    }

    /// The start of the last run's output, and where all of it is.
    pub fn show_output(&self) -> Result<String> {
        let (saved, output) = (self.folder().join("output.txt"), fs::read(&self.runner.stdout)?);
        fs::create_dir_all(self.folder())?;
        fs::write(&saved, &output)?;
        Ok(format!("Output, saved as {}:\n{}\n", shown(&saved), failure::excerpt(&output, 0)))
    }

    fn folder(&self) -> PathBuf {
        let Builder { workspace, problem, .. } = self.builder;
        workspace.metadata.target_directory.join("judge").join(&problem.name).into()
    }

    fn save_and_describe(&self, case: &Case, run: &Run) -> Result<String> {
        let Builder { problem, options, .. } = self.builder;
        let saved = case.save(&self.folder())?;
        let account = failure::describe(case, run, &self.runner, &self.contestant)?;
        let rerun = options.rerun(&problem.name, &saved)?;
        Ok(format!("{account}\nSaved as {}. To run it again:\n    {rerun}\n\n", shown(&saved)))
    }
}
