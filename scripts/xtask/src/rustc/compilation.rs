//! One run of the compiler, and the messages that it gave.

use super::code::Code;
use super::diagnostic::{code, parse};
use anyhow::{ensure, Context, Result};
use cargo_metadata::diagnostic::Diagnostic;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::{env::consts::EXE_SUFFIX, fs, path::PathBuf};
use tempfile::TempDir;

pub const CODE_FILE: &str = "Main.ll";

pub struct Compilation {
    pub succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// It held nothing but the source, and now holds the output too.
    pub folder: TempDir,
}

/// A compiler refused the program.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DoesNotCompile(pub String);

impl Compilation {
    /// Fails if a message cannot be read, because the bundler must not act on only some of them.
    /// It also fails if rustc does, and the code is not the cause.
    pub fn run(mut rustc: Command, folder: TempDir) -> Result<Self> {
        rustc.arg("--error-format=json").current_dir(&folder);
        let child = rustc.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut child = child.with_context(|| format!("cannot run {:?}", rustc.get_program()))?;
        let (mut diagnostics, mut other_lines) = (Vec::new(), String::new());
        for line in BufReader::new(child.stderr.take().context("no pipe")?).split(b'\n') {
            match line? {
                line if line.starts_with(b"{") => diagnostics.push(parse(&line)),
                line => other_lines += &format!("{}\n", String::from_utf8_lossy(&line)),
            }
        }
        let succeeded = child.wait()?.success();
        let diagnostics = diagnostics.into_iter().collect::<Result<_>>()?;
        let compilation = Self { succeeded, diagnostics, folder };
        let messages = compilation.diagnostics.iter().filter_map(|it| it.rendered.as_deref());
        other_lines.extend(messages.take(3));
        ensure!(succeeded || compilation.errors().next().is_some(), "rustc failed:\n{other_lines}");
        Ok(compilation)
    }

    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|it| super::english::blames_the_program(it))
    }

    /// The diagnostics of one lint or error code.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Diagnostic> {
        self.diagnostics.iter().filter(move |diagnostic| code(diagnostic) == name)
    }

    /// The code that it was asked to emit. That is empty if it failed.
    pub fn code(&self) -> Result<Code> {
        if !self.succeeded {
            return Ok(Code::default());
        }
        let text = fs::read_to_string(self.folder.path().join(CODE_FILE));
        Ok(Code::parse(&text.context("cannot read the code that rustc has generated")?))
    }

    pub fn executable(&self) -> PathBuf {
        self.folder.path().join(format!("Main{EXE_SUFFIX}"))
    }
}
