//! The local judge. It knows no problem: limits come from manifests, and cases from files.

mod builder;
mod cases;
mod compare;
mod contestant;
mod excerpt;
mod failure;
mod generated;
mod helper;
mod job;
mod limits;
mod options;
mod pieces;
mod plan;
mod race;
mod runner;
mod shelf;
mod shell;
mod stress;
mod stress_sample;
mod supervisor;
mod table;
mod trial;

use crate::workspace::Workspace;
use crate::{bundle, print, rustc::DoesNotCompile, scratch};
use anyhow::{ensure, Context, Error, Result};
use builder::Builder;
use cases::{Case, CaseKind, Search};
use contestant::Contestant;
use job::Verdict;
pub use options::Options;
use plan::Plan;
use runner::Runner;
use std::{path::Path, process::ExitCode};
pub use supervisor::supervise;
use table::Report;
use trial::Trial;

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    bundle::check_destination(options.output.as_deref())?;
    let plans = plan::plans(workspace, options)?;
    let mut passed = 0;
    let mut failed = Vec::new();
    for plan in &plans {
        let is_accepted = match judge(plan, options) {
            Ok(None) => continue,
            Ok(Some(report)) => print::out(&report.text).map(|()| report.is_accepted)?,
            Err(error) if options.keep_going && plans.len() > 1 => {
                print::aside(format!("error: `{}`: {error:#}", plan.problem.name));
                false
            }
            Err(error) => return Err(error),
        };
        match is_accepted {
            true => passed += 1,
            false => failed.push(&plan.problem.name[..]),
        }
        if !is_accepted && !options.keep_going {
            break;
        }
    }
    ensure!(passed + failed.len() > 0, "none of these has cases");
    if plans.len() > 1 {
        print::out(&last_line(passed, &failed, plans.len()))?;
    }
    if failed.is_empty() {
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(file) = &options.output {
        print::out(&format!("The submission is not accepted. {}\n", bundle::not_written(file)))?;
    }
    Ok(ExitCode::FAILURE)
}

/// Like `9 of 12 problems passed; 2 failed: a, b; 1 not judged`.
fn last_line(passed: usize, failed: &[&str], total: usize) -> String {
    let mut line = format!("{passed} of {total} problems passed");
    if !failed.is_empty() {
        line += &format!("; {} failed: {}", failed.len(), failed.join(", "));
    }
    if let rest @ 1.. = total - passed - failed.len() {
        line += &format!("; {rest} not judged");
    }
    line + "\n"
}

/// `None` if the problem has no cases.
fn judge(plan: &Plan, options: &Options) -> Result<Option<Report>> {
    let problem = &plan.problem;
    if let Some(tolerance @ 1.0..) = problem.settings.tolerance {
        print::aside(format!(
            "warning: `tolerance = {tolerance}` accepts almost any number; for six decimals, write 1e-6"
        ));
    }
    let builder = Builder { problem, options, judge: problem.judge(options.judge.as_deref())? };
    let contestant = match builder.submission() {
        Err(error) if error.is::<DoesNotCompile>() => return compile_error(plan, &error).map(Some),
        contestant => contestant?,
    };

    let scratch = scratch::folder()?;
    let mut cases = all_cases(plan, scratch.path())?;
    if cases.is_empty() && options.generator.is_none() {
        plan.skip()?;
        return Ok(None);
    }

    let (limits, heading) = limits::limits(&builder, contestant.language);
    let runner = Runner::new(&builder, limits)?;
    if let Some(rival) = &options.against {
        let raced = if options.samples.is_some() { CaseKind::Samples } else { CaseKind::FullSize };
        cases.retain(|case| case.kind == raced || case.kind == CaseKind::Given);
        let sides = [&contestant, &Contestant::command(rival)?];
        return race::race(&runner, sides, &cases, options.runs).map(Some);
    }

    let mut trial = Trial::new(builder, runner, contestant);
    trial.run(&cases, &plan.samples)?;
    trial.finish(&heading).map(Some)
}

fn compile_error(plan: &Plan, error: &Error) -> Result<Report> {
    // A linker that finds no room removes what it has written, and that looks like an error.
    scratch::ensure_room(32 << 20).with_context(|| format!("{error:#}"))?;
    let text = format!("{}: {}\n{error:#}\n", plan.problem.name, Verdict::CompileError.styled());
    Ok(Report { text, is_accepted: false })
}

/// The stored cases and the exported ones, in the order to run them. New files go in `scratch`.
fn all_cases(plan: &Plan, scratch: &Path) -> Result<Vec<Case>> {
    let Plan { problem, exporters, .. } = plan;
    let mut cases = plan.stored.clone();
    if !exporters.is_empty() {
        let _progress = print::progress(&problem.name).with_message("generating cases");
        let folder = scratch.join("cases");
        generated::export(problem, exporters, &folder).context("cannot generate the cases")?;
        let search =
            Search { kind: CaseKind::Exported, foreign: &[], needs_answers: plan.needs_answers };
        cases.extend(cases::in_folder(&folder, search)?);
    }
    cases::prepare(&mut cases, scratch)?;
    Ok(cases)
}
