//! Temporary workspaces, written from one text each.
//!
//! A line `--- CRATE/PATH` starts a file. A crate's `Cargo.toml` may be left out, and holds only
//! an `edition` if it is not 2021, then its dependencies and any later tables.

use assert_cmd::{assert::Assert, Command};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Libraries {
    /// In the workspace, so that they stay as written.
    Own,
    /// From a vendored registry, so that they are compacted.
    ThirdParty,
}

pub struct Project {
    root: TempDir,
    /// Where Cargo keeps the files between source and result, if not in the project.
    pub builds: Option<PathBuf>,
}

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn stdout(run: &Assert) -> String {
    String::from_utf8_lossy(&run.get_output().stdout).into_owned()
}

pub fn stderr(run: &Assert) -> String {
    String::from_utf8_lossy(&run.get_output().stderr).into_owned()
}

pub fn host() -> String {
    stdout(&Command::new("rustc").args(["--print", "host-tuple"]).assert()).trim().to_owned()
}

/// On another processor than the judges', the tests move them here rather than need their `std`.
pub fn judges_for_this_machine() -> String {
    let moved =
        ["baekjoon", "codeforces", "atcoder"].iter().filter(|_| !cfg!(target_arch = "x86_64"));
    moved.map(|judge| format!("judges.{judge}.target = '{}'\n", host())).collect()
}

/// A runner in the background may have turned signals off. The tool would then not handle any.
#[cfg(unix)]
pub fn with_default_signals(command: &mut std::process::Command) {
    use nix::sys::signal::{signal, SigHandler, Signal};
    use std::os::unix::process::CommandExt;

    // SAFETY: it only sets the default actions.
    unsafe {
        let signals = [Signal::SIGINT, Signal::SIGHUP];
        command.pre_exec(move || {
            signals.iter().try_for_each(|&it| Ok(signal(it, SigHandler::SigDfl).map(drop)?))
        });
    }
}

pub fn assert_contains(text: impl AsRef<[u8]>, parts: &[&str]) {
    let text = String::from_utf8_lossy(text.as_ref());
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in:\n{text}");
    }
}

impl Project {
    pub fn empty() -> Self {
        Self { root: tempfile::tempdir().unwrap(), builds: None }
    }

    pub fn new(text: &str, libraries: Libraries) -> Self {
        let project = Self::empty();
        let files: Vec<_> = text
            .split("\n--- ")
            .skip(1)
            .map(|file| file.split_once('\n').unwrap_or((file, "")))
            .collect();
        for &(path, content) in &files {
            let name = path.split('/').next().unwrap();
            let is_member = libraries == Libraries::Own || ["app", "neighbour"].contains(&name);
            let folder = if is_member { "crates" } else { "vendor" };
            let line_end = if path.contains("/crlf") { "\r\n" } else { "\n" };
            project.write(
                &format!("{folder}/{path}"),
                &format!("{content}\n").replace('\n', line_end),
            );

            let manifest = format!("{name}/Cargo.toml");
            let given = files.iter().find(|file| file.0 == manifest).map_or("", |file| file.1);
            project.write(&format!("{folder}/{manifest}"), &full_manifest(name, given, libraries));
            project.write(&format!("{folder}/{name}/.cargo-checksum.json"), r#"{"files":{}}"#);
        }
        if libraries == Libraries::ThirdParty {
            let config =
                "source.crates-io.replace-with = 'local'\nsource.local.directory = 'vendor'";
            project.write(".cargo/config.toml", config);
        }
        // Only if this folder exists does `cargo metadata` remember what it has asked rustc.
        fs::create_dir(project.path("target")).unwrap();
        let workspace =
            "[workspace]\nmembers = ['crates/*']\nresolver = '2'\n[workspace.metadata]\n";
        project.write("Cargo.toml", &(workspace.to_owned() + &judges_for_this_machine()));
        project
    }

    /// An `app` that calls `run` in the library `culprit`, whose `lib.rs` and further files follow.
    pub fn with_library(files: &str, libraries: Libraries) -> Self {
        let app = "\n--- app/Cargo.toml\nculprit = { path = \"../culprit\" }\n\
                   --- app/src/main.rs\nfn main() { culprit::run(); }";
        Self::new(&format!("{app}\n--- culprit/src/lib.rs\n{files}"), libraries)
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root.path().join(relative)
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn write(&self, relative: &str, content: &str) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), content).unwrap();
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.root)
            .env_remove("CARGO_TARGET_DIR")
            .env_remove("CARGO_BUILD_BUILD_DIR");
        command.envs(self.builds.iter().map(|folder| ("CARGO_BUILD_BUILD_DIR", folder)));
        command
    }

    pub fn xtask(&self, arguments: &[&str]) -> Assert {
        self.command(env!("CARGO_BIN_EXE_xtask")).args(arguments).assert()
    }

    /// Compiles a bundle as its header says, requiring no warning, and returns the program.
    pub fn compile(&self, bundle: &str) -> PathBuf {
        self.write("judge/Main.rs", bundle);
        let flags =
            bundle.lines().find_map(|line| line.strip_prefix("// Compile: rustc ")).unwrap();
        let program = format!("Main{}", std::env::consts::EXE_SUFFIX);
        let flags = flags.split(' ').map(|flag| if flag == "Main" { &program } else { flag });
        self.command("rustc")
            .current_dir(self.path("judge"))
            .args(flags)
            .assert()
            .success()
            .stderr("");
        self.path("judge").join(program)
    }
}

fn full_manifest(name: &str, given: &str, libraries: Libraries) -> String {
    let (edition, rest) = match given.strip_prefix("edition = ") {
        Some(rest) => rest.split_once('\n').unwrap_or((rest, "")),
        None => ("'2021'", given),
    };
    let rest = match libraries {
        Libraries::Own => rest.to_owned(),
        // The path stays as an unused key's value, which Cargo ignores.
        Libraries::ThirdParty => rest.replace("path = \"../", "version = \"1\", was = \""),
    };
    format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = {edition}\n[dependencies]\n{rest}\n")
}
