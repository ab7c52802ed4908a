//! The local judge. It knows no problem: limits come from manifests, and cases from files.

mod builder;
mod cases;
mod compare;
mod contestant;
mod counterexample;
mod failure;
mod generated;
mod helper;
mod job;
mod limits;
mod options;
mod plan;
mod race;
mod runner;
mod shell;
mod stress;
mod supervisor;
mod table;
mod trial;

use crate::workspace::Workspace;
use crate::{bundle, print, rustc::DoesNotCompile, scratch};
use anyhow::{ensure, Context, Error, Result};
use builder::Builder;
use cases::{Case, Origin, Search};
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
    let (mut judged, mut failed) = (0, 0);
    for plan in plan::plans(workspace, options)? {
        let Some(report) = judge(&plan, options)? else { continue };
        print::out(&report.text)?;
        judged += 1;
        failed += usize::from(!report.is_accepted);
        if failed > 0 && !options.keep_going {
            break;
        }
    }
    ensure!(judged > 0, "none of these has cases");
    if failed == 0 {
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(file) = &options.output {
        print::out(&format!("The submission is not accepted. {}\n", bundle::not_written(file)))?;
    }
    Ok(ExitCode::FAILURE)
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
        let raced = if options.samples.is_some() { Origin::Samples } else { Origin::FullSize };
        cases.retain(|case| case.origin == raced || case.origin == Origin::Given);
        let sides = [&contestant, &Contestant::command(rival)?];
        return race::race(&runner, sides, &cases, options.runs).map(Some);
    }

    let mut trial = Trial::new(builder, runner, contestant);
    trial.run_all(&cases)?;
    if let Some(generator) = &options.generator {
        trial.stress(generator)?;
    }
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
    let (Plan { problem, exporters, .. }, mut cases) = (plan, plan.stored.clone());
    if !exporters.is_empty() {
        let _progress = print::progress(&problem.name).with_message("generating cases");
        let folder = scratch.join("cases");
        generated::export(problem, exporters, &folder).context("cannot generate the cases")?;
        let search =
            Search { origin: Origin::Exported, foreign: &[], needs_answers: plan.needs_answers };
        cases.extend(cases::in_folder(&folder, search)?);
    }
    cases::prepare(&mut cases, scratch)?;
    Ok(cases)
}
