//! Turns a binary crate and its dependencies into one file.
//!
//! [`attempt`] calls the stages in order. If it meets a [`Setback`], `retry` changes one choice, and
//! the next attempt starts from the top.
//!
//! No stage prints a syntax tree. They all edit a `Text`, which remembers where each byte was
//! written. That is how errors and panics are traced back to the user's files.
//!
//! | Stage | What it does |
//! |---|---|
//! | `gather` | Decides which crates are inlined, and which are left out or left to the judge |
//! | `load` | Joins each crate's files, and removes what `#[cfg]` and `#[test]` turn off |
//! | `fill_in` | Writes in what only Cargo knows: features, `include_str!`, `env!` and `[lints]` |
//! | `edition` | Chooses the edition, and applies rustc's own fixes to older crates |
//! | `link` | Makes each library a module, and repairs the name clashes that this causes |
//! | `prune` | Removes what is certainly not needed |
//! | `layout` | Adds the header and the licence notices, and makes the bundle fit the limit |
//! | `check` | Compiles the bundle as the judge does |
//! | `system` | Warns of code that the judge's operating system may not have |
//! | `save` | Writes the file |

// The stages.
mod check;
mod edition;
mod fill_in;
mod gather;
mod layout;
mod link;
mod load;
mod prune;
mod save;
mod system;
// What the stages use.
mod callers;
mod cfg;
mod embed;
mod failure;
mod features;
mod finished;
mod krate;
mod lints;
mod program;
mod retry;

use crate::rustc::Rustc;
use crate::settings::Judge;
use crate::workspace::{Problem, Workspace};
use crate::{print, toolchain::together, toolchain::RUST_2024};
use anyhow::{Error, Result};
use cargo_metadata::Edition;
pub use finished::Bundle;
use gather::{resolve, Gatherer};
pub use layout::header::edition_in;
use program::Program;
pub use program::Purpose;
use prune::Pruned;
use retry::{Plan, Setback};
pub use save::check_destination;
use std::{collections::BTreeMap, path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Options {
    /// The binary to bundle: its name, PACKAGE/NAME, or its file [default: this folder's package]
    #[arg(value_name = "PROBLEM", default_value = ".", hide_default_value = true)]
    name: String,
    /// Write the bundle here rather than to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// baekjoon, codeforces, atcoder, or one that the workspace adds [default: the default-judge]
    #[arg(long)]
    judge: Option<String>,
    /// Keep the code that is not used
    #[arg(long)]
    no_prune: bool,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    check_destination(options.output.as_deref())?;
    let problem = workspace.problem(&options.name)?;
    let judge = problem.judge(options.judge.as_deref())?.clone();
    let purpose = if options.no_prune { Purpose::SaveUnpruned } else { Purpose::Save };
    let bundle = bundle(&problem, judge, purpose)?;
    bundle.warnings.iter().chain(&bundle.notes).for_each(print::aside);
    bundle.write(options.output.as_deref(), &problem)?;
    Ok(ExitCode::SUCCESS)
}

/// Makes one attempt after another, until there is a bundle or no choice is left.
pub fn bundle(problem: &Problem, judge: Judge, purpose: Purpose) -> Result<Bundle> {
    let pinned = &problem.workspace.toolchain;
    let (toolchain, target) = (pinned.at_least(RUST_2024, "bundling")?, judge.target.clone());
    let _progress = print::progress(&problem.name).with_message("bundling");
    let (all, rustc) = together(|| resolve(problem, &target), || Rustc::new(toolchain, judge));
    let (rustc, all) = (rustc?, all?);
    let mut plan = Plan::new(Gatherer::new(problem, &rustc, all));
    let mut bundle = loop {
        match attempt(&mut plan, purpose) {
            Ok(bundle) => break bundle,
            Err(setback) => plan.revise(setback)?,
        }
    };
    if pinned.minor < RUST_2024 && bundle.rustc.edition < Edition::E2024 {
        bundle.compile_with(pinned.clone(), problem.workspace)?;
    }
    Ok(bundle)
}

fn attempt(plan: &mut Plan, purpose: Purpose) -> Result<Bundle, Setback> {
    let Gatherer { problem, rustc, .. } = plan.gatherer;
    let (crates, mut texts) = plan.gatherer.gather()?;
    let (supplied, waiting, rustc) = (Vec::new(), BTreeMap::new(), rustc.clone());
    let mut program = Program { problem, crates: &crates, supplied, waiting, rustc, purpose };
    program.build_other_crates()?;
    let callers = fill_in::fill_in(&mut texts, &crates)?;

    let (best, older) = edition::choices(&crates, &program.rustc.judge);
    let last = program.in_edition(plan.edition(best, older));
    let early = last.in_edition(edition::for_linking(&last));
    let hazards = edition::migrate(&mut texts, &early)?;

    let (text, names) = link::link(&texts, &crates, &callers)?;
    let Pruned { text: pruned, is_complete } = prune::prune(text, &names, &early, plan.is_careful)?;
    last.ensure_nothing_waits(&pruned)?;
    let is_broken = || early.rustc.probe(&pruned, &[]).is_ok_and(|run| !run.succeeded);
    let setback = |error: Error| match !plan.is_careful && is_broken() {
        true => Setback::PrunedTooMuch,
        false => Setback::Failed(error),
    };
    let mut text = link::put_binary_first(&pruned, &names, &crates)?;
    edition::finish(&mut text, hazards, &early, &last).map_err(setback)?;
    let mut bundle = layout::fit(&text, &last).map_err(setback)?;

    let first_try =
        plan.edition_error.iter().map(|it| format!("note: edition {best} was tried first: {it:#}"));
    bundle.notes.splice(0..0, first_try.chain(edition::notes(&last)));
    if !is_complete {
        bundle.notes.push("note: pruning stopped early, so some unused code is left".to_owned());
    }
    bundle.notes.extend(system::warnings(&bundle.text, &last)?);
    Ok(bundle)
}
