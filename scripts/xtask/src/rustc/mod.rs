//! The compiler, called as a judge calls it.

pub mod code;
mod compilation;
mod diagnostic;
pub mod english;
mod version;

use crate::threads::together;
use crate::toolchain::{stdout_of, Toolchain};
use crate::{scratch, settings::Judge};
use anyhow::{ensure, Result};
use cargo_metadata::Edition;
use cargo_platform::Cfg;
use code::Code;
use compilation::CODE_FILE;
pub use compilation::{Compilation, DoesNotCompile};
pub use diagnostic::{code, primary_ranges, trail, SOURCE_FILE};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env::consts::EXE_SUFFIX, fs, process::Command};
use version::too_new;

#[derive(Clone)]
pub struct Rustc {
    pub toolchain: Toolchain,
    pub judge: Judge,
    /// One of the judge's editions. It starts as the oldest.
    pub edition: Edition,
    /// With a name, the source is compiled as a library, and not as the program.
    pub library_name: Option<String>,
    /// The files of the compiled library behind each crate name that is in scope.
    pub libraries: BTreeMap<String, Vec<PathBuf>>,
    /// The folders that hold the dependencies of those libraries.
    pub library_folders: BTreeSet<PathBuf>,
    /// What `#[cfg]` sees at the judge.
    pub judge_cfgs: Vec<Cfg>,
    /// What is compiled for: the judge's target, or this machine if only that is installed.
    pub target: String,
    /// What `#[cfg]` sees there.
    pub cfgs: Vec<Cfg>,
}

/// A compilation, and its code. That is empty if it failed.
pub struct Generated {
    pub compilation: Compilation,
    pub code: Code,
}

impl Rustc {
    /// Fails if this machine cannot compile for the judge's processor.
    pub fn new(toolchain: Toolchain, judge: Judge) -> Result<Self> {
        let host = &toolchain.host;
        let print = |what: &str, target: &str| {
            let flags = ["--print", what, "--target", target];
            stdout_of(Command::new(&toolchain.rustc).args(flags).args(&judge.flags))
        };
        let cfgs_of = |target: &str| -> Result<Vec<Cfg>> {
            Ok(print("cfg", target)?.lines().map(str::parse).collect::<Result<_, _>>()?)
        };
        let Judge { name, target, .. } = &judge;
        let judge_cfgs = cfgs_of(target)?;
        let is_installed =
            target == host || Path::new(print("target-libdir", target)?.trim()).is_dir();
        ensure!(
            is_installed || target.split('-').next() == host.split('-').next(),
            "{name} compiles for {target}, whose standard library is not installed; \
             run `rustup target add {target}`"
        );
        let mut rustc = Self {
            cfgs: if is_installed { judge_cfgs.clone() } else { cfgs_of(host)? },
            target: if is_installed { target } else { host }.clone(),
            edition: judge.edition_for(Edition::E2015),
            library_name: None,
            libraries: BTreeMap::new(),
            library_folders: BTreeSet::new(),
            toolchain,
            judge,
            judge_cfgs,
        };
        // Each of the judge's names is in scope, as an empty crate until the program uses it.
        if !rustc.judge.names_in_scope.is_empty() {
            let flags = ["--crate-type=rlib", "--crate-name=empty", SOURCE_FILE];
            let empty = vec![rustc.compile(b"", &flags)?.folder.keep().join("libempty.rlib")];
            let names = rustc.judge.names_in_scope.iter();
            rustc.libraries.extend(names.map(|name| (name.clone(), empty.clone())));
        }
        Ok(rustc)
    }

    pub fn in_edition(&self, edition: Edition) -> Self {
        Self { edition, ..self.clone() }
    }

    /// The same compiler with the optimiser off. The program is the same, assertions included.
    pub fn unoptimised(&self) -> Self {
        let asserts = self.cfgs.iter().any(|cfg| cfg.to_string() == "debug_assertions");
        let mut plain = self.clone();
        plain.judge.flags.extend(["-Copt-level=0".into(), format!("-Cdebug-assertions={asserts}")]);
        plain
    }

    #[cfg(test)]
    pub fn for_tests() -> Self {
        let tables = crate::settings::Tables::new(&serde_json::Value::Null).unwrap();
        let (mut judge, toolchain) =
            (tables.judge(None).unwrap().clone(), Toolchain::of(".".as_ref()).unwrap());
        judge.target.clone_from(&toolchain.host);
        Self::new(toolchain, judge).unwrap()
    }

    /// Whether this machine's operating system stands in for the judge's.
    pub fn stands_in(&self) -> bool {
        self.target != self.judge.target
    }

