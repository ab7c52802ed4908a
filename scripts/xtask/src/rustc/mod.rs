//! The compiler, called as a judge calls it.

mod compilation;
pub mod english;

use crate::{process::stdout_of, scratch, settings::Judge};
use anyhow::{ensure, Context, Result};
use cargo_metadata::Edition;
use cargo_platform::Cfg;
pub use compilation::{code, primary_ranges, trail, Compilation, DoesNotCompile, SOURCE_FILE};
use std::collections::BTreeMap;
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{Path, PathBuf};
use std::{ffi::OsString, fs, process::Command};

#[derive(Clone)]
pub struct Rustc {
    pub program: OsString,
    host: String,
    pub judge: Judge,
    /// One of the judge's editions. It starts as the oldest.
    pub edition: Edition,
    /// The compiled library behind each of the judge's crate names.
    pub libraries: BTreeMap<String, PathBuf>,
    /// The folders that hold the dependencies of those libraries.
    pub library_folders: Vec<PathBuf>,
    /// What `#[cfg]` sees at the judge.
    pub judge_cfgs: Vec<Cfg>,
    /// What is compiled for: the judge's target, or this machine if only that is installed.
    pub target: String,
    /// What `#[cfg]` sees there.
    pub cfgs: Vec<Cfg>,
}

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
        let host = english::host(&version).context("rustc names no host")?.to_owned();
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
        let is_installed =
            *target == host || Path::new(print("target-libdir", target)?.trim()).is_dir();
        ensure!(
            is_installed || target.split('-').next() == host.split('-').next(),
            "{name} compiles for {target}, whose standard library is not installed; \
             run `rustup target add {target}`"
        );
        Ok(Self {
            cfgs: if is_installed { judge_cfgs.clone() } else { cfgs_of(&host)? },
            target: if is_installed { target } else { &host }.clone(),
            edition: judge.edition_for(Edition::E2015),
            libraries: BTreeMap::new(),
            library_folders: Vec::new(),
            program,
            host,
            judge,
            judge_cfgs,
        })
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

    /// Whether a program is linked for the judge's own system, which only that system can do.
    pub fn links_as_the_judge(&self) -> bool {
        self.host == self.judge.target
    }

    /// Has programs linked with the judge's stack, where it cannot be set when they start.
    pub fn with_stack(mut self, memory_limit_mb: u64) -> Self {
        self.judge.flags.extend(stack_flag(&self.judge, memory_limit_mb));
        self
    }

    pub fn command_line(&self) -> String {
        let flags = self.judge.flags.join(" ");
        format!("rustc --edition {} {flags} -o Main {SOURCE_FILE}", self.edition)
    }

    /// Compiles with the judge's command. For another platform it stops before linking.
    pub fn build(&self, source: impl AsRef<[u8]>, flags: &[String]) -> Result<Compilation> {
        let emit = if self.target == self.host { "--emit=link" } else { "--emit=obj" };
        let output = [emit.to_owned(), "-o".to_owned(), format!("Main{EXE_SUFFIX}")];
        self.compile(source.as_ref(), &[&output, flags].concat())
    }

    /// Only analyses `source`, and reports no lint but those that `flags` force.
    pub fn probe(&self, source: &str, flags: &[String]) -> Result<Compilation> {
        let quiet = ["--cap-lints=allow", "--emit=metadata", "--json=diagnostic-short"];
        self.compile(source.as_ref(), &[&quiet.map(str::to_owned), flags].concat())
    }

    pub fn compile(&self, source: &[u8], flags: &[String]) -> Result<Compilation> {
        let folder = scratch::folder()?;
        fs::write(folder.path().join(SOURCE_FILE), source)?;
        let mut command = Command::new(&self.program);
        command.args(["--edition", self.edition.as_str()]).args(&self.judge.flags).args(flags);
        if self.target != self.host {
            command.args(["--target", &self.target]);
        }
        for (name, library) in &self.libraries {
            command.arg(format!("--extern={name}={}", library.display()));
        }
        command
            .args(self.library_folders.iter().map(|it| format!("-Ldependency={}", it.display())));
        Compilation::run(command, folder)
    }
}

/// The flags that report `lints` whatever the source allows.
pub fn forcing<'a>(lints: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    lints.into_iter().map(|lint| format!("--force-warn={lint}")).collect()
}

/// On Windows, the flag that links a program with the judge's stack. It would have 1 MB without.
pub fn stack_flag(judge: &Judge, memory_limit_mb: u64) -> Option<String> {
    // Some linkers take no more than 2 GB.
    let bytes = judge.stack_mb.unwrap_or(memory_limit_mb).min(2047) << 20;
    let option = if cfg!(target_env = "msvc") { "/STACK:" } else { "-Wl,--stack," };
    cfg!(windows).then(|| format!("-Clink-arg={option}{bytes}"))
}
