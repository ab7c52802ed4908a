//! Runs one submission on case after case, until one fails.

use super::cases::{self, Case};
use super::contestant::{Contestant, Source};
use super::runner::{Run, Runner, Verdict};
use super::stress::{self, Stress};
use super::table::{self, Report};
use super::{builder::Builder, failure};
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
                let Builder { problem, options, .. } = self.builder;
                let saved = case.save(&self.folder()?)?;
                let (file, rerun) = (shown(&saved), options.rerun(&problem.name, &saved)?);
                let kept = self.keep_outputs(&saved)?;
                let account =
                    failure::describe(case, &run, &self.runner, &self.contestant, options)?;
                self.failure = Some(format!(
                    "{account}\n{kept}Saved as {file}. To run it again:\n    {rerun}\n\n"
                ));
            }
            self.runs.push(run);
        }
        Ok(())
    }

    /// Generates a few cases at a time in `folder`, so that a failure shows early. Returns all.
    pub fn stress(&mut self, generator: &str, folder: &Path) -> Result<Vec<Case>> {
        let (total, reference) =
            (self.builder.options.seeds, self.builder.options.reference.as_deref());
        let mut cases =
            Vec::from_iter((1..=total).map(|seed| stress::case(seed, folder, reference.is_some())));
        if !self.goes_on() {
            return Ok(cases);
        }
        let stress = Stress::new(&self.builder, generator, reference)?;
        let (size, copies) = (stress::batch_size(), scratch::folder()?);
        let (hasher, mut inputs) = (RandomState::new(), HashSet::new());
        for (index, batch) in cases.chunks_mut(size).enumerate() {
            stress.generate(batch, 1 + index * size)?;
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
        let mut text = format!("{heading}\n{}\n", table::verdicts(cases, &self.runs));
        text.extend(self.failure.as_deref());
        if let (Some(case), None) = (&self.builder.options.case, &self.failure) {
            if self.runs[0].verdict == Verdict::Unchecked {
                text +=
                    &format!("Output:\n{}", failure::excerpt(&fs::read(&self.runner.stdout)?, 0));
            }
            text += &failure::stderr(&self.runner, &self.contestant.source, usize::MAX)?;
            text +=
                &self.keep_outputs(&self.folder()?.join(case.file_name().unwrap_or_default()))?;
        }
        let mut is_accepted = self.failure.is_none();
        if let (Some(file), Source::Bundle(judged)) =
            (&self.builder.options.output, &self.contestant.source)
        {
            print::out(&text)?;
            is_accepted &= self.runs.iter().any(|run| run.verdict == Verdict::Accepted);
            text = format!(
                "{} is not written, because the submission is not accepted.\n",
                shown(file)
            );
            if is_accepted {
                let submission = self.contestant.for_the_judge.as_ref().unwrap_or(judged);
                submission.write(Some(file), self.builder.problem)?;
                text = format!("Saved the submission as {}.\n", shown(file));
            }
        }
        Ok(Report { text, is_accepted })
    }

    /// Copies the last run's whole output and stderr beside `input`, and says where they are.
    fn keep_outputs(&self, input: &Path) -> Result<String> {
        let [output, stderr] = ["stdout", "stderr"].map(|it| input.with_extension(it));
        fs::copy(&self.runner.stdout, &output)?;
        fs::copy(&self.runner.stderr, &stderr)?;
        Ok(format!(
            "The whole output is in {}, and stderr in {}.\n",
            shown(&output),
            shown(&stderr)
        ))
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
