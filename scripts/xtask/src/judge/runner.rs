//! Runs one program on one case, and gives the verdict.

use super::{cases::Case, compare::first_difference, contestant::Contestant};
use crate::settings::{Comparison, Settings};
use anyhow::{ensure, Context, Result};
use console::{style, StyledObject};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

pub const OUTPUT_LIMIT_MB: u64 = 64;
pub const PROCESS_LIMIT: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    pub fn styled(self) -> StyledObject<&'static str> {
        match self {
            Self::Accepted => style("AC").green(),
            Self::WrongAnswer => style("WA").red(),
            Self::TimeLimit => style("TLE").red(),
            Self::MemoryLimit => style("MLE").red(),
            Self::RuntimeError => style("RE").red(),
            Self::CompileError => style("CE").red(),
        }
    }
}

/// What the supervisor is to run.
#[derive(clap::Args)]
pub struct Job {
    pub time_limit_ms: u64,
    pub memory_limit_mb: u64,
    pub stdin: PathBuf,
    pub stdout: PathBuf,
    pub stderr: PathBuf,
    #[arg(last = true, required = true)]
    pub command: Vec<OsString>,
}

/// What the supervisor saw.
#[derive(Default, Deserialize, Serialize)]
pub struct Usage {
    pub milliseconds: f64,
    pub peak_kb: u64,
    /// Why it did not end well, if it did not.
    pub failure: Option<String>,
}

pub struct Run {
    pub verdict: Verdict,
    pub reason: String,
    pub usage: Usage,
}

pub struct Runner {
    pub time_limit_ms: u64,
    pub memory_limit_mb: u64,
    comparison: Comparison,
    /// The last run's output.
    pub stdout: PathBuf,
    pub stderr: PathBuf,
}

impl Runner {
    pub fn new(settings: &Settings, time_limit_ms: Option<u64>, folder: &Path) -> Self {
        Self {
            time_limit_ms: time_limit_ms.unwrap_or(settings.time_limit_ms),
            memory_limit_mb: settings.memory_limit_mb,
            comparison: settings.compare,
            stdout: folder.join("stdout"),
            stderr: folder.join("stderr"),
        }
    }

    pub fn run(&self, contestant: &Contestant, case: &Case) -> Result<Run> {
        let usage = self.supervised(contestant, case)?;
        let floods = |path: &PathBuf| {
            fs::metadata(path).is_ok_and(|file| file.len() >= OUTPUT_LIMIT_MB << 20)
        };
        let (verdict, reason) = if usage.peak_kb > self.memory_limit_mb.saturating_mul(1024) {
            (Verdict::MemoryLimit, format!("it took more than {} MB", self.memory_limit_mb))
        } else if floods(&self.stdout) || floods(&self.stderr) {
            (Verdict::WrongAnswer, format!("it printed more than {OUTPUT_LIMIT_MB} MB"))
        } else if usage.milliseconds > self.time_limit_ms as f64 {
            (Verdict::TimeLimit, format!("it took more than {} ms", self.time_limit_ms))
        } else if let Some(failure) = &usage.failure {
            (Verdict::RuntimeError, failure.clone())
        } else {
            match first_difference(
                &fs::read(case.answer())?,
                &fs::read(&self.stdout)?,
                self.comparison,
            ) {
                Some(difference) => (Verdict::WrongAnswer, difference),
                None => (Verdict::Accepted, String::new()),
            }
        };
        Ok(Run { verdict, reason, usage })
    }

    /// A fresh, small process starts the program, because a child's peak memory begins at its parent's.
    fn supervised(&self, contestant: &Contestant, case: &Case) -> Result<Usage> {
        let mut command = Command::new(env::current_exe()?);
        command
            .arg("supervise")
            .args([self.time_limit_ms, self.memory_limit_mb].map(|limit| limit.to_string()));
        command.args([&std::path::absolute(&case.input)?, &self.stdout, &self.stderr]);
        let output = command.arg("--").args(&contestant.arguments).stdin(Stdio::null()).output()?;
        let message = String::from_utf8_lossy(&output.stderr);
        ensure!(
            output.status.success(),
            "{}",
            message.trim().strip_prefix("error: ").unwrap_or("the run was interrupted")
        );
        serde_json::from_slice(&output.stdout).context("cannot read the supervisor's report")
    }
}

#[cfg(target_os = "linux")]
pub fn supervise(job: &Job) -> Result<ExitCode> {
    println!("{}", serde_json::to_string(&super::supervisor::supervise(job)?)?);
    Ok(ExitCode::SUCCESS)
}

#[cfg(not(target_os = "linux"))]
pub fn supervise(_: &Job) -> Result<ExitCode> {
    anyhow::bail!("the supervisor runs on Linux only")
}
