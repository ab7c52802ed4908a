//! The ignored tests named `export_cases`, which generate a problem's cases.

use crate::print;
use crate::process::{stdout_of, Build};
use crate::workspace::{folder_of, is_main, package_flag, Problem, Workspace};
use anyhow::Result;
use cargo_metadata::Target;
use std::{fs, path::Path, process::Command};
use syn::{Attribute, Item};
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
        let nearest = package.targets.iter().map(nearness).max();
        found.extend(package.targets.iter().filter(|it| Some(nearness(it)) == nearest));
    }
    // Another binary is another problem, unless it only helps the package's main one.
    let is_ours =
        |it: &Target| !it.is_bin() || it == problem.binary || is_main((package, problem.binary));
    package.targets.iter().filter(|it| it.test && is_ours(it) && found.contains(it)).collect()
}

/// A macro can write the test, so that its name is nowhere in the package.
fn may_hide_a_test(items: &[Item]) -> bool {
    let is_plain = |it: &Attribute| {
        it.path().segments.iter().any(|step| PLAIN.split(' ').any(|name| step.ident == name))
    };
    items.iter().any(|item| match item {
        Item::Macro(call) => call.ident.is_none() && !call.mac.path.is_ident("thread_local"),
        Item::Fn(it) => !it.attrs.iter().all(is_plain),
        Item::Mod(it) => {
            !it.attrs.iter().all(is_plain) || it.content.iter().any(|it| may_hide_a_test(&it.1))
        }
        _ => false,
    })
}

/// Runs those tests, which write their cases to `folder`.
pub fn export(
    workspace: &Workspace,
    problem: &Problem,
    targets: &[&Target],
    folder: &Path,
) -> Result<()> {
    fs::create_dir_all(folder)?;
    let cargo = |task: &str| {
        let mut cargo = workspace.cargo(task);
        cargo.arg(package_flag(problem.package)).args(targets.iter().map(|it| {
            match it.kind[0].to_string().as_str() {
                kind @ ("bin" | "test" | "example" | "bench") => format!("--{kind}={}", it.name),
                _ => "--lib".to_owned(),
            }
        }));
        cargo
    };
    let run =
        |test: &mut Command| stdout_of(test.args(["--ignored", TEST]).env("JUDGE_CASES", folder));
    let _lock = workspace.lock()?;
    let Err(error) = run(cargo("test").args(["--quiet", "--"])) else { return Ok(()) };

    // For a test in `tests/`, Cargo builds every binary. So an unfinished one may be the cause.
    let mut build = workspace.cargo("build");
    build.args([&package_flag(problem.package), "--tests", "--profile=test", "--keep-going"]);
    let build = Build::run(&mut build, &[])?;
    if build.success().is_ok() {
        return Err(error);
    }
    fs::remove_dir_all(folder).and_then(|()| fs::create_dir(folder))?;
    for target in targets {
        let mut tests = build
            .artifacts
            .iter()
            .filter(|it| it.profile.test && it.target.src_path == target.src_path);
        if let Some(program) = tests.find_map(|it| it.executable.as_ref()) {
            let package = folder_of(&problem.package.manifest_path);
            run(Command::new(program).env("CARGO_MANIFEST_DIR", &package).current_dir(package))?;
        } else if target.is_test() || fs::read_to_string(&target.src_path)?.contains(TEST) {
            return Err(error);
        } else {
            print::aside(format!(
                "warning: the tests of `{}` do not compile, so they generate no cases",
                target.name
            ));
        }
    }
    Ok(())
}
