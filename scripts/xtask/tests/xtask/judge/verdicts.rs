//! Every verdict, and the report on it.

use super::{actor, on_sample, project, rerun, set, squeezed};
use crate::project::{assert_contains, stderr, stdout};
use std::process::{Command, Stdio};

#[test]
fn accepts_the_bundle_on_samples_and_generated_cases() {
    let report = stdout(&project().xtask(&["judge"]).success().stderr(""));
    let rows =
        ["samples/mine 1/1 AC", "random 2/2 AC", "full-size/long 1/1 AC", "4 of 4 cases passed"];
    assert_contains(squeezed(&report), &rows);
    assert!(report.starts_with("app (20000 ms, 400 MB)\n") && !report.contains('\x1b'));
}

#[test]
fn shows_the_smallest_failure_and_a_command_that_repeats_it() {
    let (project, program) = (project(), actor("head"));
    let report = stdout(&project.xtask(&["judge", "app", "--program", &program]).code(1));
    let failure = "WA on random/b: line 3 should be \"7\", but is the end of the output";
    assert_contains(&report, &[failure, "2 not run", "Got:\n    7\n    7\n", "stderr:\n    oops"]);
    assert_contains(rerun(&project, &report), &["WA on random-b: line 3"]);
    assert_eq!(project.read("target/judge/app/random-b.in"), "7\n7\n7\n");

    let all = project.xtask(&["judge", "app", "--program", &program, "--keep-going"]).code(1);
    assert_contains(squeezed(&stdout(&all)), &[failure, "random 0/2 WA", "1 of 4 cases passed\n"]);
}

#[test]
fn gives_every_verdict() {
    let project = project();
    for (role, verdict) in [
        ("say '1 3'", "WA on mine: line 1 should be \"1 2\", but is \"1 3\""),
        ("flood", "WA on mine: it printed more than 64 MB on stdout"),
        ("flood-stderr", "WA on mine: it printed more than 64 MB on stderr"),
        ("exit 3", "RE on mine: it ended with exit"),
        ("start 200 sleep", "RE on mine: it ran more than 128 processes"),
        ("hold 450", "MLE on mine: it took more than 400 MB"),
        ("start 2 hold 250", "MLE on mine"),
    ] {
        assert_contains(on_sample(&project, &["--program", &actor(role)], 1), &[verdict]);
    }
    let late = on_sample(&project, &["--program", &actor("sleep"), "--time-limit", "100"], 1);
    assert_contains(late, &["TLE on mine"]);
    let large = on_sample(&project, &["--program", &actor("hold 60"), "--memory-limit", "50"], 1);
    assert_contains(large, &["(20000 ms, 50 MB)", "MLE on mine", "--memory-limit 50"]);

    project.write("crates/app/src/main.rs", "fn main() { missing(); }");
    assert_contains(
        on_sample(&project, &[], 1),
        &["app: CE", "cannot find function `missing`", "main.rs:1:13"],
    );
}

#[test]
fn memory_is_the_programs_own() {
    let report = on_sample(&project(), &["--program", &actor("echo")], 0);
    let row = report.lines().find(|line| line.contains("AC")).unwrap();
    let megabytes: f64 = row.rsplit(' ').nth(1).unwrap().parse().unwrap();
    assert!((0.1..5.0).contains(&megabytes), "{row}");
}

#[test]
fn a_panic_is_shown_in_the_users_own_file() {
    let project = project();
    project.write("crates/app/src/main.rs", "fn unused() {}\nmod dp;\nfn main() { dp::f(1); }");
    project
        .write("crates/app/src/dp.rs", "// é\n\npub fn f(n: usize) {\n    /* é */ vec![0][n];\n}");
    assert_contains(on_sample(&project, &[], 1), &["RE on mine", "dp.rs:4:20:\n", "out of bounds"]);
}

#[test]
fn a_difference_far_in_is_shown_where_it_is() {
    let project = project();
    let text = format!("{}{}right{}\n", "line\n".repeat(50), "1 ".repeat(500), " 2".repeat(500));
    ["in", "out"]
        .iter()
        .for_each(|extension| project.write(&format!("samples/app/mine.{extension}"), &text));
    let report = on_sample(&project, &["--program", &actor("replace right wrong")], 1);
    let (expected, got) = report.split_once("Expected:").unwrap().1.split_once("Got:").unwrap();
    assert_contains(expected, &["after 44 lines", "\n ...1 1 ", "1 right 2"]);
    assert_contains(got, &["after 44 lines", "1 wrong 2"]);
}

#[test]
fn a_tolerance_accepts_what_is_near() {
    let project = project();
    set(&project, "tolerance = 1e-9");
    on_sample(&project, &["--program", &actor("say '1.0000000001  2e0'")], 0);
    for wrong in ["1.00000001", "NaN"] {
        let report = on_sample(&project, &["--program", &actor(&format!("say '{wrong} 2'"))], 1);
        assert_contains(
            report,
            &[&format!("token 1 should be \"1\" to within 1e-9, but is \"{wrong}\"")],
        );
    }
}

