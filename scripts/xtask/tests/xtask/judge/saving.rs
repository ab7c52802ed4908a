//! `-o`: what is saved is what was judged, and nothing else is lost.

use super::{actor, on_sample, project};
use crate::project::{assert_contains, stderr, stdout};

const MAIN: &str = "crates/app/src/main.rs";

#[test]
fn the_submission_is_saved_only_if_it_is_accepted() {
    let project = project();
    for judge in ["baekjoon", "codeforces"] {
        on_sample(&project, &["--judge", judge, "-o", "Main.rs"], 0);
        let bundle = stdout(&project.xtask(&["bundle", "app", "--judge", judge]));
        assert_eq!(project.read("Main.rs"), bundle);
    }
    let saved = project.read("Main.rs");
    project.write(MAIN, "fn main() {}");
    assert_contains(on_sample(&project, &["-o", "Main.rs"], 1), &["WA on mine"]);
    assert_eq!(project.read("Main.rs"), saved);
}

#[test]
#[ignore = "slow"]
fn an_edit_during_the_stress_test_is_not_saved_and_success_means_that_the_file_is() {
    let project = project();
    let generator = actor(&format!("spoil {MAIN}"));
    let flags = ["--judge=codeforces", "--samples=samples/app", "--seeds=1", "-oMain.rs"];
    project.xtask(&[&["judge", "app", "--generator", &generator], &flags[..]].concat()).success();
    assert_contains(project.read(MAIN), &["spoilt"]);
    assert_contains(project.read("Main.rs"), &["std::io::copy"]);
}

#[test]
fn only_an_earlier_bundle_or_an_empty_file_is_replaced() {
    let project = project();
    project.write("crates/app/src/bin/b.rs", "fn main() {}");
    for file in ["crates/app/src/bin/b.rs", "samples/app/mine.out", MAIN] {
        let before = project.read(file);
        for task in ["judge", "bundle"] {
            let run = project.xtask(&[task, "app", "-o", file]).code(1).stdout("");
            assert_contains(stderr(&run), &["it is not an earlier bundle"]);
        }
        assert_eq!(project.read(file), before);
    }
    let earlier =
        "\u{feff}// Problem: A\r\n// Crate:   a\r\n// Compile: rustc --edition 2021 -O\r\n";
    let utf16 = Vec::from_iter(earlier.encode_utf16().flat_map(u16::to_le_bytes));
    for bytes in [&b""[..], &earlier.as_bytes()[3..], &utf16] {
        std::fs::write(project.path("Main.rs"), bytes).unwrap();
        project.xtask(&["bundle", "app", "-o", "Main.rs"]).success();
        assert_contains(project.read("Main.rs"), &["std::io::copy"]);
    }
}

#[test]
fn an_edited_bundle_is_kept_and_an_untouched_one_is_not() {
    let project = project();
    let save = || stderr(&project.xtask(&["bundle", "app", "-o", "Main.rs"]).success());
    assert_eq!(save(), "");
    let bundle = project.read("Main.rs");
    project.write("Main.rs", &bundle.replace('\n', "\r\n"));
    assert_eq!(save(), "");

    let unsealed = bundle.lines().filter(|line| !line.starts_with("// Checksum"));
    let versions = [
        bundle.replace("unwrap()", "ok()"),
        format!("// Mine.\n{bundle}"),
        unsealed.map(|line| format!("{line}\n")).collect(),
    ];
    for (number, version) in (1..).zip(&versions) {
        project.write("Main.rs", version);
        assert_contains(save(), &[&format!("kept as Main-edited-{number}.rs")]);
        assert_eq!((project.read("Main.rs"), save()), (bundle.clone(), String::new()));
    }
    assert_eq!([1, 2, 3].map(|number| project.read(&format!("Main-edited-{number}.rs"))), versions);
}

#[test]
fn every_failure_says_that_the_file_is_not_written() {
    let project = project();
    project.write(MAIN, "fn main() { missing() }");
    assert_contains(
        on_sample(&project, &["-o", "Main.rs"], 1),
        &["CE", "Main.rs is not written.\n"],
    );
    project.write("Main.rs", "");
    let old = "Main.rs is not written, so the old file is still there";
    assert_contains(on_sample(&project, &["-o", "Main.rs"], 1), &[old]);
    assert_contains(stderr(&project.xtask(&["judge", "nobody", "-o", "Main.rs"]).code(1)), &[old]);
}
