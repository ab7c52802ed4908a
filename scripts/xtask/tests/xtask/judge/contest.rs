//! A contest as people keep it: one package, many binaries, and some of them unfinished.

use super::{actor, squeezed};
use crate::project::{assert_contains, stderr, stdout, Libraries, Project};
use assert_cmd::assert::Assert;

const CONTEST: &str = r#"
--- abc001/Cargo.toml
kit.path = "../kit"
[[bin]]
name = "abc001-a"
path = "src/bin/a.rs"
[package.metadata.judge]
time-limit-ms = 20000
--- abc001/src/bin/a.rs
fn main() {
    let n: u8 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();
    println!("{}", n * 2);
}
--- abc001/src/bin/b.rs
fn main() { unfinished }
#[test] #[ignore] fn export_cases() {}
--- abc001/src/bin/gen.rs
fn main() { println!("{}", kit::seed().checked_add(125).unwrap()); }
--- abc001/src/lib.rs
--- kit/src/lib.rs
pub fn seed() -> u8 { std::env::args().nth(1).unwrap().parse().unwrap() }"#;

fn contest() -> Project {
    let project = Project::new(CONTEST, Libraries::Own);
    project.write("samples/abc001/a/1.in", "4\n");
    project.write("samples/abc001/a/1.out", "8\n");
    project
}

fn in_package(project: &Project, arguments: &[&str]) -> Assert {
    let mut command = project.command(env!("CARGO_BIN_EXE_xtask"));
    command.current_dir(project.path("crates/abc001")).args(arguments).assert()
}

#[test]
fn an_unfinished_neighbour_stops_nothing() {
    let project = contest();
    assert_contains(stdout(&project.xtask(&["judge", "a"]).success()), &["1 of 1 cases passed"]);
    project.write("crates/abc001/src/bin/a.rs", "broken");
    project.write("other.rs", "fn main() { print!(\"8\") }");
    project.xtask(&["judge", "a", "--source", "other.rs"]).success();
    // This comes before the compiler's errors.
    project.write("crates/abc001/src/bin/gen.rs", "broken");
    assert_contains(
        stderr(&project.xtask(&["judge", "gen"]).code(1).stdout("")),
        &["`gen` has no cases"],
    );
}

#[test]
fn a_package_is_judged_from_its_folder_without_its_helpers() {
    let project = contest();
    project.write("crates/abc001/src/bin/b.rs", "broken");
    for arguments in [&["judge", "--quick"][..], &["judge", ".", "--quick"]] {
        let run = in_package(&project, arguments).success();
        assert_contains(stdout(&run), &["abc001-a (", "this is not the submission", "1 of 1"]);
        assert_contains(stderr(&run), &["`b` is skipped", "`gen` is skipped"]);
    }
    assert_contains(stderr(&in_package(&project, &["bundle"]).code(1)), &["abc001-a, b, gen"]);
    project.write("crates/abc001/src/main.rs", "fn main() {}");
    assert_contains(stdout(&in_package(&project, &["bundle"]).success()), &["Crate:   abc001\n"]);
}

#[test]
fn the_quick_build_shows_an_overflow_that_a_generator_finds() {
    let project = contest();
    project.write("slow.rs", "fn main() { let mut n = String::new(); std::io::stdin().read_line(&mut n).unwrap(); print!(\"{}\", 2 * n.trim().parse::<u32>().unwrap()) }");
    let helpers = ["--generator", "crates/abc001/src/bin/gen.rs", "--reference", "slow.rs"];
    // From seed 131 the generator itself overflows, so this also shows that it stops early.
    let run = project.xtask(&[&["judge", "a", "--quick"], &helpers[..]].concat()).code(1);
    let words = ["stress 2/300 RE", "RE on stress/seed-3", "a.rs:3:", "overflow", "--quick --case"];
    assert_contains(squeezed(&stdout(&run)), &words);

    project.write("crates/abc001/src/bin/a.rs", "fn main() { missing() }");
    assert_contains(
        stdout(&project.xtask(&["judge", "a", "--quick"]).code(1)),
        &["CE", "a.rs:1:13"],
    );
}

#[test]
fn the_samples_are_judged_before_anything_is_generated() {
    let (project, failing) = (contest(), actor("exit 4"));
    let helpers = ["--generator", &failing, "--reference", &failing];
    let run = project.xtask(&[&["judge", "a", "--program", &actor("echo")], &helpers[..]].concat());
    assert_contains(stdout(&run.code(1).stderr("")), &["WA on samples/1", "300 not run"]);
}

#[test]
fn samples_can_lie_elsewhere() {
    let (project, echo) = (contest(), actor("echo"));
    project.write("test/sample-1.in", "x");
    project.write("test/sample-1.out", "x");
    let judge =
        |flags: &[&str]| project.xtask(&[&["judge", "a", "--program", &echo], flags].concat());
    assert_contains(stdout(&judge(&["--samples", "test"]).success()), &["sample-1", "1 of 1"]);
    assert_contains(stderr(&judge(&["--samples", "tests"]).code(1)), &["there is no folder tests"]);
    #[cfg(unix)]
    {
        for (target, link) in [("test", "linked"), ("absent", "dangling"), ("absent", ".#1.in")] {
            let link = project.path("samples/abc001/a").join(link);
            std::os::unix::fs::symlink(project.path(target), link).unwrap();
        }
        let run = judge(&["--keep-going"]).code(1);
        assert_contains(stdout(&run), &["samples/linked/sample-1", "1 of 2"]);
        assert_contains(stderr(&run), &["dangling cannot be followed"]);
        assert_eq!(stderr(&run).lines().count(), 1);
    }
}

