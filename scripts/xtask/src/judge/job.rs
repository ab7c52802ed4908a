//! One run of one command: what the supervisor is asked, and what it reports.

use crate::scratch;
use anyhow::{Context, Result};
use console::{style, StyledObject};
use serde::{Deserialize, Serialize};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs::File, time::Duration};

pub const OUTPUT_LIMIT_MB: u64 = 64;
const PROCESS_LIMIT: usize = 128;
/// For a helper, which is stopped only if it hangs or fills memory.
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
    /// It runs beside this one, and takes the place of `stdin`.
    pub interactor: Option<Box<Job>>,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Serialize)]
pub enum Verdict {
    Accepted,
    /// It kept the limits, but there is no answer to compare with.
    Unchecked,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    RuntimeError,
    CompileError,
}

/// A verdict, and the reason for it.
pub type Failure = (Verdict, String);

impl Verdict {
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unchecked)
    }

    pub fn styled(self) -> StyledObject<&'static str> {
        match self {
            Self::Accepted => style("AC").green(),
            Self::Unchecked => style("ran").yellow(),
            Self::WrongAnswer => style("WA").red(),
            Self::TimeLimit => style("TLE").red(),
            Self::MemoryLimit => style("MLE").red(),
            Self::RuntimeError => style("RE").red(),
            Self::CompileError => style("CE").red(),
        }
    }
}

#[derive(Deserialize, Serialize)]
pub struct Usage {
    pub milliseconds: f64,
    pub peak_kb: u64,
    pub exit_code: Option<i32>,
    /// Why it did not end well, if it did not.
    pub failure: Option<Failure>,
    /// How the stack fell short of its limit, if it did.
    pub stack_note: Option<String>,
    /// How the interactor ended, unless the program has failed by itself.
    pub interactor: Option<Box<Usage>>,
}

impl Job {
    pub fn new(command: Vec<String>, limits: Limits, stdin: Option<&Path>, stdout: &Path) -> Self {
        let (stdin, stdout) = (stdin.map(Into::into), stdout.into());
        Self { command, folder: None, limits, stdin, stdout, interactor: None }
    }

    pub fn stderr(&self) -> PathBuf {
        self.stdout.with_extension("stderr")
    }

    /// The file with both sides of its dialogue with the interactor.
    pub fn dialogue(&self) -> PathBuf {
        self.stdout.with_extension("dialogue")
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
        let report = supervisor.wait_with_output()?.stdout;
        scratch::ensure_room(64 << 10)?;
        let report = serde_json::from_slice::<Result<Usage, String>>(&report);
        report.context("the run was interrupted")?.map_err(anyhow::Error::msg)
    }

    /// The last `count` bytes that it wrote to stderr.
    pub fn complaint(&self, count: u64) -> String {
        let read = || {
            let mut file = File::open(self.stderr())?;
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(count)))?;
            let mut end = Vec::new();
            file.read_to_end(&mut end).map(|_| end)
        };
        String::from_utf8_lossy(&read().unwrap_or_default()).into_owned()
    }

    /// The verdict, if a run with these figures has passed a limit.
    pub fn breach(&self, peak_kb: u64, time: Duration, processes: usize) -> Option<Failure> {
        let Limits { time_ms, memory_mb, .. } = self.limits;
        let is_full = |it: &Path| it.metadata().is_ok_and(|it| it.len() >> 20 >= OUTPUT_LIMIT_MB);
        let flood = |name: &str| format!("it printed more than {OUTPUT_LIMIT_MB} MB on {name}");
        Some(if peak_kb.div_ceil(1024) > memory_mb {
            (Verdict::MemoryLimit, format!("it took more than {memory_mb} MB"))
        } else if is_full(&self.stdout) || is_full(&self.stderr()) {
            (Verdict::WrongAnswer, flood(if is_full(&self.stdout) { "stdout" } else { "stderr" }))
        } else if time > Duration::from_millis(time_ms) {
            (Verdict::TimeLimit, format!("it took more than {time_ms} ms"))
        } else if processes > PROCESS_LIMIT {
            (Verdict::RuntimeError, format!("it ran more than {PROCESS_LIMIT} processes"))
        } else {
            return None;
        })
    }
}
