//! Turns a binary crate and its dependencies into one file. `attempt` calls the stages in order.
//!
//! No stage prints a syntax tree. They all edit a [`Text`], which remembers where each byte was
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

mod attempt;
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

use crate::workspace::{Problem, Workspace};
use crate::{
    print, progress::Progress, rustc::Rustc, settings::Judge, supplied, toolchain::RUST_2024,
};
use anyhow::Result;
use attempt::{Attempt, Outcome};
use cargo_metadata::Edition;
pub use finished::Bundle;
use gather::Gatherer;
use std::{path::PathBuf, process::ExitCode};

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
    let problem = workspace.problem(&options.name)?;
    let judge = workspace.judge(options.judge.as_deref(), &problem)?;
    let bundle = bundle(workspace, &problem, judge.clone(), !options.no_prune)?;
    bundle.warnings.iter().chain(&bundle.notes).for_each(print::aside);
    bundle.write(options.output.as_deref(), &problem)?;
    Ok(ExitCode::SUCCESS)
}

pub fn bundle(
    workspace: &Workspace,
    problem: &Problem,
    judge: Judge,
    prunes: bool,
) -> Result<Bundle> {
    let mut rustc = Rustc::new(workspace.toolchain.at_least(RUST_2024, "bundling")?, judge)?;
    supplied::add_names(&mut rustc)?;
    let progress = &Progress::new(&problem.name);
    let mut gatherer = Gatherer::new(workspace, problem, &rustc)?;
    let mut bundle = loop {
        progress.step("reading the crates");
        let outcome = gatherer.gather(workspace, problem).and_then(|(crates, texts)| {
            Attempt { workspace, problem, crates: &crates, prunes, progress }
                .run(texts, rustc.clone())
        });
        match outcome {
            Ok(Outcome::Done(bundle)) => break *bundle,
            Ok(Outcome::Needs(crates)) => gatherer.require(&crates),
            Err(error) => gatherer.revise(error)?,
        }
    };
    let root = &workspace.metadata.workspace_root;
    bundle.files = gatherer.files();
    bundle.files.extend(["Cargo.toml", "Cargo.lock"].map(|file| root.join(file).into()));
    if workspace.toolchain.minor < RUST_2024 && bundle.rustc.edition < Edition::E2024 {
        bundle.compile_with(workspace.toolchain.clone(), workspace)?;
    }
    Ok(bundle)
}