#[test]
fn the_command_line_can_choose_how_to_compare() {
    let project = project();
    set(&project, &format!("checker = {:?}", actor("exit 1")));
    project.write("samples/app/mine.out", "Yes 1");
    let checker = format!("--checker={}", actor("exit 0"));
    for (flag, right) in
        [("--tolerance=1e-3", "Yes 1.0001"), ("--ignore-case", "YES 1"), (&checker, "any")]
    {
        on_sample(&project, &[flag, "--program", &actor(&format!("say '{right}'"))], 0);
    }
    let flags =
        ["judge", "app", "--tolerance=1e-3", "--ignore-case", "--program", &actor("say 'YES 2.0'")];
    let report = stdout(&project.xtask(&flags).code(1));
    assert_contains(rerun(&project, &report), &["token 2 should be \"1\" to within 1e-3"]);
    assert_contains(stderr(&project.xtask(&["judge", "--tolerance", "-1"]).code(2)), &["negative"]);
}

#[test]
fn a_checker_accepts_rejects_or_fails() {
    let project = project();
    set(&project, &format!("checker = {:?}", actor("check")));
    on_sample(&project, &["--program", &actor("say '2 1'")], 0);
    // It exits with the number of words.
    for wrong in ["say 1", "say '1 1'"] {
        let report = on_sample(&project, &["--program", &actor(wrong)], 1);
        assert_contains(report, &["WA on mine: the checker says: not a permutation\n\nInput"]);
    }
    let run =
        project.xtask(&["judge", "app", "--program", &actor("say '1 2 3'")]).code(1).stdout("");
    assert_contains(stderr(&run), &["the checker failed on samples/mine", "not a permutation"]);
}

#[test]
fn a_checker_decides_on_generated_cases_that_have_no_answer() {
    let project = project();
    std::fs::remove_dir_all(project.path("samples/app")).unwrap();
    set(&project, &format!("checker = {:?}", actor("check")));
    let stress = |role: &str| {
        let flags = ["--samples=samples", "--generator", &actor("generate"), "--seeds=2"];
        project.xtask(&[&["judge", "app", "--program", &actor(role)], &flags[..]].concat())
    };
    assert_contains(stdout(&stress("say ''").success()), &["2 of 2 cases passed"]);
    let report = stdout(&stress("echo").code(1));
    assert!(report.contains("not a permutation") && !report.contains("may be broken"), "{report}");
}

#[test]
#[cfg(unix)]
fn a_checker_whose_script_is_missing_is_an_error() {
    for checker in ["python3 check.py", "sh ./tools/check.sh"] {
        let project = project();
        set(&project, &format!("checker = {checker:?}"));
        let run =
            project.xtask(&["judge", "app", "--samples=samples", "--program", &actor("echo")]);
        assert_contains(stderr(&run.code(1).stdout("")), &["the checker"]);
    }
}

#[test]
fn a_setting_that_is_probably_a_mistake_is_pointed_out() {
    let (broken, loose) = (project(), project());
    set(&broken, &format!("checker = {:?}", actor("exit 2")));
    assert_contains(on_sample(&broken, &["--program", &actor("echo")], 1), &["may be broken"]);
    set(&loose, "tolerance = 1e9");
    let run =
        loose.xtask(&["judge", "--samples", "samples", "--program", &actor("echo")]).success();
    assert_contains(stderr(&run), &["warning: `tolerance = 1000000000`"]);
}

#[test]
fn races_two_programs_in_a_shuffled_order() {
    let project = project();
    let race = |rival: &str| {
        let (ours, rival) = (actor("log a"), actor(rival));
        project.xtask(&["judge", "app", "--program", &ours, "--against", &rival, "--runs", "40"])
    };
    let report = stdout(&race("log b").success());
    assert_contains(report, &["medians of 40 runs", "full-size/long", "slowest against slowest"]);
    let log = project.read("log");
    let rounds = std::collections::BTreeSet::from_iter(log.as_bytes().chunks(2));
    assert_eq!((log.len(), Vec::from_iter(rounds)), (80, vec![&b"ab"[..], b"ba"]));
    assert_contains(stdout(&race("say no").code(1)), &["the rival gets WA on full-size/long"]);
}

#[test]
fn a_closed_pipe_ends_it_quietly_with_the_true_exit_code() {
    let project = project();
    for (role, exit_code) in [("echo", 0), ("head", 1)] {
        let mut judge = Command::new(env!("CARGO_BIN_EXE_xtask"));
        judge.args(["judge", "app", "--program", &actor(role)]).current_dir(project.path(""));
        let mut judge = judge.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        drop(judge.stdout.take());
        assert_cmd::assert::Assert::new(judge.wait_with_output().unwrap())
            .code(exit_code)
            .stderr("");
    }
}
