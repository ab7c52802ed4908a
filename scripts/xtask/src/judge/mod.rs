//! The local judge. It knows no game: limits come from manifests, and cases from files.

mod cases;
mod compare;
mod contestant;
mod failure;
mod job;
mod options;
mod race;
mod runner;
mod stress;
mod supervisor;
mod table;

use crate::progress::Progress;
use crate::settings::{Allowance, Language};
use crate::workspace::{shown, Problem, Workspace};
use crate::{print, rustc::DoesNotCompile, scratch};
use anyhow::{ensure, Result};
use cases::Case;
use contestant::Contestant;
use job::Limits;
pub use options::Options;
use runner::{Runner, Verdict};
use std::{path::Path, process::ExitCode};
pub use supervisor::supervise;
use table::Report;

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let games = if options.games.is_empty() { workspace.games() } else { options.games.clone() };
    ensure!(!games.is_empty(), "no crate has [package.metadata.judge], so name the one to judge");
    let problems = games.iter().map(|name| workspace.problem(name)).collect::<Result<Vec<_>>>()?;
    let is_for_one = options.program.is_some()
        || options.source.is_some()
        || options.case.is_some()
        || options.against.is_some()
        || options.generator.is_some();
    ensure!(
        !is_for_one || games.len() == 1,
        "these options are for one game; name one of: {}",
        games.join(", ")
    );

    let mut accepted = true;
    for problem in &problems {
        let report = judge(workspace, problem, options)?;
        accepted &= report.is_accepted;
        if !print::out(&report.text)? || !accepted && !options.keep_going {
            break;
        }
    }
    Ok(if accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn judge(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<Report> {
    let contestant = match Contestant::chosen(workspace, problem, options) {
        Err(error) if error.is::<DoesNotCompile>() => {
            let text = format!("{}: {}\n{error:#}\n", problem.name, Verdict::CompileError.styled());
            return Ok(Report { text, is_accepted: false });
        }
        contestant => contestant?,
    };
    let scratch = scratch::folder()?;
    let (limits, heading) = limits(problem, contestant.language, options);
    let runner = Runner::new(problem, limits, scratch.path());
    let cases = gather_cases(workspace, problem, options, scratch.path())?;
    if let Some(rival) = &options.against {
        let cases =
            Vec::from_iter(cases.iter().filter(|it| options.case.is_some() || it.is_full_size()));
        return race::race(
            &runner,
            [&contestant, &Contestant::command(rival)?],
            &cases,
            options.runs,
        );
    }

    let progress = Progress::new(&problem.name);
    let (mut results, mut failure) = (Vec::new(), None);
    for (index, case) in cases.iter().enumerate() {
        progress.step(&format!("case {} of {}", index + 1, cases.len()));
        let run = runner.run(&contestant, case)?;
        if run.verdict != Verdict::Accepted && failure.is_none() {
            let saved = case.save(
                workspace.metadata.target_directory.join("judge").join(&problem.name).as_ref(),
            )?;
            let account = failure::describe(case, &run, &runner, &contestant)?;
            let rerun = options.rerun(&problem.name, &saved)?;
            failure = Some(format!(
                "{account}\nSaved as {}. To run it again:\n    {rerun}\n\n",
                shown(&saved)
            ));
        }
        results.push(run);
        if failure.is_some() && !options.keep_going {
            break;
        }
    }
    let text = format!(
        "{heading}\n{}\n{}",
        table::verdicts(&cases, &results),
        failure.as_deref().unwrap_or_default()
    );
    Ok(Report { text, is_accepted: failure.is_none() })
}

/// The limits in force, and the table's heading, which shows them.
fn limits(problem: &Problem, language: Option<&Language>, options: &Options) -> (Limits, String) {
    let mut allowances = Vec::new();
    let mut limit = |stated: u64, given: Option<u64>, allowance: Option<Allowance>, unit: &str| {
        given.unwrap_or_else(|| {
            let Some(Allowance { times, plus }) = allowance else { return stated };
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
    (Limits { time_ms, memory_mb }, heading)
}

/// Smallest first, so that the first failure is the easiest to read.
fn gather_cases(
    workspace: &Workspace,
    problem: &Problem,
    options: &Options,
    scratch: &Path,
) -> Result<Vec<Case>> {
    let progress = Progress::new(&problem.name);
    progress.step("generating cases");
    let mut cases = match &options.case {
        Some(input) => vec![Case::single(input)?],
        None => cases::all(workspace, problem, &scratch.join("cases"))?,
    };
    if let Some((generator, reference)) = options.generator.as_ref().zip(options.reference.as_ref())
    {
        cases.extend(stress::cases(
            generator,
            reference,
            options.seeds,
            &scratch.join("stress"),
            &progress,
        )?);
    }
    ensure!(
        !cases.is_empty(),
        "`{}` has no cases: put NAME.in and NAME.out in {}, or give --generator and --reference",
        problem.name,
        shown(&workspace.samples(problem))
    );
    for (index, case) in cases.iter_mut().enumerate() {
        case.decode(&scratch.join(index.to_string()))?;
    }
    cases.sort_by_cached_key(Case::size);
    Ok(cases)
}
