//! One run of one command: what the supervisor is asked, and what it reports.

use crate::scratch;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub const OUTPUT_LIMIT_MB: u64 = 64;
pub const PROCESS_LIMIT: usize = 128;
/// For a checker, a generator or a reference, which is stopped only if it hangs or fills memory.
pub const HELPER_LIMITS: Limits = Limits { time_ms: 60_000, memory_mb: 4096, stack_mb: 4096 };

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Limits {
    pub time_ms: u64,
    pub memory_mb: u64,
    pub stack_mb: u64,
}

#[derive(Deserialize, Serialize)]
pub struct Job {
    pub command: Vec<String>,
    /// Where it runs, if not here.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    pub stdin: Option<PathBuf>,
    pub stdout: PathBuf,
    pub stderr: PathBuf,
}

#[derive(Default, Deserialize, Serialize)]
pub struct Usage {
    pub milliseconds: f64,
    pub peak_kb: u64,
    pub exit_code: Option<i32>,
    /// Why it did not end well, if it did not.
    pub failure: Option<String>,
    /// How the stack fell short of its limit, if it did.
    pub stack_note: Option<String>,
}

impl Job {
    /// A run of a checker, a generator or a reference, which prints to `stdout`.
    pub fn helper(command: Vec<String>, stdout: &Path) -> Self {
        let (stderr, stdout) = (stdout.with_extension("stderr"), stdout.to_owned());
        Self { command, folder: None, limits: HELPER_LIMITS, stdin: None, stdout, stderr }
    }

    /// A fresh, small process starts it, because a child's peak memory begins at its parent's.
    pub fn run(&self) -> Result<Usage> {
        let mut command = Command::new(env::current_exe()?);
        command.arg("supervise").arg(serde_json::to_string(self)?);
        // In its own process group, it does not get this group's signals, and so it can clean up.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut supervisor = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        // However this process ends, that closes the supervisor's stdin, and it stops the program.
        let _lifeline = supervisor.stdin.take();
        let mut report = String::new();
        supervisor.stdout.take().context("no pipe")?.read_to_string(&mut report)?;
        supervisor.wait()?;
        scratch::ensure_room(64 << 10)?;
        let report: Result<Usage, String> =
            serde_json::from_str(&report).context("the run was interrupted")?;
        report.map_err(anyhow::Error::msg)
    }

    /// The last lines that it wrote to stderr.
    pub fn complaint(&self) -> String {
        let text = fs::read(&self.stderr).unwrap_or_default();
        let text = String::from_utf8_lossy(&text[text.len().saturating_sub(1000)..]);
        text.trim().to_owned()
    }

    /// The name of an output that has passed the limit.
    pub fn flood(&self) -> Option<&'static str> {
        let floods =
            |path: &Path| fs::metadata(path).is_ok_and(|it| it.len() >= OUTPUT_LIMIT_MB << 20);
        floods(&self.stdout).then_some("stdout").or(floods(&self.stderr).then_some("stderr"))
    }
}
