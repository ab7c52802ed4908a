//! The ignored tests named `export_cases`, which generate a problem's cases.

use crate::process::stdout_of;
use crate::workspace::{folder_of, is_main, Problem, Workspace};
use anyhow::{Context, Result};
use cargo_metadata::Target;
use std::{fs, path::Path};
use walkdir::{DirEntry, WalkDir};

const TEST: &str = "export_cases";

/// The targets whose tests generate cases for `problem`. They are found by their text, so that
/// nothing has to be built, and no other binary has to compile.
pub fn exporters<'a>(problem: &Problem<'a>) -> Vec<&'a Target> {
    let package = problem.package;
    let is_source = |entry: &DirEntry| {
        let (name, path) = (entry.file_name().to_string_lossy(), entry.path());
        entry.depth() == 0
            || !(name == "target" || name.starts_with('.') || path.join("Cargo.toml").exists())
    };
    let entries = WalkDir::new(folder_of(&package.manifest_path)).follow_links(true).into_iter();
    let files = entries.filter_entry(is_source).flatten().map(DirEntry::into_path);
    let files = files.filter(|file| file.extension() == Some("rs".as_ref()));
    let files = files.chain(package.targets.iter().map(|target| target.src_path.clone().into()));

    let mut found: Vec<&Target> = Vec::new();
    for file in files.filter(|file| fs::read_to_string(file).is_ok_and(|it| it.contains(TEST))) {
        // A file is the root of a target, or else a module of those whose roots are nearest.
        let nearness = |target: &Target| match folder_of(&target.src_path) {
            _ if target.src_path == file => usize::MAX,
            folder if file.starts_with(&folder) => folder.components().count(),
            _ => 0,
        };
        let nearest = package.targets.iter().map(nearness).max();
        found.extend(package.targets.iter().filter(|it| Some(nearness(it)) == nearest));
    }
    // Another binary is another problem, unless it only helps the package's main one.
    let is_ours =
        |it: &Target| !it.is_bin() || it == problem.binary || is_main((package, problem.binary));
    package.targets.iter().filter(|it| it.test && is_ours(it) && found.contains(it)).collect()
}

/// Runs those tests, which write their cases to `folder`.
pub fn export(
    workspace: &Workspace,
    problem: &Problem,
    targets: &[&Target],
    folder: &Path,
) -> Result<()> {
    fs::create_dir_all(folder)?;
    let mut cargo = workspace.cargo("test");
    cargo.args(["--quiet", "--package", &problem.package.id.repr]);
    for target in targets {
        match target.kind[0].to_string().as_str() {
            kind @ ("bin" | "test" | "example" | "bench") => {
                cargo.arg(format!("--{kind}={}", target.name))
            }
            _ => cargo.arg("--lib"),
        };
    }
    cargo.args(["--", "--ignored", TEST]).env("JUDGE_CASES", folder);
    stdout_of(&mut cargo).context("cannot generate the cases").map(drop)
}
