//! What the cases in `fixtures` cannot say about a bundle.

use crate::project::{assert_contains, stderr, stdout, Libraries, Project};

#[test]
#[ignore = "slow"]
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

#[cfg(unix)]
#[test]
fn a_typo_is_not_tried_again() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::with_library("pub fn run() {}", Libraries::Own);
    project.write("crates/app/src/main.rs", "fn main() { culprit::rum(); }");
    project.write("counter", "#!/bin/sh\necho \"$@\" >>\"$0.log\"\nexec rustc \"$@\"");
    std::fs::set_permissions(project.path("counter"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = project.command(env!("CARGO_BIN_EXE_xtask"));
    let run = command.env("RUSTC", project.path("counter")).args(["bundle", "app"]).assert();
    assert_contains(stderr(&run.code(1)), &["`rum` in crate `culprit`", "main.rs:1:22"]);
    // Each attempt starts one pruning.
    assert_eq!(project.read("counter.log").matches("--force-warn=deprecated").count(), 1);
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
fn the_layout_is_given_up_step_by_step_and_the_authors_last() {
    let library = format!(
        "/// A doc.\npub fn run() {{\n    // {}\n    const TEXT: &str = \"a\n    // b\";\n    let mut n = 0;\n{}    print!(\"{{TEXT}}{{n}}\")\n}}",
        "x".repeat(1000),
        "    n += 1 ;\n".repeat(300),
    );
    let main =
        format!("/// Mine.\nfn main() {{\n    // {}\n    culprit::run();\n}}\n", "y".repeat(1000));
    let project = Project::with_library(&library, Libraries::Own);
    project.write("crates/app/src/main.rs", &main);
    let manifest = project.read("Cargo.toml");
    let libraries = "the libraries' comments and indentation are left out";
    let steps: [(usize, &[&str], &[&str]); 4] = [
        (64_000, &[&main, "{\npub fn run() {\n    // xx"], &[]),
        (5_000, &[&main, "\nn += 1 ;\n"], &[libraries, "codeforces allows 5000"]),
        (3_500, &[&main, "n+=1;n+=1;"], &["compacted too", "codeforces forbids obfuscated code"]),
        (
            2_500,
            &["\nfn main() {\nculprit::run();\n}", "n+=1;"],
            &["your comments and indentation"],
        ),
    ];
    for (limit, parts, notes) in steps {
        project.write("Cargo.toml", &format!("{manifest}judges.codeforces.source-limit = {limit}"));
        let run = project.xtask(&["bundle", "app", "--judge", "codeforces"]).success();
        assert_contains(stdout(&run), parts);
        assert_contains(stderr(&run), notes);
        assert_eq!(stderr(&run).contains("compacted"), limit <= 3_500);
        assert!(!stdout(&run).contains("A doc") && stderr(&run).is_empty() == notes.is_empty());
        project.command(project.compile(&stdout(&run))).assert().stdout("a\n    // b300");
    }
}

#[test]
fn the_packages_own_library_is_compacted_only_when_nothing_else_helps() {
    let body = "n += 1 ;\n".repeat(300);
    let files = format!(
        "\n--- app/src/main.rs\nfn main() {{ app::run(); }}\n\
         --- app/src/lib.rs\npub fn run() {{ let mut n = 0;\n{body}print!(\"{{n}}\") }}"
    );
    let project = Project::new(&files, Libraries::Own);
    project
        .write("Cargo.toml", &(project.read("Cargo.toml") + "judges.baekjoon.source-limit = 2500"));
    let run = project.xtask(&["bundle", "app"]).success();
    assert!(stderr(&run).ends_with("your libraries are compacted too, which is hard to read\n"));
    assert_contains(stdout(&run), &["fn main() { app::run(); }", "n+=1;n+=1;"]);
    project.command(project.compile(&stdout(&run))).assert().stdout("300");
}

#[test]
#[ignore = "slow"]
fn notices_follow_the_licence_expression() {
    let mit =
        "Copyright (c) 2020 The Culprit Project\n\nPermission is hereby granted, free of charge.";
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
        ("LICENSE-1", apache),
        ("LICENSE-2", mit),
        ("NOTICE", "With thanks."),
    ];

    let either = notice("license = 'MIT/Apache-2.0'", &files);
    assert_contains(
        &either,
        &["// Copyright (c) 2020 The Culprit Project\n", granted, "// With thanks.\n"],
    );
    assert!(!either.contains(apache));
    assert_contains(notice("license = '(MIT OR Zlib) AND Apache-2.0'", &files), &[granted, apache]);
    assert_contains(
        notice("license = 'MIT'", &[("../LICENSE", mit)]),
        &["Culprit Project", granted],
    );
    assert_contains(
        notice("license-file = 'TERMS'", &[("TERMS", "Be kind.")]),
        &["see the terms below\n// Be kind."],
    );
    assert_contains(notice("", &[]), &["// culprit 1.0.0, licence: none stated\n"]);
}
