//! Runs one submission on case after case, until one fails.

use super::cases::{Case, Origin};
use super::contestant::{Contestant, Source};
use super::runner::{Run, Runner};
use super::stress::{self, Stress, Variety};
use super::table::{Report, Table};
use super::{builder::Builder, counterexample, failure, job::Verdict};
use crate::print;
use crate::workspace::shown;
use anyhow::Result;
use indicatif::ProgressBar;
use std::{fs, path::Path};

pub struct Trial<'a> {
    builder: Builder<'a>,
    runner: Runner<'a>,
    contestant: Contestant<'a>,
    progress: ProgressBar,
    table: Table,
    /// The account of the first failure.
    failure: Option<String>,
    /// What `--case` shows of a run that has not failed.
    details: String,
}

impl<'a> Trial<'a> {
    pub fn new(builder: Builder<'a>, runner: Runner<'a>, contestant: Contestant<'a>) -> Self {
        let (progress, table) = (print::progress(&builder.problem.name), Table::default());
        Self { builder, runner, contestant, progress, table, failure: None, details: String::new() }
    }

    pub fn run_all(&mut self, cases: &[Case]) -> Result<()> {
        cases.iter().for_each(|case| self.table.expect(case.row(), 1));
        for case in cases {
            if self.goes_on() {
                self.run(case)?;
            }
        }
        Ok(())
    }

    /// Runs the generated cases in the order of their seeds.
    pub fn stress(&mut self, generator: &str) -> Result<()> {
        let Builder { problem, options, .. } = self.builder;
        self.table.expect(Case::stress_row(), options.seeds as usize);
        if !self.goes_on() {
            return Ok(());
        }
        let stress = Stress::new(generator, &self.builder)?;
        let (mut variety, mut has_counterexample) = (Variety::default(), false);
        for case in stress::batches(options.seeds).flat_map(|seeds| stress.generate(seeds)) {
            let case = match case {
                Ok(case) => case,
                // The failure that came first must still be reported.
                Err(error) if self.failure.is_some() => {
                    print::aside(format!("warning: the stress test has stopped: {error:#}"));
                    return Ok(());
                }
                Err(error) => return Err(error),
            };
            variety.add(&case)?;
            if self.run(&case)?.is_failure() && !has_counterexample {
                counterexample::remember(&case, problem, options)?;
                has_counterexample = true;
            }
            if !self.goes_on() {
                return Ok(());
            }
        }
        variety.warn_if_low(options.seeds);
        Ok(())
    }

    /// Prints the table and the first failure. Then saves the submission, if that is asked for and
    /// it is accepted.
    pub fn finish(self, heading: &str) -> Result<Report> {
        self.progress.finish_and_clear();
        let Self { builder: Builder { problem, options, .. }, contestant, table, .. } = &self;
        let account = self.failure.as_ref().unwrap_or(&self.details);
        let text = format!("{heading}\n{}\n{account}", table.render());
        let (Some(file), Source::Bundle(judged)) = (&options.output, &contestant.source) else {
            return Ok(Report { text, is_accepted: self.failure.is_none() });
        };
        if self.failure.is_some() || table.count(Verdict::Accepted) == 0 {
            return Ok(Report { text, is_accepted: false });
        }
        // The verdicts come first, since saving may fail.
        print::out(&text)?;
        contestant.for_the_judge.as_ref().unwrap_or(judged).write(Some(file), problem)?;
        let text = format!("Saved the submission as {}.\n", shown(file));
        Ok(Report { text, is_accepted: true })
    }

    fn run(&mut self, case: &Case) -> Result<Verdict> {
        let Builder { problem, options, .. } = self.builder;
        self.progress.set_message(format!("case {}, {}", self.table.runs() + 1, case.name));
        let run = self.runner.run(&self.contestant, case)?;
        if run.verdict.is_failure() {
            if self.failure.is_none() {
                self.failure = Some(self.account(case, &run)?);
            }
        } else if case.origin == Origin::Counterexample {
            counterexample::forget(case, problem, options)?;
        } else if options.case.is_some() {
            self.details = self.details_of(case, &run)?;
        }
        self.table.add(case.row(), &run);
        Ok(run.verdict)
    }

    /// Saves a case that has just failed, and describes it.
    fn account(&self, case: &Case, run: &Run) -> Result<String> {
        let Builder { problem, options, .. } = self.builder;
        let saved = case.save(&problem.results()?)?;
        let mut text = failure::describe(case, run, &self.contestant, options.case.is_some())?;
        text += "\n";
        text += &keep_outputs(run, &saved)?;
        if case.origin == Origin::Counterexample {
            text += &counterexample::advice(&saved);
        }
        let rerun = options.rerun(&problem.name, &saved)?;
        Ok(format!("{text}Saved as {}. To run it again:\n    {rerun}\n\n", shown(&saved)))
    }

    fn details_of(&self, case: &Case, run: &Run) -> Result<String> {
        let mut text = String::new();
        if run.verdict == Verdict::Unchecked {
            text += &format!("Output:\n{}", failure::excerpt(&fs::read(&run.job.stdout)?, 0));
        }
        if run.job.interactor.is_some() {
            text += &failure::dialogue(run)?;
        }
        text += &failure::stderr(run, &self.contestant.source, usize::MAX);
        let beside = case.path_in(&self.builder.problem.results()?);
        Ok(text + &keep_outputs(run, &beside)?)
    }

    fn goes_on(&self) -> bool {
        self.failure.is_none() || self.builder.options.keep_going
    }
}

/// Copies the last run's whole output or dialogue, and its stderr, beside `input`, and says where they are.
fn keep_outputs(Run { job, .. }: &Run, input: &Path) -> Result<String> {
    let (what, original, extension) = match job.interactor {
        Some(_) => ("dialogue", job.dialogue(), "dialogue"),
        None => ("output", job.stdout.clone(), "stdout"),
    };
    let [copy, stderr] = [extension, "stderr"].map(|it| input.with_extension(it));
    fs::copy(original, &copy)?;
    fs::copy(job.stderr(), &stderr)?;
    Ok(format!("The whole {what} is in {}, and stderr in {}.\n", shown(&copy), shown(&stderr)))
}
