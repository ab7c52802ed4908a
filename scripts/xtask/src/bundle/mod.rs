//! Turns a binary crate and its dependencies into one file. [`bundle`] lists the stages.

mod bindings;
mod cfg;
mod check;
mod compact;
mod embed;
mod inline;
mod licence;
mod link;
mod macro_cfg;
mod macro_scope;
mod migrate;
mod paths;
mod pretty;
mod print;
mod program;
mod prune;
mod reflow;
mod relocate;
mod resolve;
mod tidy;
mod tokens;

use crate::progress::Progress;
use crate::rustc::{Compilation, Rustc};
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result};
pub use check::DoesNotCompile;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::{fs, process::ExitCode};

#[derive(clap::Args)]
pub struct Options {
    /// The binary crate to bundle
    #[arg(value_name = "CRATE")]
    name: String,
    /// Write the bundle here rather than to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// One of the judges in the workspace's Cargo.toml [default: its default-judge]
    #[arg(long)]
    judge: Option<String>,
    /// Keep the code that is not used
    #[arg(long)]
    no_prune: bool,
}

/// A source file, and the proof that it compiles.
pub struct Bundle {
    pub source: String,
    pub compilation: Compilation,
}

pub fn bundle(
    workspace: &Workspace,
    problem: &Problem,
    rustc: &Rustc,
    prune: bool,
) -> Result<Bundle> {
    let progress = Progress::new(problem.name());
    progress.step("resolving dependencies");

    let crates = resolve::resolve(workspace, problem, &rustc.judge)?;

    progress.step("inlining modules");
    let files = inline::inline(&crates, &rustc.cfgs)?;
    let mut program = link::link(&crates, files);
    migrate::migrate(&mut program, &crates, rustc)?;
    if prune {
        prune::prune(&mut program, &crates, rustc, &progress)?;
    }

    progress.step("compiling");
    let mut program = print::print(&program, &crates, problem, rustc)?;
    let compilation = check::check(&mut program, &crates, rustc)?;
    Ok(Bundle { source: program.text(), compilation })
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<ExitCode> {
    let problem = workspace.problem(&options.name)?;
    let rustc = Rustc::for_judge(workspace.judge(options.judge.as_deref())?)?;
    let Bundle { source, compilation } = bundle(workspace, &problem, &rustc, !options.no_prune)?;
    for warning in compilation.diagnostics.iter().filter_map(|warning| warning.rendered.as_ref()) {
        eprint!("{warning}");
    }
    match &options.output {
        Some(path) => {
            replace(path, &source).with_context(|| format!("cannot write {}", path.display()))?
        }
        None => match io::stdout().write_all(source.as_bytes()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            result => result.context("cannot write the bundle")?,
        },
    }
    if io::stderr().is_terminal() {
        let (size, limit) = (source.len(), rustc.judge.source_limit);
        let (name, judge) = (problem.name(), &rustc.judge.name);
        eprintln!(
            "{name}: {size} bytes, {}% of the {limit} that {judge} allows",
            100 * size / limit
        );
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes beside `path` and renames, so that a failure leaves the old file whole.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    if path.exists() && !path.is_file() {
        return fs::write(path, text);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = tempfile::tempdir_in(path.parent().unwrap_or(&path))?;
    let draft = folder.path().join("draft");
    fs::write(&draft, text)?;
    fs::rename(draft, path)
}
