//! Runs one submission on case after case, until one fails.

use super::cases::{self, Case};
use super::contestant::{Contestant, Source};
use super::runner::{Run, Runner};
use super::stress::{self, Helper};
use super::table::{self, Report};
use super::{builder::Builder, failure, job::Verdict, options::Options};
use crate::workspace::{shown, Problem};
use crate::{print, scratch};
use anyhow::Result;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::{collections::HashSet, fs};

pub struct Trial<'a> {
    pub builder: Builder<'a>,
    pub runner: Runner<'a>,
    pub contestant: Contestant<'a>,
    pub progress: indicatif::ProgressBar,
    pub runs: Vec<Run>,
    /// The account of the first failure.
    pub failure: Option<String>,
}

impl Trial<'_> {
    pub fn run(&mut self, cases: &[Case]) -> Result<()> {
        for case in cases {
            if !self.goes_on() {
                break;
            }
            self.progress.set_message(format!("case {}, {}", self.runs.len() + 1, case.name));
            let run = self.runner.run(&self.contestant, case)?;
            if run.verdict.is_failure() && self.failure.is_none() {
                self.failure = Some(self.account(case, &run)?);
            }
            self.runs.push(run);
        }
        Ok(())
    }

    /// Saves a case that has just failed, and describes it.
    fn account(&self, case: &Case, run: &Run) -> Result<String> {
        let Builder { problem, options, .. } = self.builder;
        let saved = case.save(&self.folder()?)?;
        let account = failure::describe(case, run, &self.contestant, options.case.is_some())?;
        let (kept, rerun) = (keep_outputs(run, &saved)?, options.rerun(&problem.name, &saved)?);
        Ok(format!(
            "{account}\n{kept}Saved as {}. To run it again:\n    {rerun}\n\n",
            shown(&saved)
        ))
    }

    /// Generates a few cases at a time in `folder`, so that a failure shows early. Returns all.
    pub fn stress(&mut self, generator: &str, folder: &Path) -> Result<Vec<Case>> {
        let Options { seeds: total, reference, .. } = self.builder.options;
        let case = |seed: u32| stress::case(seed, folder, reference.is_some());
        let mut cases = Vec::from_iter((1..=*total).map(case));
        if !self.goes_on() {
            return Ok(cases);
        }
        let helper = |role, line| Helper::new(role, line, &self.builder);
        let generator = helper("generator", generator)?;
        let reference = reference.as_deref().map(|line| helper("reference", line)).transpose()?;
        let (size, copies) = (stress::batch_size(), scratch::folder()?);
        let (hasher, mut inputs) = (RandomState::new(), HashSet::new());
        for (index, batch) in cases.chunks_mut(size).enumerate() {
            stress::generate(batch, 1 + index * size, &generator, reference.as_ref())?;
            cases::prepare(batch, copies.path())?;
            inputs.extend(batch.iter().map(|it| hasher.hash_one(fs::read(&it.input).ok())));
            self.run(batch)?;
            if !self.goes_on() {
                return Ok(cases);
            }
        }
        if 2 * inputs.len() <= cases.len() {
            print::aside(format!(
                "warning: only {} of the {total} generated inputs were different; check that the \
                 generator uses its seed, which is its argument, and prints the input",
                inputs.len()
            ));
        }
        Ok(cases)
    }

    /// Also saves the submission, if that is asked for and it is accepted.
    pub fn report(self, cases: &[Case], heading: &str) -> Result<Report> {
        self.progress.finish_and_clear();
        let Self { builder: Builder { problem, options, .. }, contestant, runs, .. } = &self;
        let mut text = format!("{heading}\n{}\n", table::verdicts(cases, runs));
        text.extend(self.failure.as_deref());
        if let (Some(case), [run], None) = (&options.case, &runs[..], &self.failure) {
            if run.verdict == Verdict::Unchecked {
                text += &format!("Output:\n{}", failure::excerpt(&fs::read(&run.job.stdout)?, 0));
            }
            text += &failure::stderr(run, &contestant.source, usize::MAX);
            text += &keep_outputs(run, &self.folder()?.join(case.file_name().unwrap_or_default()))?;
        }
        let mut is_accepted = self.failure.is_none();
        if let (Some(file), Source::Bundle(judged)) = (&options.output, &contestant.source) {
            print::out(&text)?;
            is_accepted &= runs.iter().any(|run| run.verdict == Verdict::Accepted);
            text = if is_accepted {
                contestant.for_the_judge.as_ref().unwrap_or(judged).write(Some(file), problem)?;
                format!("Saved the submission as {}.\n", shown(file))
            } else {
                format!("{} is not written, because the submission is not accepted.\n", shown(file))
            };
        }
        Ok(Report { text, is_accepted })
    }

    fn goes_on(&self) -> bool {
        self.failure.is_none() || self.builder.options.keep_going
    }

    /// Where the files go that the user may want to look at.
    fn folder(&self) -> Result<PathBuf> {
        let Problem { workspace, name, .. } = self.builder.problem;
        let folder = workspace.metadata.target_directory.join("judge").join(name);
        Ok(fs::create_dir_all(&folder).map(|()| folder.into())?)
    }
}

/// Copies the last run's whole output and stderr beside `input`, and says where they are.
fn keep_outputs(Run { job, .. }: &Run, input: &Path) -> Result<String> {
    let [output, stderr] = ["stdout", "stderr"].map(|it| input.with_extension(it));
    fs::copy(&job.stdout, &output)?;
    fs::copy(job.stderr(), &stderr)?;
    Ok(format!("The whole output is in {}, and stderr in {}.\n", shown(&output), shown(&stderr)))
}
