//! One run of one command: what the supervisor is asked, and what it reports.

use anyhow::{bail, Context, Result};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

pub const OUTPUT_LIMIT_MB: u64 = 64;
pub const PROCESS_LIMIT: usize = 128;
/// For a checker, a generator or a reference, which only must not hang or exhaust the machine.
const HELPER_LIMITS: Limits = Limits { time_ms: 60_000, memory_mb: 4096 };
/// A command with none of these is started directly, so that no shell is measured with it.
const SHELL_SYNTAX: &[char] =
    &['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '~', '=', '\n'];

#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Limits {
    pub time_ms: u64,
    pub memory_mb: u64,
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
    /// How the stack fell short of the memory limit, if it did.
    pub stack_note: Option<String>,
}

impl Job {
    /// A run of the user's command `line` with `arguments`, which prints to `stdout`.
    pub fn helper(line: &str, arguments: &[String], stdout: &Path) -> Result<Self> {
        Ok(Self {
            command: words(line, arguments)?,
            folder: None,
            limits: HELPER_LIMITS,
            stdin: None,
            stdout: stdout.to_owned(),
            stderr: stdout.with_extension("stderr"),
        })
    }

    /// A fresh, small process starts it, because a child's peak memory begins at its parent's.
    pub fn run(&self) -> Result<Usage> {
        let mut command = Command::new(env::current_exe()?);
        command.arg("supervise").arg(serde_json::to_string(self)?);
        // Out of reach of what is sent to this group, so that it lives to clean up.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut supervisor = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        // However this process ends, that closes the supervisor's stdin, and it stops the program.
        let _lifeline = supervisor.stdin.take();
        let mut report = String::new();
        supervisor.stdout.take().context("no pipe")?.read_to_string(&mut report)?;
        supervisor.wait()?;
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
        [(&self.stdout, "stdout"), (&self.stderr, "stderr")]
            .iter()
            .find(|it| floods(it.0))
            .map(|it| it.1)
    }
}

/// What to start for the command `line`, followed by `arguments`.
pub fn words(line: &str, arguments: &[String]) -> Result<Vec<String>> {
    // On Windows a backslash is part of a path.
    let split =
        shlex::split(&if cfg!(windows) { line.replace('\\', "\\\\") } else { line.to_owned() });
    let words = match split {
        _ if line.contains(SHELL_SYNTAX) && cfg!(windows) => {
            ["cmd", "/C", line].map(String::from).into()
        }
        _ if line.contains(SHELL_SYNTAX) => {
            let script =
                if arguments.is_empty() { line.to_owned() } else { format!("{line} \"$@\"") };
            ["sh", "-c", &script, "sh"].map(String::from).into()
        }
        Some(words) if !words.is_empty() => words,
        _ => bail!("the command `{line}` is empty, or leaves a quote open"),
    };
    Ok([words, arguments.to_vec()].concat())
}
