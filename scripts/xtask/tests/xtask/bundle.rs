//! Each case's bundle must print what `cargo run --release` prints.
//!
//! A line `=== NAME` starts a case. Before its first file, it may name its `judge:`, say what the
//! bundle `has:` and `lacks:` (`own has:` only while its libraries are in the workspace, `x86 has:`
//! only there), or give words that it is `refused:` with.

use crate::project::{assert_contains, stderr, stdout, Libraries, Project};

fn check(case: &str, libraries: Libraries) {
    let header = case.split("\n--- ").next().unwrap();
    let values =
        |key: &str| Vec::from_iter(header.lines().filter_map(|line| line.strip_prefix(key)));
    let project = Project::new(case, libraries);
    let judge = values("judge: ").pop().unwrap_or("baekjoon");
    let run = project.xtask(&["bundle", "app", "--judge", judge]);
    if !values("refused: ").is_empty() {
        return assert_contains(stderr(&run.code(1)), &values("refused: "));
    }
    let bundle = stdout(&run.success().stderr(""));
    let cargo =
        project.command("cargo").args(["run", "--quiet", "--release", "--package=app"]).assert();
    project.command(project.compile(&bundle)).assert().success().stdout(stdout(&cargo.success()));

    assert!(!bundle.contains(project.path("").to_str().unwrap()) && !bundle.contains(".cargo"));
    assert_contains(&bundle, &values("has: "));
    if cfg!(target_arch = "x86_64") {
        assert_contains(&bundle, &values("x86 has: "));
    }
    if libraries == Libraries::Own {
        assert_contains(&bundle, &values("own has: "));
    }
    for text in values("lacks: ") {
        assert!(!bundle.contains(text), "{text:?} is in:\n{bundle}");
    }
}

fn check_all(cases: &str) {
    // Git may have checked them out with CRLF.
    let cases = cases.replace('\r', "");
    let mut failed = Vec::new();
    for case in cases.split("\n=== ").skip(1) {
        let has_libraries = case.contains("path = \"../");
        for libraries in
            [Libraries::Own].into_iter().chain(has_libraries.then_some(Libraries::ThirdParty))
        {
            if std::panic::catch_unwind(|| check(case, libraries)).is_err() {
                failed.push((case.lines().next().unwrap(), libraries));
            }
        }
    }
    assert_eq!(failed, []);
}

macro_rules! fixtures {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            check_all(include_str!(concat!("../fixtures/", stringify!($name), ".txt")));
        }
    )*};
}

fixtures!(editions, macros, names, pruning, registry, text);

#[test]
fn no_prune_keeps_what_is_unused() {
    let project =
        Project::with_library("pub fn run() { print!(\"ran\") }\npub struct Idle;", Libraries::Own);
    let bundle = stdout(&project.xtask(&["bundle", "app", "--no-prune"]).success().stderr(""));
    assert_contains(&bundle, &["pub struct Idle;"]);
    project.command(project.compile(&bundle)).assert().stdout("ran");
}

#[test]
fn a_crate_that_acts_without_being_named_stays() {
    let case = "
--- app/Cargo.toml
hook = { path = \"../hook\" }
--- app/src/main.rs
use hook as _;
extern \"C\" { fn hooked() -> u8; }
fn main() { println!(\"{}\", unsafe { hooked() }); }
--- hook/src/lib.rs
#[no_mangle] pub extern \"C\" fn hooked() -> u8 { 7 }";
    check(case, Libraries::ThirdParty);
}

#[test]
fn comments_go_only_when_the_bundle_would_not_fit() {
    let library = format!("// {}\npub fn run() {{\n    /// Long.\n    const TEXT: &str = \"a\n    // b\";\n\n    print!(\"{{TEXT}}\")\n}}", "x".repeat(70_000));
    let project = Project::with_library(&library, Libraries::Own);
    assert_contains(stdout(&project.xtask(&["bundle", "app"]).success().stderr("")), &[&library]);

    let run = project.xtask(&["bundle", "app", "--judge", "codeforces"]).success();
    assert_contains(
        stderr(&run),
        &["comments and indentation are left out", "codeforces allows 64000"],
    );
    assert_contains(stdout(&run), &["// Crate:   app\n", "\npub fn run() {\nconst TEXT"]);
    project.command(project.compile(&stdout(&run))).assert().stdout("a\n    // b");
}

#[test]
fn notices_follow_the_licence_expression() {
    let terms = |name: &str| spdx::license_id(name).unwrap().text();
    let mit = terms("MIT").replace("<year> <copyright holders>", "2020 The Culprit Project");
    let notice = |expression: &str, files: &[(&str, &str)]| {
        let project = Project::with_library("pub fn run() {}", Libraries::ThirdParty);
        let manifest = project.read("vendor/culprit/Cargo.toml");
        let manifest = manifest.replace("[dependencies]", &format!("{expression}\n[dependencies]"));
        project.write("vendor/culprit/Cargo.toml", &manifest);
        files
            .iter()
            .for_each(|(name, text)| project.write(&format!("vendor/culprit/{name}"), text));
        stdout(&project.xtask(&["bundle", "app"]).success())
    };
    let (granted, apache) = ("Permission is hereby granted", "TERMS AND CONDITIONS FOR USE");
    let files = [
        ("LICENSE", "MIT or Apache"),
        ("LICENSE-1", terms("Apache-2.0")),
        ("LICENSE-2", &mit),
        ("NOTICE", "With thanks."),
    ];

    let either = notice("license = 'MIT/Apache-2.0'", &files);
    assert_contains(
        &either,
        &["// Copyright (c) 2020 The Culprit Project\n", granted, "// With thanks.\n"],
    );
    assert!(!either.contains(apache));
    assert_contains(notice("license = '(MIT OR Zlib) AND Apache-2.0'", &files), &[granted, apache]);
    assert_contains(notice("license = 'MIT'", &[]), &["the authors of culprit", granted]);
    assert_contains(
        notice("license-file = 'TERMS'", &[("TERMS", "Be kind.")]),
        &["see the terms below\n// Be kind."],
    );
    assert_contains(notice("", &[]), &["// culprit 1.0.0, licence: none stated\n"]);
}
