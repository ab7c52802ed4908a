//! Turns a binary crate and its dependencies into one file. [`bundle`] calls the stages in order.

// The stages.
mod check;
mod edition;
mod embed;
mod features;
mod layout;
mod link;
mod load;
mod prune;
mod resolve;
mod save;
// What several of them need.
mod cfg;
mod exports;
mod krate;

use crate::rustc::{Compilation, DoesNotCompile, Rustc};
use crate::settings::Judge;
use crate::source::{report::render, Text};
use crate::workspace::{Problem, Workspace};
use crate::{print, progress::Progress};
use anyhow::{Context, Result};
use std::io::{self, IsTerminal};
use std::{path::PathBuf, process::ExitCode};

#[derive(clap::Args)]
pub struct Options {
    /// The binary to bundle: its name, PACKAGE/NAME, or its file
    #[arg(value_name = "CRATE")]
    name: String,
    /// Write the bundle here rather than to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// baekjoon, codeforces, atcoder, or one that the workspace adds [default: its default-judge]
    #[arg(long)]
    judge: Option<String>,
    /// Keep the code that is not used
    #[arg(long)]
    no_prune: bool,
}

pub struct Bundle {
    /// It knows the source file and line of each of its own.
    pub text: Text,
    /// The proof that it compiles.
    pub compilation: Compilation,
    /// What the user should know about it.
    pub notes: Vec<String>,
}

pub fn bundle(
    workspace: &Workspace,
    problem: &Problem,
    rustc: &Rustc,
    prunes: bool,
) -> Result<Bundle> {
    let progress = Progress::new(&problem.name);
    progress.step("reading the crates");
    let crates = &resolve::resolve(workspace, problem, rustc)?;
    let mut texts = load::load(crates, rustc)?;
    let callers = exports::Callers::new(&texts)?;
    features::settle(&mut texts, crates, &callers)?;
    texts.iter_mut().zip(crates).try_for_each(|(text, krate)| embed::embed(text, krate))?;
    let old_hazards = edition::migrate(&mut texts, crates, rustc)?;
    let (mut linked, names) = link::link(&texts, crates, &callers)?;

    let finish = |mut text: Text| -> Result<Bundle> {
        let mut notes = Vec::new();
        progress.step("pruning");
        if prunes && !prune::prune(&mut text, crates, rustc)? {
            notes.push("pruning stopped early, so some unused code is left".to_owned());
        }
        let macro_hazards = edition::migrate_macros(&mut text, crates, rustc)?;

        progress.step("compiling");
        let lints = edition::newer_lints(crates, rustc);
        let mut whole = layout::lay_out(&text, false, crates, problem, rustc)?;
        let Judge { name, source_limit, .. } = &rustc.judge;
        let fits = |text: &Text| text.len() <= *source_limit;
        let built =
            fits(&whole).then(|| check::build(&mut whole, &lints, crates, rustc)).transpose()?;
        // Building can add a line, and so the size is asked twice.
        let (text, mut compilation) = match built {
            Some(compilation) if fits(&whole) => (whole, compilation),
            _ => {
                notes.push(format!(
                    "your comments and indentation are left out, since with them the bundle takes \
                     {} bytes, and {name} allows {source_limit}",
                    whole.len()
                ));
                let mut squeezed = layout::lay_out(&text, true, crates, problem, rustc)?;
                let compilation = check::build(&mut squeezed, &lints, crates, rustc)?;
                (squeezed, compilation)
            }
        };
        let new_hazards = edition::in_newer_crates(&mut compilation, &text, crates, rustc)?;
        for hazards in [&old_hazards, &macro_hazards, &new_hazards] {
            edition::refuse(hazards, &text, crates, rustc)?;
        }
        check::size(&text, crates, &rustc.judge)?;
        Ok(Bundle { text, compilation, notes })
    };
    match finish(linked.clone()) {
        Err(error)
            if error.is::<DoesNotCompile>()
                && link::settle_clashes(&mut linked, &names, rustc)? =>
        {
            finish(linked)
        }
        result => result,
    }
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let problem = workspace.problem(&options.name)?;
    let rustc = Rustc::for_judge(workspace.tables.judge(options.judge.as_deref())?)?;
    let Bundle { text, compilation, notes } =
        bundle(workspace, &problem, &rustc, !options.no_prune)?;
    for warning in compilation.diagnostics.iter().filter(|warning| !warning.spans.is_empty()) {
        print::aside(render(warning, &text));
    }
    notes.iter().for_each(|note| print::aside(format!("note: {note}")));
    match &options.output {
        Some(path) => {
            save::save(path, &text).with_context(|| format!("cannot write {}", path.display()))?
        }
        None => _ = print::out(&text).context("cannot write the bundle")?,
    }
    if io::stderr().is_terminal() {
        let (size, limit) = (text.len(), rustc.judge.source_limit);
        let (name, judge) = (&problem.name, &rustc.judge.name);
        eprintln!(
            "{name}: {size} bytes, {}% of the {limit} that {judge} allows",
            100 * size / limit
        );
    }
    Ok(ExitCode::SUCCESS)
}
