//! The local judge. It knows no game: limits come from manifests, and cases from files.

mod cases;
mod compare;
mod contestant;
mod failure;
mod race;
mod runner;
#[cfg(target_os = "linux")]
mod supervisor;
mod table;

use crate::progress::Progress;
use crate::rustc::DoesNotCompile;
use crate::workspace::{Problem, Workspace};
use anyhow::{ensure, Result};
use cases::Case;
use contestant::Contestant;
pub use runner::{supervise, Job};
use runner::{Runner, Verdict};
use std::{fs, path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Options {
    /// The crates to judge [default: all with judge settings]
    #[arg(value_name = "GAME")]
    games: Vec<String>,
    /// Judge this command in place of the bundle
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["source", "rustc", "judge"])]
    program: Option<String>,
    /// Judge this Rust file in place of the bundle
    #[arg(long, value_name = "FILE")]
    source: Option<PathBuf>,
    /// Run only this .in file, with the .out file beside it
    #[arg(long, value_name = "FILE")]
    case: Option<PathBuf>,
    /// Go on after a failure
    #[arg(long)]
    keep_going: bool,
    /// Time the submission and this command in turn, on the full-size cases
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
    /// How often to time each
    #[arg(long, value_name = "N", default_value_t = 21, requires = "against", value_parser = clap::value_parser!(u32).range(1..))]
    runs: u32,
    /// Allow this many milliseconds, in place of the manifest's limit
    #[arg(long, value_name = "MS")]
    time_limit: Option<u64>,
    /// One of the judges in the workspace's Cargo.toml [default: its default-judge]
    #[arg(long)]
    judge: Option<String>,
    /// Compile the submission with this compiler
    #[arg(long, value_name = "PATH")]
    rustc: Option<PathBuf>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    ensure!(cfg!(target_os = "linux"), "the local judge runs on Linux only; on Windows, use WSL");
    let games = if options.games.is_empty() { workspace.games() } else { options.games.clone() };
    ensure!(!games.is_empty(), "no crate has [package.metadata.judge], so name the one to judge");
    let problems = games.iter().map(|name| workspace.problem(name)).collect::<Result<Vec<_>>>()?;
    let is_for_one = options.program.is_some()
        || options.source.is_some()
        || options.case.is_some()
        || options.against.is_some();
    ensure!(
        !is_for_one || games.len() == 1,
        "these options are for one game; name one of: {}",
        games.join(", ")
    );

    let mut accepted = true;
    for problem in &problems {
        accepted &= judge(workspace, problem, options)?;
        if !accepted && !options.keep_going {
            break;
        }
    }
    Ok(if accepted { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Prints the report on one game, and returns whether all was accepted.
fn judge(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<bool> {
    let folder =
        workspace.metadata.target_directory.join("judge").join(&problem.name).into_std_path_buf();
    fs::create_dir_all(&folder)?;
    let scratch = tempfile::tempdir_in(&folder)?;
    let runner = Runner::new(&problem.settings, options.time_limit, scratch.path());
    let contestant = match Contestant::chosen(workspace, problem, options) {
        Err(error) if error.is::<DoesNotCompile>() => {
            println!("{}: {}\n{error}", &problem.name, Verdict::CompileError.styled());
            return Ok(false);
        }
        contestant => contestant?,
    };
    let cases = match &options.case {
        Some(input) => vec![Case::single(input)?],
        None => cases::all(workspace, problem, &scratch.path().join("cases"))?,
    };
    if let Some(rival) = &options.against {
        let cases: Vec<&Case> =
            cases.iter().filter(|case| options.case.is_some() || case.is_full_size()).collect();
        return race::race(
            &problem.name,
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
            failure =
                Some(failure::describe(case, &run, &runner, &folder, &problem.name, options)?);
        }
        results.push(run);
        if failure.is_some() && !options.keep_going {
            break;
        }
    }
    drop(progress);
    println!("{}", table::verdicts(&problem.name, &runner, &cases, &results));
    failure.iter().for_each(|text| println!("{text}"));
    Ok(failure.is_none())
}
