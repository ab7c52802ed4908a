//! The ignored tests named `export_cases`, which generate a problem's cases.

use crate::workspace::{folder_of, is_main, package_flag, Problem};
use crate::{cargo::Build, print, rustc::DoesNotCompile, toolchain::stdout_of};
use anyhow::{ensure, Result};
use cargo_metadata::{Artifact, Target, TargetKind};
use itertools::Itertools;
use std::{fs, path::Path, process::Command};
use syn::{Attribute, Item, PathSegment};
use walkdir::{DirEntry, WalkDir};

const TEST: &str = "export_cases";

/// Attributes that write no test, and lead to no other file.
const PLAIN: &str = "allow argio cfg cold doc fastout ignore inline macro_use memoise skip test";

/// The targets whose tests may generate cases for `problem`. They are found by their text, so that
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
    let may_export = |code: String| {
        code.contains(TEST) || syn::parse_file(&code).is_ok_and(|it| may_hide_a_test(&it.items))
    };
    for file in files.filter(|file| fs::read_to_string(file).is_ok_and(may_export)) {
        // A file is the root of a target, or else a module of those whose roots are nearest.
        let nearness = |target: &Target| match folder_of(&target.src_path) {
            _ if target.src_path == file => usize::MAX,
            folder if file.starts_with(&folder) => folder.components().count(),
            _ => 0,
        };
        found.extend(package.targets.iter().max_set_by_key(|it| nearness(it)));
    }
    // Another binary is another problem, unless it only helps the package's main one.
    let is_ours =
        |it: &Target| !it.is_bin() || it == problem.binary || is_main((package, problem.binary));
    package.targets.iter().filter(|it| it.test && is_ours(it) && found.contains(it)).collect()
}

/// A macro can write the test, so that its name is nowhere in the package.
fn may_hide_a_test(items: &[Item]) -> bool {
    let is_plain = |step: &PathSegment| PLAIN.split(' ').any(|name| step.ident == name);
    let may_write =
        |all: &[Attribute]| all.iter().any(|it| !it.path().segments.iter().any(is_plain));
    items.iter().any(|item| match item {
        Item::Macro(call) => call.ident.is_none() && !call.mac.path.is_ident("thread_local"),
        Item::Fn(it) => may_write(&it.attrs),
        Item::Mod(it) => may_write(&it.attrs) || it.content.iter().any(|it| may_hide_a_test(&it.1)),
        _ => false,
    })
}

/// Runs those tests, which write their cases to `folder`.
pub fn export(problem: &Problem, targets: &[&Target], folder: &Path) -> Result<()> {
    let (workspace, package) = (problem.workspace, folder_of(&problem.package.manifest_path));
    let run = |it: &mut Command| stdout_of(it.args(["--ignored", TEST]).env("JUDGE_CASES", folder));
    let choice = targets.iter().map(|it| match it.kind[0].to_string().as_str() {
        kind @ ("bin" | "test" | "example" | "bench") => format!("--{kind}={}", it.name),
        _ => "--lib".to_owned(),
    });
    let mut test = workspace.toolchain.cargo("test", &workspace.folder);
    let (_lock, flag) = (workspace.lock()?, package_flag(problem.package));
    fs::create_dir_all(folder)?;
    let Err(error) = run(test.args(choice).args([&flag, "--quiet", "--"])) else {
        return Ok(());
    };

    // For a test in `tests/`, Cargo builds every binary. So an unfinished one may be the cause.
    let flags = [&flag, "--tests", "--profile=test", "--keep-going"];
    let toolchain = workspace.toolchain.at_least(74, "passing over an unfinished binary")?;
    let build = Build::run(toolchain.cargo("build", &workspace.folder).args(flags), &[])?;
    ensure!(build.success().is_err_and(|it| it.is::<DoesNotCompile>()), error);
    for Target { name, src_path, kind, .. } in targets {
        let is_it = |it: &&Artifact| it.profile.test && it.target.src_path == *src_path;
        if let Some(it) = build.artifacts.iter().find(is_it).and_then(|it| it.executable.as_ref()) {
            run(Command::new(it).env("CARGO_MANIFEST_DIR", &package).current_dir(&package))?;
        } else if kind[0] == TargetKind::Test || fs::read_to_string(src_path)?.contains(TEST) {
            return Err(error);
        } else {
            print::aside(format!("warning: the tests of `{name}` do not compile, and are skipped"));
        }
    }
    Ok(())
}
