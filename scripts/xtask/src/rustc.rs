//! The compiler, called as a judge calls it.

use crate::{process::stdout_of, workspace::Judge};
use anyhow::{ensure, Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::Edition;
use cargo_platform::Cfg;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};
use tempfile::TempDir;

pub const SOURCE_FILE: &str = "Main.rs";

pub struct Rustc {
    program: OsString,
    host: String,
    pub judge: Judge,
    /// What `#[cfg]` sees at the judge.
    pub cfgs: Vec<Cfg>,
}

/// One run of the compiler, in a folder that held nothing but the source.
pub struct Compilation {
    pub succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
    folder: TempDir,
}

impl Rustc {
    /// Fails if this machine cannot compile for the judge's platform.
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
        let rustc = Self { program, host, judge, cfgs: Vec::new() };
        let print =
            |what: &str| stdout_of(rustc.command(rustc.judge.edition).args(["--print", what]));
        let Judge { name, target, .. } = &rustc.judge;
        ensure!(
            *target == rustc.host || Path::new(print("target-libdir")?.trim()).is_dir(),
            "{name} compiles for {target}, whose standard library is not installed; \
             run `rustup target add {target}`"
        );
        Ok(Self { cfgs: print("cfg")?.lines().map(str::parse).collect::<Result<_, _>>()?, ..rustc })
    }

    pub fn with_program(self, program: &Path) -> Result<Self> {
        // It will run in another folder. A bare name is left to the search path.
        let is_path = program.components().count() > 1;
        let program = if is_path { std::path::absolute(program)? } else { program.to_owned() };
        Ok(Self { program: program.into(), ..self })
    }

    pub fn command_line(&self) -> String {
        let flags = self.judge.flags.join(" ");
        format!("rustc --edition {} {flags} -o Main {SOURCE_FILE}", self.judge.edition)
    }

    pub fn has_debug_assertions(&self) -> bool {
        self.cfgs.iter().any(|cfg| cfg.to_string() == "debug_assertions")
    }

    /// Compiles with the judge's command. For another platform it stops before linking.
    pub fn build(&self, source: &str) -> Result<Compilation> {
        let emit = if self.judge.target == self.host { "--emit=link" } else { "--emit=obj" };
        self.compile(source, self.judge.edition, &[emit])
    }

    /// Analyses `source` and reports only the named `lints`, whatever the source allows.
    pub fn probe(
        &self,
        source: &str,
        edition: Edition,
        lints: &[&str],
        flags: &[&str],
    ) -> Result<Compilation> {
        let mut arguments = vec!["--cap-lints=allow", "--emit=metadata=Main.rmeta"];
        arguments.extend(lints.iter().flat_map(|lint| ["--force-warn", lint]));
        self.compile(source, edition, &[&arguments, flags].concat())
    }

    fn command(&self, edition: Edition) -> Command {
        let mut command = Command::new(&self.program);
        command.args(["--edition", edition.as_str()]).args(&self.judge.flags);
        if self.judge.target != self.host {
            command.args(["--target", &self.judge.target]);
        }
        command
    }

    fn compile(&self, source: &str, edition: Edition, flags: &[&str]) -> Result<Compilation> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(SOURCE_FILE), source)?;
        let mut command = self.command(edition);
        command.args(flags).args(["--error-format=json", SOURCE_FILE]).current_dir(&folder);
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

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

/// The name of the lint or error.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// The bytes of the source that a diagnostic points at, looking through the macros of `std`.
pub fn places(diagnostic: &Diagnostic) -> impl Iterator<Item = std::ops::Range<usize>> + '_ {
    diagnostic.spans.iter().filter(|span| span.is_primary).filter_map(|span| {
        let mut outward =
            std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span));
        let span = outward.find(|span| span.file_name == SOURCE_FILE)?;
        Some(span.byte_start as usize..span.byte_end as usize)
    })
}
