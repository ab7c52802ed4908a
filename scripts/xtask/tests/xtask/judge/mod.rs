//! The local judge, on real processes.

mod cases;
mod contest;
mod debugging;
mod interactive;
mod judges;
mod languages;
mod saving;
mod setup;
mod stress;
#[cfg(unix)]
mod unix;
mod verdicts;

use crate::project::{stdout, Libraries, Project};
use std::{env::consts::EXE_EXTENSION, path::Path, sync::OnceLock};

const ECHO: &str = r#"
--- app/Cargo.toml
[package.metadata.judge]
time-limit-ms = 20000
memory-limit-mb = 400
--- app/src/main.rs
fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }

#[test]
#[ignore]
fn export_cases() {
    let folder = std::path::PathBuf::from(std::env::var_os("JUDGE_CASES").unwrap());
    for (name, size) in [("random/a", 9), ("random/b", 3), ("full-size/long", 200_000)] {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        for extension in ["in", "out"] {
            std::fs::write(folder.join(name).with_extension(extension), "7\n".repeat(size)).unwrap();
        }
    }
}"#;

/// A problem whose answer is its input.
fn project() -> Project {
    let project = Project::new(ECHO, Libraries::Own);
    project.write("samples/app/mine.in", "1 2\n");
    project.write("samples/app/mine.out", "1 2  \r\n\r\n");
    project
}

/// Adds a line to its problem table.
fn set(project: &Project, setting: &str) {
    let manifest = "crates/app/Cargo.toml";
    project.write(manifest, &format!("{}{setting}\n", project.read(manifest)));
}

/// The command for one of the roles in `fixtures/actor.rs`.
fn actor(role: &str) -> String {
    static PROGRAM: OnceLock<String> = OnceLock::new();
    let program = PROGRAM.get_or_init(|| {
        // A name of its own, since test runners may start several of these processes at once.
        let name = format!("actor-{}", std::process::id());
        let program =
            Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension(EXE_EXTENSION);
        let mut rustc = assert_cmd::Command::new("rustc");
        rustc.args(["--edition=2021", "-O", "-Cstrip=symbols", "-", "-o"]).arg(&program);
        rustc.write_stdin(include_str!("../../fixtures/actor.rs")).assert().success();
        program.display().to_string()
    });
    format!("'{program}' {role}")
}

/// The report on the one sample, with its columns' padding squeezed out.
fn on_sample(project: &Project, flags: &[&str], exit_code: i32) -> String {
    let arguments = [&["judge", "app", "--case", "samples/app/mine.in"], flags].concat();
    squeezed(&stdout(&project.xtask(&arguments).code(exit_code)))
}

fn squeezed(text: &str) -> String {
    text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// What the command at the end of `report` prints.
fn rerun(project: &Project, report: &str) -> String {
    let line = report.trim_end().lines().last().unwrap().replace(std::path::MAIN_SEPARATOR, "/");
    let words = shlex::split(&line).unwrap();
    assert_eq!(words[..2], ["cargo", "xtask"]);
    stdout(&project.xtask(&Vec::from_iter(words[2..].iter().map(String::as_str))).code(1))
}
