//! The development tool: `cargo xtask bundle`, `judge` and `new`.

mod bundle;
mod judge;
mod new;
mod print;
mod process;
mod progress;
mod rustc;
mod scratch;
mod settings;
mod source;
mod workspace;

use anyhow::Result;
use clap::{Parser, Subcommand};
use std::{path::PathBuf, process::ExitCode};
use workspace::Workspace;

/// Prepares and checks submissions for online judges.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
struct Arguments {
    /// The workspace's Cargo.toml [default: found from the current folder]
    #[arg(long, global = true, value_name = "FILE")]
    manifest_path: Option<PathBuf>,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Turn a binary crate and its dependencies into one source file
    Bundle(bundle::Options),
    /// Run submissions on the samples and on generated cases
    Judge(judge::Options),
    /// Make the crate and the samples folder for a new problem
    New(new::Options),
    #[command(hide = true)]
    Supervise { job: String },
}

fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(|error| {
        print::aside(format!("error: {error:#}"));
        ExitCode::FAILURE
    })
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let workspace = || Workspace::load(arguments.manifest_path.as_deref());
    match &arguments.task {
        Task::Bundle(options) => scratch::scoped(|| bundle::run(&workspace()?, options)),
        Task::Judge(options) => scratch::scoped(|| judge::run(&workspace()?, options)),
        Task::New(options) => new::run(&workspace()?, options),
        Task::Supervise { job } => judge::supervise(job),
    }
}
