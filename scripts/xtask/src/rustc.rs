//! The compiler, called as a judge calls it.

use crate::{process::stdout_of, scratch, settings::Judge};
use anyhow::{ensure, Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use cargo_metadata::Edition;
use cargo_platform::Cfg;
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::{ffi::OsString, fmt, fs, ops::Range, process::Command};
use tempfile::TempDir;

pub const SOURCE_FILE: &str = "Main.rs";

pub struct Rustc {
    program: OsString,
    host: String,
    pub judge: Judge,
    /// What `#[cfg]` sees at the judge.
    pub judge_cfgs: Vec<Cfg>,
    /// What is compiled for: the judge's target, or this machine if only that is installed.
    pub target: String,
    /// What `#[cfg]` sees there.
    pub cfgs: Vec<Cfg>,
}

/// One run of the compiler, in a folder that held nothing but the source.
pub struct Compilation {
    pub succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
    pub folder: TempDir,
}

/// A compiler refused the program.
#[derive(Debug)]
pub struct DoesNotCompile(pub String);

impl Rustc {
    /// Fails if this machine cannot compile for the judge's processor.
    pub fn for_judge(judge: Judge) -> Result<Self> {
        Self::new(judge, false)
    }

    /// The same judge, moved to this machine so that its programs can run.
    pub fn for_host(judge: Judge) -> Result<Self> {
        Self::new(judge, true)
    }

    fn new(mut judge: Judge, moves_to_host: bool) -> Result<Self> {
        let program = env::var_os("RUSTC").unwrap_or("rustc".into());
        let version = stdout_of(Command::new(&program).arg("-vV"))?;
        let host = version.lines().find_map(|line| line.strip_prefix("host: "));
        let host = host.context("rustc names no host")?.to_owned();
        if moves_to_host {
            judge.target.clone_from(&host);
        }
        let print = |what: &str, target: &str| {
            let flags = ["--print", what, "--target", target];
            stdout_of(Command::new(&program).args(flags).args(&judge.flags))
        };
        let cfgs_of = |target: &str| -> Result<Vec<Cfg>> {
            Ok(print("cfg", target)?.lines().map(str::parse).collect::<Result<_, _>>()?)
        };
        let Judge { name, target, .. } = &judge;
        let judge_cfgs = cfgs_of(target)?;
        if *target == host || Path::new(print("target-libdir", target)?.trim()).is_dir() {
            let (target, cfgs) = (target.clone(), judge_cfgs.clone());
            return Ok(Self { program, host, judge, judge_cfgs, target, cfgs });
        }
        ensure!(
            target.split('-').next() == host.split('-').next(),
            "{name} compiles for {target}, whose standard library is not installed; \
             run `rustup target add {target}`"
        );
        Ok(Self { cfgs: cfgs_of(&host)?, target: host.clone(), program, host, judge, judge_cfgs })
    }

    pub fn with_program(self, program: &Path) -> Result<Self> {
        // It will run in another folder. A bare name is left to the search path.
        let is_path = program.components().count() > 1;
        let program = if is_path { std::path::absolute(program)? } else { program.to_owned() };
        Ok(Self { program: program.into(), ..self })
    }

    /// Whether this machine's operating system stands in for the judge's.
    pub fn stands_in(&self) -> bool {
        self.target != self.judge.target
    }

    pub fn command_line(&self) -> String {
        let flags = self.judge.flags.join(" ");
        format!("rustc --edition {} {flags} -o Main {SOURCE_FILE}", self.judge.edition)
    }

    /// Compiles with the judge's command. For another platform it stops before linking.
    pub fn build(&self, source: impl AsRef<[u8]>, flags: &[String]) -> Result<Compilation> {
        let emit = if self.target == self.host { "--emit=link" } else { "--emit=obj" };
        let output = [emit.to_owned(), "-o".to_owned(), format!("Main{EXE_SUFFIX}")];
        self.compile(source.as_ref(), self.judge.edition, &[&output, flags].concat())
    }

    /// Only analyses `source`, and reports no lint but those that `flags` force.
    pub fn probe(&self, source: &str, edition: Edition, flags: &[String]) -> Result<Compilation> {
        let quiet = ["--cap-lints=allow", "--emit=metadata", "--json=diagnostic-short"];
        self.compile(source.as_ref(), edition, &[&quiet.map(str::to_owned), flags].concat())
    }

    fn compile(&self, source: &[u8], edition: Edition, flags: &[String]) -> Result<Compilation> {
        let folder = scratch::folder()?;
        fs::write(folder.path().join(SOURCE_FILE), source)?;
        let mut command = Command::new(&self.program);
        command.args(["--edition", edition.as_str()]).args(&self.judge.flags).args(flags);
        if self.target != self.host {
            command.args(["--target", &self.target]);
        }
        command.args(["--error-format=json", SOURCE_FILE]).current_dir(&folder);
        let output = command.output().with_context(|| format!("cannot run {:?}", self.program))?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        let diagnostics =
            stderr.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        let compilation = Compilation { succeeded: output.status.success(), diagnostics, folder };
        ensure!(
            compilation.succeeded || compilation.errors().next().is_some(),
            "rustc failed:\n{stderr}"
        );
        Ok(compilation)
    }
}

impl Compilation {
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == DiagnosticLevel::Error)
    }

    /// The diagnostics of one lint or error code.
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Diagnostic> {
        self.diagnostics.iter().filter(move |diagnostic| code(diagnostic) == name)
    }

    pub fn executable(&self) -> PathBuf {
        self.folder.path().join(format!("Main{EXE_SUFFIX}"))
    }
}

impl fmt::Display for DoesNotCompile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for DoesNotCompile {}

/// The flags that report `lints` whatever the source allows.
pub fn forcing<'a>(lints: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    lints.into_iter().map(|lint| format!("--force-warn={lint}")).collect()
}

/// The name of the lint or error.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// Where in the source `span` was written, then each macro call that led there, from the inside out.
pub fn trail(span: &DiagnosticSpan) -> impl Iterator<Item = Range<usize>> + '_ {
    std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
        .filter(|span| span.file_name == SOURCE_FILE)
        .map(|span| span.byte_start as usize..span.byte_end as usize)
}

/// The trails of all that a diagnostic chiefly points at.
pub fn places(diagnostic: &Diagnostic) -> impl Iterator<Item = Range<usize>> + '_ {
    diagnostic.spans.iter().filter(|span| span.is_primary).flat_map(trail)
}
