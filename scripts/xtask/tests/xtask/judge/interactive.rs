//! A program that talks to an interactor.

use super::{actor, project, rerun, set, squeezed};
use crate::project::{assert_contains, stderr, stdout, Project};
use assert_cmd::assert::Assert;

/// A problem with `count` cases that have no answer.
fn game(count: usize) -> Project {
    let project = project();
    (1..=count).for_each(|number| project.write(&format!("secrets/{number}.in"), "5\n"));
    project
}

fn play(project: &Project, host: &str, guest: &str, more: &[&str]) -> Assert {
    let [host, guest] = [format!("host {host}"), format!("guest {guest}")].map(|it| actor(&it));
    let flags = ["--samples=secrets", "--keep-going", "--interactor", &host, "--program", &guest];
    project.xtask(&[&["judge", "app"], &flags[..], more].concat())
}

#[test]
fn the_side_that_fails_first_decides_every_time() {
    let project = game(20);
    for (guest, verdict, reason) in [
        ("echo", "AC", "20 of 20"),
        ("wrong", "WA", "the interactor says: heard Some(\"no\")"),
        ("wrong-and-upset", "WA", "the interactor says: heard Some(\"no\")"),
        ("leave", "WA", "the interactor says: heard None"),
        ("echo-and-crash", "RE", "it ended with exit"),
    ] {
        let run = play(&project, "fair", guest, &[]).code(i32::from(verdict != "AC"));
        let report = squeezed(&stdout(&run));
        assert_eq!(report.matches(&format!("/1 {verdict} ")).count(), 20, "{report}");
        assert_contains(report, &[reason]);
    }
}

#[test]
#[ignore = "slow"]
fn a_crash_that_the_interactor_waits_for_is_a_runtime_error() {
    let run = play(&game(1), "fair", "crash", &["--time-limit=200"]).code(1);
    assert_contains(stdout(&run), &["RE on samples/1: it ended with exit"]);
}

#[test]
fn a_dialogue_that_stands_still_is_over_the_time_limit() {
    let run = play(&game(1), "fair", "no-flush", &["--time-limit=200"]).code(1);
    assert_contains(stdout(&run), &["TLE on", "spoken or worked for 2.2 s", "flush it?"]);
}

#[test]
#[ignore = "slow"]
fn a_busy_loop_and_a_flood_get_no_hint_about_flushing() {
    for (host, guest, reason) in
        [("fair", "spin", "more than 200 ms"), ("answer-all", "flood", "does not read")]
    {
        let report = stdout(&play(&game(1), host, guest, &["--time-limit=200"]).code(1));
        assert_contains(&report, &["TLE on", reason]);
        assert!(!report.contains("flush"), "{report}");
    }
}

#[test]
fn only_the_programs_processor_time_counts() {
    play(&game(1), "think", "echo-late", &["--time-limit=200"]).success();
    play(&game(1), "fair", "slow", &["--time-limit=200"]).success();
}

#[test]
#[cfg(unix)]
fn an_interactor_can_close_its_output_and_go_on_reading() {
    let interactor = "--interactor=echo 5; exec >&-; read count; test $count = 1 #";
    assert_contains(super::on_sample(&project(), &[interactor, "--program=wc -l"], 0), &["1/1 AC"]);
}

#[test]
fn the_first_failure_is_reported_and_saved_if_the_interactor_breaks_later() {
    let project = game(0);
    project.write("secrets/.keep", "");
    let run = play(&project, "break-at-997", "wrong-at-998", &["--generator", &actor("generate")]);
    assert_contains(stderr(&run), &["the interactor failed on stress/seed-3"]);
    assert_contains(stdout(&run.code(1)), &["WA on stress/seed-2"]);
    assert_eq!(project.read("secrets/stress-1.in"), "998\n");
}

#[test]
fn an_interactor_that_breaks_or_is_missing_gives_no_verdict() {
    let project = game(1);
    let error = stderr(&play(&project, "break", "echo", &[]).code(1).stdout(""));
    assert_contains(error, &["the interactor failed on samples/1: it ended with exit"]);
    if !super::languages::is_missing("python3") {
        let flags = ["--samples=secrets", "--interactor=python3 absent.py", "--quick"];
        let run = project.xtask(&[&["judge", "app"], &flags[..]].concat()).code(1).stdout("");
        assert_contains(stderr(&run), &["the interactor needs `absent.py`"]);
    }
}

#[test]
#[ignore = "slow"]
fn an_interactor_that_hangs_gives_no_verdict() {
    let run = play(&game(1), "hang", "echo-once", &[]).code(1).stdout("");
    assert_contains(stderr(&run), &["the interactor failed", "after the program had ended"]);
}

#[test]
fn a_failure_shows_the_end_of_the_dialogue_and_saves_all_of_it() {
    let project = game(0);
    project.write("secrets/1.in", &String::from_iter((1..=40).map(|number| format!("{number}\n"))));
    let report = stdout(&play(&project, "fair", "wrong-at-30", &[]).code(1));
    let end = "    interactor: 30\n    program:    no\n    interactor: -1\n";
    assert_contains(&report, &["Dialogue:\n    after ", end]);
    assert_contains(rerun(&project, &report), &["WA on samples-1", end]);
    let saved = project.read("target/judge/app/samples-1.dialogue");
    assert!(saved.starts_with("interactor: 1\nprogram:    1\n") && saved.lines().count() > 60);
}

#[test]
fn it_works_from_the_table_with_a_checker_a_generator_and_a_bundle() {
    let project = game(1);
    set(&project, &format!("interactor = {:?}", actor("host fair")));
    let judge =
        |flags: &[&str]| project.xtask(&[&["judge", "app", "--samples=secrets"], flags].concat());
    let run = judge(&["--generator", &actor("generate"), "--seeds=5", "-oMain.rs"]).success();
    assert_contains(stdout(&run), &["6 of 6 cases passed", "Saved the submission"]);

    // The checker gets what the interactor has written.
    set(&project, &format!("checker = {:?}", actor("check")));
    project.write("secrets/1.ans", "5");
    judge(&["--source=Main.rs"]).success();
    project.write("secrets/1.ans", "6");
    assert_contains(stdout(&judge(&["--quick"]).code(1)), &["the checker says"]);
}
