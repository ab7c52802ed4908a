//! The development tool: `cargo xtask bundle`, `judge` and `new`.

mod bundle;
mod cargo;
mod judge;
mod new;
mod print;
mod rustc;
mod scratch;
mod settings;
mod source;
mod supplied;
mod threads;
mod toolchain;
mod workspace;

use anyhow::Result;
use clap::{Parser, Subcommand};
use std::{path::PathBuf, process::ExitCode};
use workspace::Workspace;

/// Prepares and checks submissions for online judges.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", version)]
struct Arguments {
    /// The workspace's Cargo.toml [default: found from the current folder]
    #[arg(long, global = true, value_name = "FILE")]
    manifest_path: Option<PathBuf>,
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Turn a problem and its dependencies into one source file
    Bundle(bundle::Options),
    /// Run a solution on the samples and on generated cases
    Judge(Box<judge::Options>),
    /// Make the crate and the samples folder for each new problem
    New(new::Options),
    #[command(hide = true)]
    Supervise { job: String },
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    run(&arguments).unwrap_or_else(|error| {
        print::aside(format!("error: {error:#}"));
        let output = match &arguments.task {
            Task::Bundle(options) => options.output.as_deref(),
            Task::Judge(options) => options.output.as_deref(),
            Task::New(_) | Task::Supervise { .. } => None,
        };
        output.map(bundle::not_written).into_iter().for_each(print::aside);
        ExitCode::FAILURE
    })
}

fn run(arguments: &Arguments) -> Result<ExitCode> {
    let workspace = || Workspace::load(arguments.manifest_path.as_deref());
    match &arguments.task {
        Task::Bundle(options) => as_a_task(|| bundle::run(&workspace()?, options)),
        Task::Judge(options) => as_a_task(|| judge::run(&workspace()?, options)),
        Task::New(options) => as_a_task(|| new::run(arguments.manifest_path.as_deref(), options)),
        Task::Supervise { job } => judge::supervise(job),
    }
}

/// Runs `work` on a large stack, and removes its temporary folders afterwards.
fn as_a_task(work: impl FnOnce() -> Result<ExitCode> + Send) -> Result<ExitCode> {
    scratch::scoped(|| threads::on_a_large_stack(work))
}
