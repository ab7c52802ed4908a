//! Every verdict, from a real process.

use crate::project::{assert_contains, stdout, Libraries, Project};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, path::Path, thread};

const ECHO: &str = "
--- app/Cargo.toml
[package.metadata.judge]
time-limit-ms = 20000
memory-limit-mb = 400
--- app/src/main.rs
fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }

#[test]
#[ignore]
fn export_cases() {
    let folder = std::path::PathBuf::from(std::env::var_os(\"JUDGE_CASES\").unwrap());
    for (name, size) in [(\"random/a\", 9), (\"random/b\", 3), (\"full-size/long\", 200_000)] {
        std::fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        for extension in [\"in\", \"out\"] {
            std::fs::write(folder.join(name).with_extension(extension), \"7\\n\".repeat(size)).unwrap();
        }
    }
}";

fn project() -> Project {
    let project = Project::new(ECHO, Libraries::Own);
    project.write("samples/app/mine.in", "1 2\n");
    project.write("samples/app/mine.out", "1 2  \r\n\r\n");
    project
}

/// The report on the one sample, with its columns' padding squeezed out.
fn on_sample(project: &Project, flags: &[&str], exit_code: i32) -> String {
    let arguments = [&["judge", "app", "--case", "samples/app/mine.in"], flags].concat();
    squeezed(&stdout(&project.xtask(&arguments).code(exit_code)))
}

fn squeezed(text: &str) -> String {
    text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).any(|_| {
        condition() || {
            thread::sleep(Duration::from_millis(10));
            false
        }
    })
}

fn assert_gone(project: &Project) {
    let process = Path::new("/proc").join(project.read("pid").trim());
    assert!(eventually(|| !process.exists()), "{process:?} is still running");
}

#[test]
fn accepts_the_bundle_on_samples_and_generated_cases() {
    let report = stdout(&project().xtask(&["judge"]).success().stderr(""));
    let rows =
        ["samples/mine 1/1 AC", "random 2/2 AC", "full-size/long 1/1 AC", "4 of 4 cases passed"];
    assert_contains(squeezed(&report), &rows);
    assert!(!report.contains('\x1b'));
}

#[test]
fn shows_the_smallest_failure_and_a_command_that_repeats_it() {
    let project = project();
    let program = "head -n 2; echo oops >&2";
    let report = stdout(&project.xtask(&["judge", "app", "--program", program]).code(1));
    let failure = "WA on random/b: line 3 should be \"7\", but is the end of the output";
    assert_contains(&report, &[failure, "2 not run", "Got:\n    7\n    7\n", "stderr:\n    oops"]);
    assert_eq!(project.read("target/judge/app/random-b.in"), "7\n7\n7\n");

    let again = shlex::split(report.trim_end().lines().last().unwrap()).unwrap();
    let again: Vec<&str> = again.iter().map(String::as_str).collect();
    assert_contains(stdout(&project.xtask(&again[2..]).code(1)), &["WA on random-b: line 3"]);

    let all = project.xtask(&["judge", "app", "--program", program, "--keep-going"]).code(1);
    assert_contains(squeezed(&stdout(&all)), &[failure, "random 0/2 WA", "1 of 4 cases passed\n"]);
}

#[test]
fn gives_every_verdict() {
    let project = project();
    let hoarders = "for n in 1 2; do cat /dev/zero | tail -c 300000000 & done; wait";
    for (program, verdict) in [
        ("echo 1 3", "WA on mine: line 1 should be \"1 2\", but is \"1 3\""),
        ("yes", "WA on mine: it printed more than 64 MB"),
        ("yes >&2", "WA on mine: it printed more than 64 MB"),
        ("cat; exit 3", "RE on mine: it ended with exit status: 3"),
        ("kill -SEGV $$", "RE on mine: it ended with signal: 11 (SIGSEGV)"),
        (
            "for n in $(seq 200); do sleep 30 & done; wait",
            "RE on mine: it ran more than 128 processes",
        ),
        ("tail /dev/zero", "MLE on mine"),
        (hoarders, "MLE on mine"),
    ] {
        assert_contains(on_sample(&project, &["--program", program], 1), &[verdict]);
    }
    assert_contains(
        on_sample(&project, &["--program", "sleep 60", "--time-limit", "100"], 1),
        &["TLE on mine"],
    );

    project.write("mine.rs", "fn main() { println!(\"1 2\"); }");
    assert_contains(on_sample(&project, &["--source", "mine.rs"], 0), &["1/1 AC"]);
    for file in ["mine.rs", "crates/app/src/main.rs"] {
        project.write(file, "fn main() { missing(); }");
    }
    for flags in [&["--source", "mine.rs"][..], &[]] {
        assert_contains(
            on_sample(&project, flags, 1),
            &["app: CE", "cannot find function `missing`"],
        );
    }
}

#[test]
fn memory_is_the_programs_own() {
    let report = on_sample(&project(), &["--program", "cat"], 0);
    let row = report.lines().find(|line| line.contains("AC")).unwrap();
    let megabytes: f64 = row.rsplit(' ').nth(1).unwrap().parse().unwrap();
    assert!((0.1..5.0).contains(&megabytes), "{row}");
}

#[test]
fn a_child_that_detaches_is_stopped_all_the_same() {
    let project = project();
    let program = "(setsid sleep 100 & echo $! > pid); cat";
    assert_contains(on_sample(&project, &["--program", program], 0), &["AC"]);
    assert_gone(&project);
}

#[test]
fn an_interrupted_judge_leaves_nothing_running() {
    for signal in ["-INT", "-KILL"] {
        let project = project();
        let program = "setsid sleep 100 & echo $! > new; mv new pid; wait";
        let mut judge = Command::new("env");
        judge.args([
            "--default-signal",
            env!("CARGO_BIN_EXE_xtask"),
            "judge",
            "app",
            "--program",
            program,
        ]);
        let mut judge = judge.current_dir(project.path("")).stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| project.path("pid").exists()));
        project
            .command("sh")
            .args(["-c", &format!("kill {signal} {}", judge.id())])
            .assert()
            .success();
        assert!(!judge.wait().unwrap().success());
        assert_gone(&project);
    }
}

#[test]
fn races_two_programs_in_turn() {
    let project = project();
    let race = |rival: &str| {
        project.xtask(&[
            "judge",
            "app",
            "--program",
            "echo a >> log; cat",
            "--against",
            rival,
            "--runs",
            "2",
        ])
    };
    let report = stdout(&race("echo b >> log; cat").success());
    assert_contains(report, &["medians of 2 runs", "full-size/long", "slowest against slowest"]);
    assert_eq!(project.read("log"), "a\nb\na\nb\n");
    assert_contains(stdout(&race("true").code(1)), &["the rival gets WA on full-size/long"]);
}

#[test]
fn explains_what_it_cannot_judge() {
    let project = project();
    let fails = |program: &str, message: &str| {
        let run = project.xtask(&["judge", "app", "--program", program]).code(1);
        assert_contains(&run.get_output().stderr, &[message]);
    };
    fails("./absent", "cannot start \"./absent\"");
    fs::remove_file(project.path("samples/app/mine.out")).unwrap();
    fails("cat", "mine.in has no answer");
    fs::remove_file(project.path("samples/app/mine.in")).unwrap();
    project.write("crates/app/src/main.rs", "fn main() {}");
    fails("cat", "`app` has no cases");
}
