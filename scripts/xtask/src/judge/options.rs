//! The judge's command line.

use super::shell;
use crate::settings::Settings;
use crate::workspace::{shown, tool};
use anyhow::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Options {
    /// The binaries to judge, or `.` for this folder's package [default: this folder's; at the workspace's root, all with a problem table]
    #[arg(value_name = "PROBLEM")]
    pub problems: Vec<String>,
    /// Judge Cargo's dev build in place of the bundle, which is much quicker after an edit
    #[arg(long, conflicts_with_all = ["program", "source", "rustc"])]
    pub quick: bool,
    /// Save the bundle here if it is accepted
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["quick", "program", "source", "against"])]
    pub output: Option<PathBuf>,
    /// Judge this command in place of the bundle
    #[arg(long, value_name = "COMMAND", conflicts_with_all = ["source", "rustc", "judge"])]
    pub program: Option<String>,
    /// Judge this Rust, C, C++, Java or Python file in place of the bundle
    #[arg(long, value_name = "FILE")]
    pub source: Option<PathBuf>,
    /// Run only this .in file, with the .out or .ans file beside it if there is one. `-` reads the input from stdin
    #[arg(long, value_name = "FILE")]
    pub case: Option<PathBuf>,
    /// Take the cases from this folder
    #[arg(long, value_name = "DIR", conflicts_with = "case")]
    pub samples: Option<PathBuf>,
    /// Go on after a failure
    #[arg(long)]
    pub keep_going: bool,
    /// Time the submission and this command in turn, on the full-size cases
    #[arg(long, value_name = "COMMAND")]
    pub against: Option<String>,
    /// How often to time each
    #[arg(long, value_name = "N", default_value_t = 21, requires = "against", value_parser = clap::value_parser!(u32).range(1..))]
    pub runs: u32,
    /// Allow this many milliseconds, whatever the manifest and the language
    #[arg(long, value_name = "MS")]
    pub time_limit: Option<u64>,
    /// Allow this many megabytes, whatever the manifest and the language
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u64).range(1..))]
    pub memory_limit: Option<u64>,
    /// Stress test on the inputs that this prints: a source file with any arguments, or a command. A seed follows the arguments
    #[arg(long, value_name = "HELPER", conflicts_with_all = ["case", "against"])]
    pub generator: Option<String>,
    /// The source file or command that prints the right answers to those inputs
    #[arg(long, value_name = "HELPER", requires = "generator")]
    pub reference: Option<String>,
    /// The source file or command that talks to the program, in place of the problem table's
    #[arg(long, value_name = "HELPER")]
    pub interactor: Option<String>,
    /// The source file or command that decides whether an output is right, in place of the problem table's way
    #[arg(long, value_name = "HELPER", conflicts_with_all = ["tolerance", "ignore_case"])]
    pub checker: Option<String>,
    /// Compare tokens, and accept a number within this absolute or relative error, like 1e-6
    #[arg(long, value_name = "ERROR", value_parser = tolerance, allow_hyphen_values = true)]
    pub tolerance: Option<f64>,
    /// Accept `YES` for `Yes`
    #[arg(long)]
    pub ignore_case: bool,
    /// How many inputs to generate
    #[arg(long, value_name = "N", default_value_t = 300, requires = "generator", value_parser = clap::value_parser!(u32).range(1..))]
    pub seeds: u32,
    /// baekjoon, codeforces, atcoder, or one that the workspace adds [default: the default-judge]
    #[arg(long)]
    pub judge: Option<String>,
    /// Compile the submission with this compiler
    #[arg(long, value_name = "PATH")]
    pub rustc: Option<PathBuf>,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    number.ok_or("it must be a number like 1e-6, and cannot be negative")
}

impl Options {
    /// A way to compare that is given here replaces any in `settings` that would outrank it.
    pub fn change(&self, settings: &mut Settings) {
        if self.tolerance.is_some() || self.ignore_case {
            settings.checker = None;
        }
        settings.tolerance = self.tolerance.or(settings.tolerance);
        settings.ignore_case |= self.ignore_case;
    }

    /// The command that runs the same submission again, on the saved `case` alone.
    pub fn rerun(&self, problem: &str, case: &Path, is_quick: bool) -> Result<String> {
        let flags = [
            ("--program", self.program.clone()),
            ("--source", self.source.as_deref().map(shown)),
            ("--interactor", self.interactor.clone()),
            ("--checker", self.checker.clone()),
            ("--tolerance", self.tolerance.map(|error| format!("{error:e}"))),
            ("--time-limit", self.time_limit.map(|limit| limit.to_string())),
            ("--memory-limit", self.memory_limit.map(|limit| limit.to_string())),
            ("--judge", self.judge.clone()),
            ("--rustc", self.rustc.as_deref().filter(|_| !is_quick).map(shown)),
            ("--case", Some(shown(case))),
        ];
        let flags = flags.iter().filter_map(|(flag, value)| Some([*flag, value.as_deref()?]));
        let start = ["judge", problem].into_iter().chain(is_quick.then_some("--quick"));
        let start = start.chain(self.ignore_case.then_some("--ignore-case"));
        Ok(format!("{} {}", tool(), shell::join(start.chain(flags.flatten()))?))
    }

    /// Whether an option is given that makes sense for only one problem.
    pub fn is_for_one(&self) -> bool {
        [&self.program, &self.against, &self.generator, &self.interactor, &self.checker]
            .iter()
            .any(|it| it.is_some())
            || [&self.source, &self.case, &self.samples, &self.output].iter().any(|it| it.is_some())
    }
}
