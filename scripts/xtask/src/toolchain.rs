//! The compiler and the Cargo that a project uses, and what they print.

use crate::{print, settings::Judge};
use anyhow::{ensure, Context, Result};
use std::env::{self, consts::EXE_SUFFIX};
use std::path::{self, Path, PathBuf};
use std::process::Command;

/// The second number of the first Rust that has edition 2024, and every lint that bundling needs.
pub const RUST_2024: u64 = 85;

#[derive(Clone)]
pub struct Toolchain {
    /// It is the same compiler in any folder, unlike a plain `rustc`.
    pub rustc: PathBuf,
    pub host: String,
    /// The second number of its version.
    pub minor: u64,
    /// Its folder, if rustup would choose another toolchain for the project.
    forced: Option<PathBuf>,
}

impl Toolchain {
    /// The one that a `rust-toolchain` file pins in `folder`, or else the default one.
    pub fn of(folder: &Path) -> Result<Self> {
        let rustc = match env::var_os("RUSTC") {
            Some(rustc) => rustc.into(),
            None => locate(Command::new("rustc").current_dir(folder))?.1,
        };
        Self::new(&rustc, None)
    }

    /// This one, or the default one if this is older than Rust 1.`minor`, which `step` needs.
    pub fn at_least(&self, minor: u64, step: &str) -> Result<Self> {
        if self.minor >= minor {
            return Ok(self.clone());
        }
        let mut unpinned = Command::new("rustc");
        unpinned.current_dir(env::temp_dir()).env_remove("RUSTUP_TOOLCHAIN");
        let (folder, rustc) = locate(&mut unpinned)?;
        let default = Self::new(&rustc, Some(folder))?;
        let problem = format!("Rust 1.{} is too old for {step}", self.minor);
        ensure!(default.minor >= minor, "{problem}; make 1.{minor} or later the default toolchain");
        print::aside(format!("note: {problem}, so the default Rust 1.{} does that", default.minor));
        Ok(default)
    }

    /// The same Cargo with the judge's version of rustc, if that is another one and rustup has it.
    pub fn of_the_judge(&self, judge: &Judge) -> Option<Self> {
        let minor = judge.rust_minor().filter(|&minor| minor != self.minor)?;
        let rustup = |arguments: &[&str]| {
            let mut rustup = Command::new("rustup");
            // Neither a project's pin nor these commands may install anything.
            rustup.current_dir(env::temp_dir()).env("RUSTUP_AUTO_INSTALL", "0");
            stdout_of(rustup.args(arguments)).ok()
        };
        // A name is like `1.89-HOST` or `1.89.0-HOST`.
        let is_it = |name: &&str| name.split(['.', '-']).take(2).eq(["1", &minor.to_string()]);
        let installed = rustup(&["toolchain", "list"])?;
        installed.split_whitespace().filter(is_it).find_map(|name| {
            let rustc = rustup(&["which", "--toolchain", name, "rustc"])?;
            let found = self.with_rustc(rustc.trim_end().as_ref()).ok()?;
            (found.minor == minor && found.host == self.host).then_some(found)
        })
    }

    /// The same Cargo, with another compiler.
    pub fn with_rustc(&self, rustc: &Path) -> Result<Self> {
        Self::new(rustc, self.forced.clone())
    }

    pub fn cargo(&self, task: &str, folder: &Path) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args([task, "--color=never"]).current_dir(folder);
        cargo.envs(self.forced.iter().map(|toolchain| ("RUSTUP_TOOLCHAIN", toolchain)));
        cargo
    }

    fn new(rustc: &Path, forced: Option<PathBuf>) -> Result<Self> {
        // It will run in another folder. A bare name is left to the search path.
        let is_path = rustc.components().count() > 1;
        let rustc = if is_path { path::absolute(rustc)? } else { rustc.to_owned() };
        let version = stdout_of(Command::new(&rustc).arg("-vV"))?;
        let version =
            rustc_version::version_meta_for(&version).context("rustc names no version")?;
        Ok(Self { rustc, host: version.host, minor: version.semver.minor, forced })
    }
}

/// What `command` prints. If it fails, the error carries its messages.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let task = command.get_args().next().unwrap_or_default().to_string_lossy();
    ensure!(output.status.success(), "`{program} {task}` failed:\n{stderr}{stdout}");
    Ok(stdout.into_owned())
}

/// The folder of the toolchain that this `rustc` leads to, and the compiler in it.
fn locate(rustc: &mut Command) -> Result<(PathBuf, PathBuf)> {
    let folder = PathBuf::from(stdout_of(rustc.args(["--print", "sysroot"]))?.trim_end());
    let file = folder.join(format!("bin/rustc{EXE_SUFFIX}"));
    Ok((folder, if file.is_file() { file } else { "rustc".into() }))
}
