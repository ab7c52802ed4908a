//! The local judge. It knows no problem: limits come from manifests, and cases from files.

mod builder;
mod cases;
mod compare;
mod contestant;
mod failure;
mod generated;
mod job;
mod options;
mod plan;
mod race;
mod runner;
mod shell;
mod stress;
mod supervisor;
mod table;
mod trial;

use crate::progress::Progress;
use crate::settings::{Allowance, Language};
use crate::workspace::{Problem, Workspace};
use crate::{print, rustc::DoesNotCompile, scratch};
use anyhow::{ensure, Context, Result};
use builder::Builder;
use cases::Case;
use contestant::{Contestant, Source};
use job::Limits;
pub use options::Options;
use plan::Plan;
use runner::{Runner, Verdict};
use std::process::ExitCode;
use stress::Stress;
pub use supervisor::supervise;
use table::Report;
use trial::Trial;

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let (mut accepted, mut has_judged) = (true, false);
    for plan in plan::plans(workspace, options)? {
        let Some(report) = judge(workspace, &plan, options)? else { continue };
        (accepted, has_judged) = (accepted && report.is_accepted, true);
        if !print::out(&report.text)? || !accepted && !options.keep_going {
            break;
        }
    }
    ensure!(has_judged, "none of these problems has cases");
    Ok(if accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// `None` if the problem has no cases.
fn judge(workspace: &Workspace, plan: &Plan, options: &Options) -> Result<Option<Report>> {
    let (problem, mut cases) = (&plan.problem, plan.stored.clone());
    if let Some(tolerance) = problem.settings.tolerance.filter(|&it| it >= 1.0) {
        print::aside(format!(
            "warning: `tolerance = {tolerance}` accepts almost any number; for six decimals, write 1e-6"
        ));
    }
    let judge = workspace.judge(options.judge.as_deref(), problem)?;
    let builder = Builder { workspace, problem, options, judge };
    let contestant = match builder.submission() {
        Err(error) if error.is::<DoesNotCompile>() => {
            let text = format!("{}: {}\n{error:#}\n", problem.name, Verdict::CompileError.styled());
            return Ok(Some(Report { text, is_accepted: false }));
        }
        contestant => contestant?,
    };

    let (scratch, progress) = (scratch::folder()?, Progress::new(&problem.name));
    if !plan.exporters.is_empty() {
        progress.step("generating cases");
        let folder = scratch.path().join("cases");
        generated::export(workspace, problem, &plan.exporters, &folder)
            .context("cannot generate the cases")?;
        cases.extend(cases::in_folder(&folder, "")?);
    }
    if cases.is_empty() && options.generator.is_none() {
        return plan.skip(workspace, options).map(|()| None);
    }
    cases::prepare(&mut cases, scratch.path())?;

    let (limits, heading) = limits(problem, contestant.language, options);
    let runner = Runner::new(problem, limits, scratch.path());
    if let Some(rival) = &options.against {
        drop(progress);
        let is_timed = |case: &&Case| {
            options.case.is_some() || options.samples.is_some() || case.is_full_size()
        };
        let (timed, rival) =
            (Vec::from_iter(cases.iter().filter(is_timed)), Contestant::command(rival)?);
        return race::race(&runner, [&contestant, &rival], &timed, options.runs).map(Some);
    }

    let mut trial =
        Trial { builder: &builder, runner, contestant, progress, runs: Vec::new(), failure: None };
    trial.run(&cases)?;
    if let Some(generator) = &options.generator {
        let (known, reference) = (cases.len(), options.reference.as_deref());
        let seeds = 1..=options.seeds as usize;
        cases.extend(seeds.map(|seed| stress::case(seed, scratch.path(), reference.is_some())));
        if trial.goes_on() {
            trial.stress(&Stress::new(&builder, generator, reference)?, &mut cases[known..])?;
        }
    }
    let mut text = format!("{heading}\n{}\n", table::verdicts(&cases, &trial.runs));
    if options.case.is_some() && trial.runs[0].verdict == Verdict::Unchecked {
        text += &trial.show_output()?;
    }
    let Trial { contestant, progress, runs, failure, .. } = trial;
    drop(progress);
    text.extend(failure.clone());
    if let (Some(file), Source::Bundle(bundle)) = (&options.output, &contestant.source) {
        print::out(&std::mem::take(&mut text))?;
        text = match runs.iter().all(|run| run.verdict == Verdict::Accepted) {
            true => builder
                .save(bundle, file)
                .map(|()| format!("Saved the submission as {}.\n", file.display()))?,
            false => {
                format!("{} is not written, because not every case is accepted.\n", file.display())
            }
        };
    }
    Ok(Some(Report { text, is_accepted: failure.is_none() }))
}

/// The limits in force, and the table's heading, which shows them.
fn limits(problem: &Problem, language: Option<&Language>, options: &Options) -> (Limits, String) {
    let mut allowances = Vec::new();
    let mut limit = |stated: u64, given: Option<u64>, allowance: Option<Allowance>, unit: &str| {
        given.unwrap_or_else(|| {
            let Some(Allowance { times, plus }) = allowance else { return stated };
            let times = times.unwrap_or(1.0);
            allowances.push(format!("{stated} × {times} + {plus} {unit}"));
            ((stated as f64 * times) as u64).saturating_add(plus)
        })
    };
    let settings = &problem.settings;
    let time_ms =
        limit(settings.time_limit_ms, options.time_limit, language.and_then(|it| it.time), "ms");
    let memory_mb = limit(
        settings.memory_limit_mb,
        options.memory_limit,
        language.and_then(|it| it.memory),
        "MB",
    );
    let mut heading = format!("{} ({time_ms} ms, {memory_mb} MB)", problem.name);
    if let Some(language) = language.filter(|_| !allowances.is_empty()) {
        heading += &format!(", since {} gets {}", language.title, allowances.join(" and "));
    }
    if options.quick {
        heading += ", Cargo's dev build: this is not the submission, and may be slower";
    }
    (Limits { time_ms, memory_mb }, heading)
}