    /// The second number of the judge's Rust version. If that is not known, ours stands in.
    fn minor_at_the_judge(&self) -> u64 {
        self.judge.rust_minor().unwrap_or(self.toolchain.minor)
    }

    /// A note, if this compiler may accept code that the judge's does not.
    pub fn advice_on_version(&self) -> Option<String> {
        let (minor, judge) = (self.minor_at_the_judge(), &self.judge.name);
        let is_foreign = self.target != self.toolchain.host;
        let target = if is_foreign { format!(" --target {}", self.target) } else { String::new() };
        (minor < self.toolchain.minor).then(|| {
            format!(
                "note: for an exact check against {judge}'s Rust, run \
                 `rustup toolchain install 1.{minor} --profile minimal{target}`"
            )
        })
    }

    /// Compiles `file` with the judge's command. For another platform it stops before linking.
    /// It is [`SOURCE_FILE`] to compile `source`, or else a file that stays beside its modules.
    pub fn build(&self, source: &[u8], file: &str) -> Result<Compilation> {
        let emit = if self.target == self.toolchain.host { "--emit=link" } else { "--emit=obj" };
        let flags = [emit, "--crate-name=Main", "-o", &format!("Main{EXE_SUFFIX}"), file];
        let (result, errors) = together(|| self.compile(source, &flags), || too_new(self, source));
        let mut compilation = result?;
        compilation.succeeded &= errors.is_empty();
        compilation.diagnostics.extend(errors);
        Ok(compilation)
    }

    /// Only analyses `source`, and reports no lint but those that `flags` force.
    pub fn probe(&self, source: &str, flags: &[String]) -> Result<Compilation> {
        let quiet = ["--cap-lints=allow", "--emit=metadata", "--json=diagnostic-short"];
        let flags = flags.iter().map(String::as_str).chain(quiet).chain([SOURCE_FILE]);
        self.compile(source.as_ref(), &Vec::from_iter(flags))
    }

    /// As [`Self::probe`], but it goes on to generate the code, and stops before LLVM works on that.
    pub fn emit_code(&self, source: &str, flags: &[String]) -> Result<Compilation> {
        let emit = format!("--emit=llvm-ir={CODE_FILE}");
        let own = [
            "--cap-lints=allow",
            "--json=diagnostic-short",
            &emit,
            "-Cno-prepopulate-passes",
            "-Ccodegen-units=1",
            "-Clto=off",
            "-Cdebuginfo=0",
            code::FULL_NAMES,
        ];
        let own = own.into_iter().chain(self.library_name.as_ref().map(|_| "--emit=metadata"));
        let flags = own.chain(flags.iter().map(String::as_str)).chain([SOURCE_FILE]);
        self.unoptimised().compile(source.as_ref(), &Vec::from_iter(flags))
    }

    /// As [`Self::emit_code`], and it reads that code.
    pub fn generate(&self, source: &str, flags: &[String]) -> Result<Generated> {
        let compilation = self.emit_code(source, flags)?;
        Ok(Generated { code: compilation.code()?, compilation })
    }

    /// Writes `source` to [`SOURCE_FILE`] in a new folder, and runs the compiler there.
    pub fn compile(&self, source: &[u8], arguments: &[&str]) -> Result<Compilation> {
        let folder = scratch::folder()?;
        fs::write(folder.path().join(SOURCE_FILE), source)?;
        let mut command = Command::new(&self.toolchain.rustc);
        command.args(["--edition", self.edition.as_str()]).args(&self.judge.flags).args(arguments);
        if let Some(name) = &self.library_name {
            command.args(["--crate-type=lib", "--crate-name", name]);
        }
        if self.target != self.toolchain.host {
            command.args(["--target", &self.target]);
        }
        for (name, files) in &self.libraries {
            command.args(files.iter().map(|file| format!("--extern={name}={}", file.display())));
        }
        let folders = self.library_folders.iter();
        command.args(folders.map(|it| format!("-Ldependency={}", it.display())));
        // Only clippy reads this. With no such file, it would search the folders above.
        let settings = format!("msrv = '1.{}'", self.minor_at_the_judge());
        fs::write(folder.path().join("clippy.toml"), settings)?;
        command.env("CLIPPY_CONF_DIR", folder.path()).env_remove("CARGO_PKG_RUST_VERSION");
        Compilation::run(command, folder)
    }
}

/// The flags that report `lints` whatever the source allows.
pub fn forcing<'a>(lints: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    lints.into_iter().map(|lint| format!("--force-warn={lint}")).collect()
}