#[test]
fn each_binary_can_have_its_own_table() {
    let project = contest();
    let tables =
        "tolerance = 1e-6\nbin.a = { time-limit-ms = 19000 }\nbin.c = { ignore-case = true }\n\
                  bin.b = { checker = 'false' }\nbin.gen = { ignore-case = true }";
    project.write("crates/abc001/Cargo.toml", &(project.read("crates/abc001/Cargo.toml") + tables));
    project.write("x.in", "");
    project.write("x.out", "Yes 739509517 2");
    for (name, output, exit_code, words) in [
        ("a", "Yes 739509517 2.0000001", 0, "(19000 ms"),
        ("a", "Yes 739509617 2", 1, "WA on x: token 2"),
        ("a", "YES 739509517 2", 1, "WA on x: token 1"),
        ("gen", "YES 739509517 2", 0, "(20000 ms"),
    ] {
        let program = actor(&format!("say '{output}'"));
        let run = project.xtask(&["judge", name, "--case", "x.in", "--program", &program]);
        assert_eq!(
            stderr(&run),
            "warning: [package.metadata.judge.bin.c] names no binary of `abc001`\n"
        );
        assert_contains(stdout(&run.code(exit_code)), &[words]);
    }
    #[cfg(unix)]
    assert_contains(
        stdout(&project.xtask(&["judge", "b", "--case", "x.in", "--program", "true"]).code(1)),
        &["the checker says"],
    );
}

/// Exports one case, to which the answer is not what `a` prints.
const CASES_MACRO: &str = r#"#[macro_export] macro_rules! cases { () => {
    #[test] #[ignore] fn export_cases() {
        let folder = std::path::PathBuf::from(std::env::var_os("JUDGE_CASES").unwrap());
        assert!(std::path::Path::new("src/bin/a.rs").exists());
        std::fs::write(folder.join("made.in"), "128").unwrap();
        std::fs::write(folder.join("made.out"), "0").unwrap();
    }
} }"#;

#[test]
#[ignore = "slow"]
fn cases_that_a_macro_exports_are_found_beside_an_unfinished_binary() {
    for (library, user, call) in [
        ("kit", "tests/c.rs", "kit::cases!();"),
        ("abc001", "tests/c.rs", "mod inner { abc001::cases!(); }"),
        ("kit", "src/lib.rs", "kit::cases!();"),
    ] {
        let project = contest();
        project.write(&format!("crates/{library}/src/lib.rs"), CASES_MACRO);
        project.write(&format!("crates/abc001/{user}"), call);
        let run = project.xtask(&["judge", "a", "--program", &actor("say 8")]).code(1);
        assert_contains(stdout(&run), &["WA on made"]);
    }
}

#[test]
fn the_quick_build_is_not_replaced_by_the_build_for_the_tests() {
    let project = contest();
    project.write(
        "Cargo.toml",
        &(project.read("Cargo.toml") + "[profile.test]\noverflow-checks = false"),
    );
    project.write("crates/kit/src/lib.rs", &format!("{CASES_MACRO}\npub fn seed() -> u8 {{ 0 }}"));
    project.write("crates/abc001/src/bin/b.rs", "fn main() {}");
    project.write("crates/abc001/tests/c.rs", "kit::cases!();");
    let run = project.xtask(&["judge", "a", "--quick"]).code(1);
    assert_contains(stdout(&run), &["RE on made", "overflow"]);
}

#[test]
fn the_main_binary_does_not_get_the_samples_of_the_others() {
    let project = contest();
    project.write("crates/abc001/src/main.rs", "fn main() {}");
    ["in", "out"].iter().for_each(|end| project.write(&format!("samples/abc001/1.{end}"), "x"));
    project.write("crates/abc001/src/bin/b.rs", "fn main() {}");
    let run = project.xtask(&["judge", "abc001", "--program", &actor("echo")]).success();
    assert_contains(stdout(&run), &["1 of 1 cases passed"]);
}

#[test]
fn a_closed_pipe_does_not_hide_a_later_failure() {
    let project = contest();
    project.write("crates/abc001/src/bin/b.rs", "fn main() {}");
    ["in", "out"].iter().for_each(|end| project.write(&format!("samples/abc001/b/1.{end}"), "x"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut judge = std::process::Command::new(env!("CARGO_BIN_EXE_xtask"));
    judge.args(["judge", "a", "b", "--quick"]).current_dir(project.path("")).stdout(writer);
    Assert::new(judge.env_remove("CARGO_TARGET_DIR").output().unwrap()).code(1).stderr("");
}

#[test]
fn many_problems_end_with_their_count_and_a_folder_means_its_own() {
    let project = contest();
    project.write("crates/abc001/src/bin/b.rs", "fn main() {}");
    project.write("crates/other/src/main.rs", "fn main() {}");
    project.write(
        "crates/other/Cargo.toml",
        "package = { name = 'other', edition = '2021', metadata.judge = {} }",
    );
    for folder in ["abc001/b", "other"] {
        ["in", "out"]
            .iter()
            .for_each(|end| project.write(&format!("samples/{folder}/1.{end}"), "x"));
    }
    let last_line = |run: Assert| stdout(&run.code(1)).lines().last().unwrap().to_owned();
    let flags = ["judge", "--quick", "--keep-going"];
    assert_eq!(last_line(project.xtask(&flags)), "1 of 3 problems passed; 2 failed: b, other");
    assert_eq!(
        last_line(project.xtask(&flags[..2])),
        "1 of 3 problems passed; 1 failed: b; 1 not judged"
    );
    assert_eq!(last_line(in_package(&project, &flags)), "1 of 2 problems passed; 1 failed: b");
}
