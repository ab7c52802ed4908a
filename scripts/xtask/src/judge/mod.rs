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

use crate::settings::{Allowance, Language};
use crate::workspace::Workspace;
use crate::{bundle, print, rustc::DoesNotCompile, scratch};
use anyhow::{ensure, Context, Result};
use builder::Builder;
use contestant::Contestant;
use job::{Limits, Verdict};
pub use options::Options;
use plan::Plan;
use runner::Runner;
use std::process::ExitCode;
pub use supervisor::supervise;
use table::Report;
use trial::Trial;

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    bundle::check_destination(options.output.as_deref())?;
    let (mut accepted, mut has_judged) = (true, false);
    for plan in plan::plans(workspace, options)? {
        let Some(report) = judge(&plan, options)? else { continue };
        (accepted, has_judged) = (accepted && report.is_accepted, true);
        if !print::out(&report.text)? || !accepted && !options.keep_going {
            break;
        }
    }
    ensure!(has_judged, "none of these has cases");
    Ok(if accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// `None` if the problem has no cases.
fn judge(plan: &Plan, options: &Options) -> Result<Option<Report>> {
    let (Plan { problem, exporters, .. }, mut cases) = (plan, plan.stored.clone());
    if let Some(it @ 1.0..) = problem.settings.tolerance {
        let advice = "for six decimals, write 1e-6";
        print::aside(format!("warning: `tolerance = {it}` accepts almost any number; {advice}"));
    }
    let builder = Builder { problem, options, judge: problem.judge(options.judge.as_deref())? };
    let contestant = match builder.submission() {
        Err(error) if error.is::<DoesNotCompile>() => {
            // A linker that finds no room removes what it has written.
            scratch::ensure_room(32 << 20).with_context(|| format!("{error:#}"))?;
            let text = format!("{}: {}\n{error:#}\n", problem.name, Verdict::CompileError.styled());
            return Ok(Some(Report { text, is_accepted: false }));
        }
        contestant => contestant?,
    };

    let scratch = scratch::folder()?;
    if !exporters.is_empty() {
        let _progress = print::progress(&problem.name).with_message("generating cases");
        let folder = scratch.path().join("cases");
        generated::export(problem, exporters, &folder).context("cannot generate the cases")?;
        cases.extend(cases::in_folder(&folder, "")?);
    }
    if cases.is_empty() && options.generator.is_none() {
        return plan.skip().map(|()| None);
    }
    cases::prepare(&mut cases, scratch.path())?;

    let (limits, heading) = limits(&builder, contestant.language);
    let runner = Runner { problem, limits, stdout: scratch.path().join("stdout") };
    if let Some(rival) = &options.against {
        cases.retain(|it| options.case.is_some() || options.samples.is_some() || it.is_full_size());
        let sides = [&contestant, &Contestant::command(rival)?];
        return race::race(&runner, sides, &cases, options.runs).map(Some);
    }

    let progress = print::progress(&problem.name);
    let mut trial =
        Trial { builder, runner, contestant, progress, runs: Vec::new(), failure: None };
    trial.run(&cases)?;
    if let Some(generator) = &options.generator {
        cases.extend(trial.stress(generator, scratch.path())?);
    }
    trial.report(&cases, &heading).map(Some)
}

/// The limits in force, and the table's heading, which shows them.
fn limits(builder: &Builder, language: Option<&Language>) -> (Limits, String) {
    let (Builder { problem, options, judge }, mut allowances) = (builder, Vec::new());
    let mut limit = |stated: u64, given: Option<u64>, allowance: Option<Allowance>, unit: &str| {
        let (None, Some(Allowance { times, plus })) = (given, allowance) else {
            return given.unwrap_or(stated);
        };
        let times = times.unwrap_or(1.0);
        allowances.push(format!("{stated} × {times} + {plus} {unit}"));
        ((stated as f64 * times) as u64).saturating_add(plus)
    };
    let (time, memory) = language.map_or((None, None), |it| (it.time, it.memory));
    let time_ms = limit(problem.settings.time_limit_ms, options.time_limit, time, "ms");
    let memory_mb = limit(builder.stated_memory_mb(), options.memory_limit, memory, "MB");
    let mut heading = format!("{} ({time_ms} ms, {memory_mb} MB)", problem.name);
    if let Some(language) = language.filter(|_| !allowances.is_empty()) {
        heading += &format!(", since {} gets {}", language.title, allowances.join(" and "));
    }
    if options.quick {
        heading += ", Cargo's dev build: this is not the submission, and may be slower";
    }
    (Limits { time_ms, memory_mb, stack_mb: judge.stack_mb.unwrap_or(memory_mb) }, heading)
}
