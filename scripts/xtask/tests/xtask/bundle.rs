//! Each case's bundle must print what `cargo run --release` prints.
//!
//! A line `=== NAME` starts a case. These lines may follow, before its first file:
//!
//! - `judge:` names the judge, and `setting:` adds a line to `[workspace.metadata]`.
//! - `the judge has:` gives a dependency. The bundle is then built by Cargo, as at AtCoder.
//! - `has:` and `lacks:` give words of the bundle. `own has:` counts only while the libraries are
//!   in the workspace, and `x86 has:` only on that processor.
//! - `says:` gives words of a note or a warning, and `refused:` words of an error.
//! - `only:` is `downloaded` if the libraries must not be in the workspace, or `bundled` if the
//!   bundle may behave differently.

use crate::project::{assert_contains, stderr, stdout, Libraries, Project};

fn check(case: &str, libraries: Libraries) {
    let header = case.split("\n--- ").next().unwrap();
    let values =
        |key: &str| Vec::from_iter(header.lines().filter_map(|line| line.strip_prefix(key)));
    let project = Project::new(case, libraries);
    project.write("Cargo.toml", &(project.read("Cargo.toml") + &values("setting: ").join("\n")));
    let judge = values("judge: ").pop().unwrap_or("baekjoon");
    let run = project.xtask(&["bundle", "app", "--judge", judge]);
    if !values("refused: ").is_empty() {
        return assert_contains(stderr(&run.code(1)), &values("refused: "));
    }
    let (messages, bundle) = (stderr(&run), stdout(&run.success()));
    assert_contains(&messages, &values("says: "));
    let is_quiet = messages.lines().all(|line| line.starts_with("note: choose Rust edition 2024"));
    assert!(is_quiet || !values("says: ").is_empty(), "{messages}");
    if values("only: ") == ["bundled"] {
        return;
    }
    let cargo =
        project.command("cargo").args(["run", "--quiet", "--release", "--package=app"]).assert();
    let program = match &values("the judge has: ")[..] {
        [] => project.compile(&bundle),
        dependencies => project.build_as_atcoder(&bundle, dependencies),
    };
    project.command(program).assert().success().stdout(stdout(&cargo.success()));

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
    // `CASE=name cargo test` runs only the cases whose names start so.
    let wanted = std::env::var("CASE").unwrap_or_default();
    for case in cases.split("\n=== ").skip(1).filter(|case| case.starts_with(&wanted)) {
        let has_libraries = case.contains("path = \"../");
        let own = (!case.contains("\nonly: downloaded")).then_some(Libraries::Own);
        for libraries in own.into_iter().chain(has_libraries.then_some(Libraries::ThirdParty)) {
            if std::panic::catch_unwind(|| check(case, libraries)).is_err() {
                failed.push((case.lines().next().unwrap(), libraries));
            }
        }
    }
    assert_eq!(failed, []);
}

macro_rules! fixtures {
    ($($(#[$attribute:meta])? $name:ident),*) => {$(
        #[test]
        $(#[$attribute])?
        fn $name() {
            check_all(include_str!(concat!("../fixtures/", stringify!($name), ".txt")));
        }
    )*};
}

fixtures!(dependencies, editions, macros, names, pruning, text);
fixtures!(
    #[ignore = "downloads large crates"]
    registry,
    #[ignore = "downloads large crates"]
    atcoder
);

#[test]
fn a_long_table_and_a_deep_graph_of_crates_are_bundled() {
    let table = (0..16_000).map(|n| format!("M({n}),")).collect::<String>();
    let mut case = format!(
        "\n--- app/Cargo.toml\na0 = {{ path = \"../a0\" }}\n--- app/src/main.rs\nstruct M(u32);\n\
         static T: [M; 16000] = [{table}];\nfn main() {{ println!(\"{{}}\", T[a0::f()].0); }}"
    );
    // There are 2^30 ways from the top to the bottom.
    for (side, depth) in (0..30).flat_map(|depth| [('a', depth), ('b', depth)]) {
        let (a, b) = (format!("a{}", depth + 1), format!("b{}", depth + 1));
        case += &format!(
            "\n--- {side}{depth}/Cargo.toml\n{a}.path = '../{a}'\n{b}.path = '../{b}'\n\
             --- {side}{depth}/src/lib.rs\nuse {b} as _;\npub use {a}::f;"
        );
    }
    case += "\n--- a30/src/lib.rs\npub fn f() -> usize { 77 }\n--- b30/src/lib.rs\n";
    let project = Project::new(&case, Libraries::Own);
    let bundle = stdout(&project.xtask(&["bundle", "app"]).success().stderr(""));
    project.command(project.compile(&bundle)).assert().stdout("77\n");
}

#[cfg(unix)]
#[test]
fn nothing_is_pruned_on_messages_that_cannot_be_read() {
    use std::os::unix::fs::PermissionsExt;

    let files = "\n--- app/src/main.rs\nconst LIMIT: u32 = 7;\n\
                 fn main() { print!(\"{}\", match 3 { LIMIT => 1, _ => 0 }); }";
    let project = Project::new(files, Libraries::Own);
    let garble = r#"sed '/@node/s/"level"/"lever"/'"#;
    project
        .write("garbler", &format!("#!/bin/sh\n{{ rustc \"$@\" 2>&1 >&3 | {garble} >&2; }} 3>&1"));
    std::fs::set_permissions(project.path("garbler"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = project.command(env!("CARGO_BIN_EXE_xtask"));
    let run = command.env("RUSTC", project.path("garbler")).args(["bundle", "app"]).assert();
    assert_contains(stderr(&run), &["pruning stopped early"]);
    assert_contains(stdout(&run.success()), &["const LIMIT"]);
}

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
fn a_library_is_compacted_only_when_nothing_else_helps() {
    let body = "n += 1 ;\n".repeat(7500);
    let library = format!("pub fn run() {{ let mut n = 0;\n{body}print!(\"{{n}}\") }}");
    let project = Project::with_library(&library, Libraries::Own);
    let run = project.xtask(&["bundle", "app", "--judge", "codeforces"]).success();
    assert_contains(stderr(&run), &["your libraries are compacted too"]);
    assert_contains(stdout(&run), &["fn main() { culprit::run(); }", "n+=1;n+=1;"]);
    project.command(project.compile(&stdout(&run))).assert().stdout("7500");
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
