//! Turns a binary crate and its dependencies into one file. This file calls the stages in order.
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

use crate::rustc::Rustc;
use crate::settings::{Judge, SuppliedCrate};
use crate::workspace::{Problem, Workspace};
use crate::{print, source::Text, supplied, toolchain::RUST_2024};
use anyhow::{bail, ensure, Result};
use callers::Callers;
use cargo_metadata::Edition;
pub use finished::Bundle;
pub use layout::header::edition_in;
pub use program::Purpose;
use program::{Needs, Program, OUTSIDE};
pub use save::check_destination;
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
    check_destination(options.output.as_deref())?;
    let problem = workspace.problem(&options.name)?;
    let judge = problem.judge(options.judge.as_deref())?.clone();
    let purpose = if options.no_prune { Purpose::SaveUnpruned } else { Purpose::Save };
    let bundle = bundle(&problem, judge, purpose)?;
    bundle.warnings.iter().chain(&bundle.notes).for_each(print::aside);
    bundle.write(options.output.as_deref(), &problem)?;
    Ok(ExitCode::SUCCESS)
}

/// Tries one choice of crates after another, until there is a bundle or no choice is left.
pub fn bundle(problem: &Problem, judge: Judge, purpose: Purpose) -> Result<Bundle> {
    let pinned = &problem.workspace.toolchain;
    let mut rustc = Rustc::new(pinned.at_least(RUST_2024, "bundling")?, judge)?;
    supplied::add_names(&mut rustc)?;
    let _progress = print::progress(&problem.name).with_message("bundling");
    let mut gatherer = gather::Gatherer::new(problem, &rustc)?;
    let mut bundle = loop {
        let result = gatherer.gather().and_then(|(crates, texts)| {
            attempt(texts, Program { problem, crates: &crates, rustc: rustc.clone(), purpose })
        });
        match result {
            Ok(bundle) => break bundle,
            Err(error) => gatherer.revise(error)?,
        }
    };
    if pinned.minor < RUST_2024 && bundle.rustc.edition < Edition::E2024 {
        bundle.compile_with(pinned.clone(), problem.workspace)?;
    }
    Ok(bundle)
}

/// Builds the crates that are not inlined. Then tries the best edition, and an older one.
fn attempt(mut texts: Vec<Text>, mut program: Program) -> Result<Bundle> {
    let ((judges, outside), workspace) = (program.supplied(), program.problem.workspace);
    supplied::add_crates(&mut program.rustc, &judges, workspace)?;
    if supplied::add_crates(&mut program.rustc, &outside, workspace).is_err() {
        bail!(Needs::named_in(&String::from_iter(outside.iter().map(SuppliedCrate::library))));
    }

    let callers = fill_in::fill_in(&mut texts, program.crates)?;
    let (best, older) = edition::choices(program.crates, &program.rustc.judge);
    let in_edition = |edition: Edition| assemble(texts.clone(), &callers, &program, edition);
    in_edition(best).or_else(|error| match older.filter(|_| !error.is::<Needs>()).map(in_edition) {
        Some(Ok(mut bundle)) => {
            bundle.notes.insert(0, format!("note: edition {best} was tried first: {error:#}"));
            Ok(bundle)
        }
        Some(Err(needs)) if needs.is::<Needs>() => Err(needs),
        _ => Err(error),
    })
}

fn assemble(
    mut texts: Vec<Text>,
    callers: &Callers,
    program: &Program,
    edition: Edition,
) -> Result<Bundle> {
    let in_edition = |it: Edition| Program { rustc: program.rustc.in_edition(it), ..*program };
    let (early, program) =
        (in_edition(edition::for_linking(program, edition)), in_edition(edition));
    let hazards = edition::migrate(&mut texts, &early)?;
    let (mut text, names) = link::link(&texts, program.crates, callers)?;

    // Most programs need no repair. Then the first run of pruning is the only check of the link.
    let mut pruned = prune::prune(&text, &early)?;
    if pruned.texts.is_empty() {
        link::repair_clashes(&mut text, &names, &early)?;
        pruned = prune::prune(&text, &early)?;
    }
    let mut text = pruned.texts.first().unwrap_or(&text).clone();
    ensure!(!text.contains(OUTSIDE), Needs::named_in(&text));

    let finish = |text: &mut Text| {
        link::put_binary_first(text, &names, program.crates)?;
        edition::finish(text, hazards.clone(), &early, &program)?;
        layout::fit(text, &program)
    };
    let smaller = pruned.texts.get_mut(1).and_then(|text| finish(text).ok());
    let mut bundle = smaller.map_or_else(|| finish(&mut text), Ok)?;
    bundle.notes.splice(0..0, edition::notes(&program));
    if program.purpose != Purpose::SaveUnpruned && !pruned.is_complete {
        bundle.notes.push("note: pruning stopped early, so some unused code is left".to_owned());
    }
    bundle.notes.extend(system::warnings(&bundle.text, &program)?);
    Ok(bundle)
}
