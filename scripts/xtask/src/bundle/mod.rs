//! Turns a binary crate and its dependencies into one file.
//!
//! [`attempt`] calls the stages in order. If it meets a [`Setback`], `retry` changes one choice, and
//! the next attempt starts from the top. The stages from `prune` to `confirm` are called by `shrink`.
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
//! | `prune` | Removes what does not seem to be needed |
//! | `layout` | Adds the header and the licence notices, and makes the bundle fit the limit |
//! | `check` | Compiles the bundle as the judge does |
//! | `confirm` | Compares its generated code with that of the unpruned program |
//! | `system` | Warns of code that the judge's operating system may not have |
//! | `save` | Writes the file |

mod check;
mod confirm;
mod edition;
mod fill_in;
mod gather;
mod layout;
mod link;
mod load;
mod program;
mod prune;
mod retry;
mod save;
mod shrink;

use crate::rustc::Rustc;
use crate::settings::Judge;
use crate::workspace::{Problem, Workspace};
use crate::{print, toolchain::together, toolchain::RUST_2024};
use anyhow::Result;
use cargo_metadata::Edition;
pub use check::Bundle;
use gather::{resolve, Gatherer};
pub use layout::header::edition_in;
pub use program::Purpose;
use program::{Program, Setback};
use retry::Plan;
pub use save::{check_destination, not_written};
use shrink::Linked;
use std::{collections::BTreeMap, path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Options {
    /// The binary to bundle: its name, PACKAGE/NAME, or its file [default: this folder's package]
    #[arg(value_name = "PROBLEM", default_value = ".", hide_default_value = true)]
    name: String,
    /// Write the bundle here rather than to stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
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
    let (mut gatherer, mut plan) = (Gatherer::new(problem, &rustc, all), Plan::default());
    let mut bundle = loop {
        match attempt(problem, &mut gatherer, &plan, purpose) {
            Ok(bundle) => break bundle,
            Err(setback) => plan.revise(setback, &gatherer)?,
        }
    };
    if pinned.minor < RUST_2024 && bundle.rustc.edition < Edition::E2024 {
        bundle.compile_with(pinned.clone(), problem.workspace)?;
    }
    Ok(bundle)
}

fn attempt(
    problem: &Problem,
    gatherer: &mut Gatherer,
    plan: &Plan,
    purpose: Purpose,
) -> Result<Bundle, Setback> {
    let (crates, mut texts) = gatherer.gather(plan.choice_of_crates())?;
    let (best, older) = edition::choices(crates.iter(), &gatherer.rustc.judge);
    let edition = if plan.edition_error.is_some() { older.unwrap_or(best) } else { best };
    let (supplied, waiting, rustc) =
        (Vec::new(), BTreeMap::new(), gatherer.rustc.in_edition(edition));
    let mut program =
        Program { problem, crates: &crates, supplied, waiting, rustc, judges_rustc: None, purpose };
    program.build_other_crates()?;
    program.find_the_judges_rustc()?;

    let callers = fill_in::fill_in(&mut texts, &crates)?;
    let mut hazards = edition::migrate(&mut texts, &program)?;
    let (mut whole, names) = link::link(&texts, &crates, &callers)?;
    edition::migrate_macros(&mut whole, &names, &program, &mut hazards)?;
    let mut bundle = Linked { whole, names, hazards, program: &program }.shrink()?;

    let first_try =
        plan.edition_error.iter().map(|it| format!("note: edition {best} was tried first: {it:#}"));
    bundle.notes.splice(0..0, first_try.chain(edition::notes(&program)));
    bundle.notes.extend(check::system::warnings(&bundle.text, &program)?);
    Ok(bundle)
}
