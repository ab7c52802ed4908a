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
