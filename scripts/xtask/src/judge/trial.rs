//! Runs one submission on case after case, until one fails.

use super::cases::{Case, CaseKind};
use super::contestant::{Contestant, Source};
use super::runner::{Run, Runner};
use super::stress::{self, Stress, Variety};
use super::table::{Report, Table};
use super::{builder::Builder, excerpt, failure, job::Verdict, stress_sample};
use crate::print;
use crate::workspace::shown;
use anyhow::{Context, Result};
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
        let progress = print::progress(&builder.problem.name);
        let table = Table::default();
        Self { builder, runner, contestant, progress, table, failure: None, details: String::new() }
    }

    /// Runs the `cases`, and then the stress test, whose first failure is saved in `samples`.
    pub fn run(&mut self, cases: &[Case], samples: &Path) -> Result<()> {
        match self.run_until_an_error(cases, samples) {
            // The failure that came first must still be reported.
            Err(error) if self.failure.is_some() => {
                print::aside(format!("warning: the judging has stopped early: {error:#}"));
                Ok(())
            }
            result => result,
        }
    }

    fn run_until_an_error(&mut self, cases: &[Case], samples: &Path) -> Result<()> {
        let options = self.builder.options;
        cases.iter().for_each(|case| self.table.expect(case.row(), 1));
        if options.generator.is_some() {
            self.table.expect(Case::stress_row(), options.seeds as usize);
        }
        for case in cases {
            if self.goes_on() {
                self.run_stored(case)?;
            }
        }
        if let Some(generator) = options.generator.as_ref().filter(|_| self.goes_on()) {
            self.stress(generator, cases, samples)?;
        }
        if options.output.is_some() && self.failure.is_none() {
            self.look_for_overflow(cases)?;
        }
        Ok(())
    }

    fn run_stored(&mut self, case: &Case) -> Result<()> {
        let run = self.run_case(case)?;
        if run.verdict.is_failure() {
            self.note_failure(case, &run)?;
        } else if self.builder.options.case.is_some() {
            self.details = self.details_of(case, &run)?;
        }
        Ok(())
    }

    /// Runs the generated cases in the order of their seeds.
    fn stress(&mut self, generator: &str, cases: &[Case], samples: &Path) -> Result<()> {
        let seeds = self.builder.options.seeds;
        let stress = Stress::new(generator, &self.builder)?;
        let mut variety = Variety::default();
        let mut has_saved = false;
        for case in stress::batches(seeds).flat_map(|seeds| stress.generate(seeds)) {
            let case = case?;
            variety.add(&case)?;
            let run = self.run_case(&case)?;
            if run.verdict.is_failure() && !has_saved {
                self.note_failure(&case, &run)?;
                let sample = shown(&stress_sample::save(&case, samples, cases)?);
                let note = format!(
                    "The input of {} is now the sample {sample}.\n\
                     If the generator or the reference was wrong, delete that sample.\n\n",
                    case.name
                );
                self.failure.get_or_insert_default().insert_str(0, &note);
                has_saved = true;
            }
            if !self.goes_on() {
                return Ok(());
            }
        }
        variety.warn_if_low(seeds);
        Ok(())
    }

    /// A sample from a stress test with no reference can only show a crash. An overflow is one
    /// only in the dev build, so those samples run there too.
    fn look_for_overflow(&mut self, cases: &[Case]) -> Result<()> {
        let mut unanswered = cases.iter().filter(|it| it.is_stress_sample() && it.answer.is_none());
        let Some(first) = unanswered.next() else { return Ok(()) };
        let dev_build = self.builder.dev_build().context("cannot make the dev build")?;
        for case in [first].into_iter().chain(unanswered) {
            let mut run = self.runner.run(&dev_build, case)?;
            // That build is slower and larger, so only a crash counts.
            if run.verdict == Verdict::RuntimeError {
                let name = format!("{} (dev build)", case.name);
                self.table.expect((CaseKind::Samples, &name), 1);
                self.table.add((CaseKind::Samples, &name), &run);
                run.reason += ", in Cargo's dev build, which checks overflow";
                self.failure = Some(self.account(case, &run, &dev_build, true)?);
                break;
            }
        }
        Ok(())
    }

    /// Prints the table and the first failure. Then saves the submission, if that is asked for and
    /// it is accepted.
    pub fn finish(self, heading: &str) -> Result<Report> {
        self.progress.finish_and_clear();
        let Self { builder: Builder { problem, options, .. }, contestant, table, .. } = &self;
        let account = self.failure.as_ref().unwrap_or(&self.details);
        let text = format!("{heading}\n{}\n{account}", table.render(options.keep_going));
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

    fn run_case(&mut self, case: &Case) -> Result<Run> {
        self.progress.set_message(format!("case {}, {}", self.table.runs() + 1, case.name));
        let run = self.runner.run(&self.contestant, case)?;
        self.table.add(case.row(), &run);
        Ok(run)
    }

    fn note_failure(&mut self, case: &Case, run: &Run) -> Result<()> {
        if self.failure.is_none() {
            let is_quick = self.builder.options.quick;
            self.failure = Some(self.account(case, run, &self.contestant, is_quick)?);
        }
        Ok(())
    }

    /// Copies a case that `program` has just failed on, and describes it.
    fn account(
        &self,
        case: &Case,
        run: &Run,
        program: &Contestant,
        is_quick: bool,
    ) -> Result<String> {
        let Builder { problem, options, .. } = self.builder;
        let saved = case.save(&problem.results()?)?;
        let text = failure::describe(case, run, program, options.case.is_some())?;
        let outputs = keep_outputs(run, &saved)?;
        let rerun = options.rerun(&problem.name, &saved, is_quick)?;
        Ok(format!("{text}\n{outputs}To run it again:\n    {rerun}\n\n"))
    }

    fn details_of(&self, case: &Case, run: &Run) -> Result<String> {
        let mut text = String::new();
        if run.verdict == Verdict::Unchecked {
            text += &format!("Output:\n{}", excerpt::start(&run.job.stdout)?);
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
