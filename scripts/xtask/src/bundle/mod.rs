//! Turns a binary crate and its dependencies into one file.
//!
//! `attempt` calls the stages in order. If it fails, `retry` changes one choice, and the next attempt
//! starts from the top. The stages from `prune` to `confirm` repeat, and `shrink` calls them.
//! Each stage has a folder or a file here, and what they all look at is in `program`.
//!
//! No stage prints a syntax tree. They all edit a `Text`, which remembers where each byte was
//! written. That is how errors and panics are traced back to the user's files.
//!
//! | Stage | What it does |
//! |---|---|
//! | `gather` | Decides which crates are inlined, and which are left out or left to the judge |
//! | `load` | Joins each crate's files, and removes what `#[cfg]` and `#[test]` turn off |
//! | `fill_in` | Writes in what only Cargo knows: features, `include_str!`, `env!` and `[lints]` |
//! | `apart` | Compiles each crate by itself, for the stages that compare the bundle with that |
//! | `edition` | Chooses the edition, applies rustc's own fixes to older crates, and checks the result |
//! | `link` | Makes each library a module, and repairs the name clashes that this causes |
//! | `prune` | Removes what does not seem to be needed |
//! | `layout` | Adds the header and the licence notices, and makes the bundle fit the limit |
//! | `check` | Compiles the bundle as the judge does, and warns of what its system may lack |
//! | `confirm` | Compares its generated code with that of the unpruned program |
//! | `save` | Writes the file |

mod apart;
mod attempt;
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
use crate::{print, threads::together, toolchain::RUST_2024};
use anyhow::Result;
use cargo_metadata::Edition;
pub use check::Bundle;
use gather::{resolve, Gatherer};
pub use layout::header::edition_in;
pub use program::Purpose;
pub use save::{check_destination, not_written};
use std::{path::PathBuf, process::ExitCode};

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

pub fn bundle(problem: &Problem, judge: Judge, purpose: Purpose) -> Result<Bundle> {
    let pinned = &problem.workspace.toolchain;
    let toolchain = pinned.at_least(RUST_2024, "bundling")?;
    let target = judge.target.clone();
    let _progress = print::progress(&problem.name).with_message("bundling");
    let (all, rustc) = together(|| resolve(problem, &target), || Rustc::new(toolchain, judge));
    let rustc = rustc?;
    let mut bundle = retry::until_bundled(&mut Gatherer::new(problem, &rustc, all?), purpose)?;
    if pinned.minor < RUST_2024 && bundle.rustc.edition < Edition::E2024 {
        bundle.compile_with(pinned.clone(), problem.workspace)?;
    }
    Ok(bundle)
}
