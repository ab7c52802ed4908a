//! Turns a binary crate and its dependencies into one file. [`bundle`] calls the stages in order.
//!
//! No stage prints a syntax tree. They all edit a [`Text`], which remembers where each byte was
//! written. That is how errors and panics are traced back to the user's files.
//!
//! | Stage | What it does |
//! |---|---|
//! | `gather` | Decides which crates are inlined, and which are left out or left to the judge |
//! | `load` | Joins each crate's files, and removes what `#[cfg]` and `#[test]` turn off |
//! | `settle` | Writes in what only Cargo knows: features, `include_str!`, `env!` and `[lints]` |
//! | `edition` | Chooses the edition, and applies rustc's own fixes to older crates |
//! | `link` | Makes each library a module, and repairs the name clashes that this causes |
//! | `prune` | Removes what is certainly not needed |
//! | `layout` | Adds the header and the licence notices, and compacts downloaded crates |
//! | `check` | Compiles the bundle as the judge does |
//! | `system` | Warns of code that the judge's operating system may not have |
//! | `save` | Writes the file |

// The stages.
mod check;
mod edition;
mod gather;
mod layout;
mod link;
mod load;
mod prune;
mod save;
mod settle;
mod system;
// What the stages use.
mod cfg;
mod embed;
mod exports;
mod failure;
mod features;
mod krate;
mod lints;

use crate::rustc::{Compilation, Rustc};
use crate::settings::{Judge, SuppliedCrate};
use crate::source::{report::render, Text};
use crate::workspace::{Problem, Workspace};
use crate::{print, progress::Progress, supplied};
use anyhow::{Context, Result};
use cargo_metadata::Edition;
use exports::Callers;
use krate::Crate;
use layout::Squeeze;
use std::io::{self, IsTerminal};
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

pub struct Bundle {
    /// It knows the source file and line of each of its own.
    pub text: Text,
    /// The proof that it compiles.
    pub compilation: Compilation,
    pub edition: Edition,
    /// The judge's crates that it uses.
    pub supplied: Vec<SuppliedCrate>,
    /// The notes and warnings that the user should see.
    pub notes: Vec<String>,
}

/// The crates of a program, ready to be put together in any edition.
struct Program<'a> {
    problem: &'a Problem<'a>,
    crates: Vec<Crate>,
    texts: Vec<Text>,
    callers: Callers,
    prunes: bool,
    progress: Progress,
}

pub fn bundle(
    workspace: &Workspace,
    problem: &Problem,
    mut rustc: Rustc,
    prunes: bool,
) -> Result<Bundle> {
    let progress = Progress::new(&problem.name);
    progress.step("reading the crates");
    let (crates, mut texts) = gather::gather(workspace, problem, &rustc)?;
    let callers = settle::settle(&mut texts, &crates)?;
    progress.step("building the judge's crates");
    supplied::put_in_scope(&mut rustc, &krate::supplied(&crates), workspace)?;

    let (best, older) = edition::choices(&crates, &rustc.judge);
    let program = Program { problem, crates, texts, callers, prunes, progress };
    rustc.edition = best;
    program.assemble(&rustc).or_else(|error| {
        let Some(older) = older else { return Err(error) };
        rustc.edition = older;
        let Ok(mut bundle) = program.assemble(&rustc) else { return Err(error) };
        bundle.notes.insert(0, format!("note: edition {best} was tried first: {error:#}"));
        Ok(bundle)
    })
}

impl Program<'_> {
    fn assemble(&self, rustc: &Rustc) -> Result<Bundle> {
        let (crates, mut texts) = (&self.crates, self.texts.clone());
        let mut notes = edition::notes(crates, rustc);

        self.progress.step("linking");
        let hazards = edition::migrate(&mut texts, crates, rustc)?;
        let (mut text, names) = link::link(&texts, crates, &self.callers)?;
        let analysis = link::settle_clashes(&mut text, &names, crates, rustc, &check::cfg_flags())?;
        check::refuse_open_cfgs(&analysis, &text, crates)?;

        self.progress.step("pruning");
        if self.prunes && !prune::prune(&mut text, crates, rustc)? {
            notes.push("note: pruning stopped early, so some unused code is left".to_owned());
        }
        edition::finish(&mut text, hazards, crates, rustc)?;

        self.progress.step("compiling");
        let (text, compilation) = self.lay_out_and_build(&text, rustc, &mut notes)?;
        notes.extend(system::warnings(&text, crates, rustc)?);
        let (edition, supplied) = (rustc.edition, krate::supplied(crates));
        Ok(Bundle { text, compilation, edition, supplied, notes })
    }

    /// Changes as little of the user's layout as the source limit allows.
    fn lay_out_and_build(
        &self,
        text: &Text,
        rustc: &Rustc,
        notes: &mut Vec<String>,
    ) -> Result<(Text, Compilation)> {
        let Judge { name, source_limit, .. } = &rustc.judge;
        let (mut bundle, mut whole_size) = (Text::default(), None);
        for squeeze in [Squeeze::Nothing, Squeeze::Comments, Squeeze::Libraries] {
            bundle = layout::lay_out(text, squeeze, &self.crates, self.problem, rustc)?;
            let fits = |bundle: &Text| bundle.len() <= *source_limit;
            let built = fits(&bundle).then(|| check::build(&mut bundle, &self.crates, rustc));
            let whole_size = *whole_size.get_or_insert(bundle.len());
            // Building can add a line, so the size is checked again.
            let Some(compilation) = built.transpose()?.filter(|_| fits(&bundle)) else { continue };
            if squeeze != Squeeze::Nothing {
                notes.push(format!(
                    "note: your comments and indentation are left out, since with them the bundle \
                     takes {whole_size} bytes, and {name} allows {source_limit}"
                ));
            }
            if squeeze == Squeeze::Libraries {
                notes.push("note: your libraries are compacted too, which is hard to read".into());
            }
            return Ok((bundle, compilation));
        }
        Err(check::too_large(&bundle, &self.crates, rustc))
    }
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let problem = workspace.problem(&options.name)?;
    let rustc = Rustc::for_judge(workspace.judge(options.judge.as_deref(), &problem)?)?;
    let Bundle { text, compilation, notes, .. } =
        bundle(workspace, &problem, rustc.clone(), !options.no_prune)?;
    for warning in compilation.diagnostics.iter().filter(|warning| !warning.spans.is_empty()) {
        print::aside(render(warning, &text));
    }
    notes.iter().for_each(print::aside);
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
