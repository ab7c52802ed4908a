//! Where cases come from: samples as people save them, and a generator.

use super::{actor, project, rerun, squeezed};
use crate::project::{assert_contains, stderr, stdout};
use std::fs;

#[test]
fn samples_are_taken_as_people_save_them() {
    let project = project();
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        Vec::from_iter("\u{feff}소수 5\r\n".encode_utf16().flat_map(order))
    };
    let (plain, marked) = ("소수 5\n".as_bytes().to_vec(), "\u{feff}소수 5\n".as_bytes().to_vec());
    for (name, bytes) in [
        ("marked.in", marked.clone()),
        ("marked.ans", plain.clone()),
        ("little.in", utf16(u16::to_le_bytes)),
        ("little.out", marked),
        ("big.in", plain.clone()),
        ("big.out", utf16(u16::to_be_bytes)),
        ("raw.in", b"\xbd\xc5".to_vec()),
        ("raw.out", b"\xbd\xc5".to_vec()),
    ] {
        fs::write(project.path("samples/app").join(name), bytes).unwrap();
    }
    let halves = ["2.out", "3.in.txt", "4.IN", "input5.txt", "06"];
    for name in halves.iter().chain(&["._mine.in", ".hidden/x.in", "README.md", "notes.txt"]) {
        project.write(&format!("samples/app/{name}"), "x");
    }
    let run = project.xtask(&["judge", "app", "--program", &actor("echo")]).success();
    assert_contains(stdout(&run), &["8 of 8 cases passed"]);
    assert_contains(stderr(&run), &halves);
    assert_eq!(stderr(&run).lines().count(), halves.len());
}

#[test]
#[ignore = "slow"]
fn a_generator_and_a_reference_add_cases() {
    let project = project();
    let stress = |program: &str, generator: &str, reference: &str| {
        let [program, generator, reference] = [program, generator, reference].map(actor);
        project.xtask(&[
            "judge",
            "app",
            "--program",
            &program,
            "--generator",
            &generator,
            "--reference",
            &reference,
            "--seeds=44",
        ])
    };
    let passed = squeezed(&stdout(&stress("echo", "generate", "echo").success()));
    assert_contains(passed, &["stress 44/44 AC", "48 of 48"]);

    let report = stdout(&stress("replace 958 0", "generate", "echo").code(1));
    assert_contains(&report, &["WA on stress/seed-42: line 1 should be \"958\", but is \"0\""]);
    assert_contains(rerun(&project, &report), &["WA on stress-seed-42"]);

    for file in ["samples/app/stress-1.in", "samples/app/stress-1.out"] {
        fs::remove_file(project.path(file)).unwrap();
    }
    for (run, role) in [
        (stress("echo", "exit 4", "echo"), "generator"),
        (stress("echo", "generate", "exit 4"), "reference"),
    ] {
        assert_contains(
            stderr(&run.code(1).stdout("")),
            &[&format!("the {role} failed on seed 1"), "gave up"],
        );
    }
}

#[test]
fn explains_what_it_cannot_judge() {
    let project = project();
    let fails = |program: &str, message: &str| {
        let run = project.xtask(&["judge", "app", "--program", program]).code(1);
        assert_contains(stderr(&run), &[message]);
    };
    fails("./absent", "cannot start \"./absent\"");
    fs::remove_file(project.path("samples/app/mine.out")).unwrap();
    fails(&actor("echo"), "mine.in has no answer");
    fs::remove_file(project.path("samples/app/mine.in")).unwrap();
    project.write("crates/app/src/main.rs", "fn main() {}");
    fails(&actor("echo"), "`app` has no cases");
}

#[test]
fn a_generator_alone_looks_for_crashes_and_one_that_repeats_itself_is_pointed_out() {
    let project = project();
    project.write("found/.keep", "");
    let stress = |program: &str, generator: &str| {
        let [program, generator] = [program, generator].map(actor);
        let flags =
            ["--program", &program, "--generator", &generator, "--seeds=8", "--samples=found"];
        project.xtask(&[&["judge", "app"], &flags[..]].concat())
    };
    let report = squeezed(&stdout(&stress("echo", "generate").success().stderr("")));
    assert_contains(&report, &["stress 8/8 ran", "0 of 8 cases passed; 8 kept the limits"]);
    assert!(!report.contains("AC"));
    assert_contains(stdout(&stress("exit 3", "generate").code(1)), &["RE on stress/seed-"]);
    assert!(
        !project.path("found/stress-1.out").exists() && project.path("found/stress-1.in").exists()
    );
    assert_contains(
        stderr(&stress("echo", "same").success()),
        &["only 1 of the 8 generated inputs"],
    );
}

#[test]
fn a_case_with_no_answer_shows_the_output_and_is_not_accepted() {
    let project = project();
    project.write("big.in", "1 2\n");
    let judge =
        |flags: &[&str]| project.xtask(&[&["judge", "app", "--case", "big.in"], flags].concat());
    let report = stdout(&judge(&["-o", "Main.rs"]).code(1));
    assert_contains(
        &report,
        &[" ran ", " ms ", " MB\n", "Output:\n    1 2\n", "Main.rs is not written"],
    );
    assert!(!report.contains("AC") && !project.path("Main.rs").exists());
    let late = judge(&["--program", &actor("sleep"), "--time-limit=50"]).code(1);
    assert_contains(stdout(&late), &["TLE on big"]);
}

#[test]
fn cases_of_one_size_run_in_their_natural_order() {
    let project = project();
    for (name, text) in [(1, "d"), (2, "c"), (10, "b"), (11, "a")] {
        ["in", "out"].iter().for_each(|end| project.write(&format!("same/{name}.{end}"), text));
    }
    let run =
        project.xtask(&["judge", "app", "--samples=same", "--program", &actor("replace a z")]);
    let report = stdout(&run.code(1));
    let rows = report.lines().filter_map(|line| line.strip_prefix("  samples/")?.split(' ').next());
    assert_eq!(Vec::from_iter(rows), ["1", "2", "10", "11"]);
}

#[test]
fn a_case_can_be_pasted() {
    let project = project();
    let mut judge = project.command(env!("CARGO_BIN_EXE_xtask"));
    judge.args(["judge", "app", "--case", "-", "--program", &actor("echo")]);
    let report = stdout(&judge.write_stdin("\u{feff}3 4\n").assert().success());
    assert_contains(squeezed(&report), &["stdin 1/1 ran", "Output:\n 3 4\n"]);
}
