//! What only Unix can promise: the stack, signals, and on Linux the end of detached processes.

use super::{actor, on_sample, project};
use crate::project::{assert_contains, stdout, with_default_signals, Project};
use nix::sys::signal::{kill, Signal};
use nix::unistd::Pid;
use std::process::{Command, Stdio};
use std::{fs, thread, time::Duration};

fn eventually(condition: impl Fn() -> bool) -> bool {
    (0..3000).inspect(|_| thread::sleep(Duration::from_millis(10))).any(|_| condition())
}

fn assert_gone(project: &Project) {
    let process = Pid::from_raw(project.read("pid").trim().parse().unwrap());
    assert!(eventually(|| kill(process, None).is_err()), "{process} is still running");
}

#[test]
fn the_stack_grows_to_the_memory_limit_where_the_system_lets_it() {
    let project = project();
    let under = |ulimit: &str| {
        let script = format!(
            "ulimit {ulimit} && exec \"$0\" judge app --case samples/app/mine.in --program \"$1\""
        );
        project
            .command("sh")
            .args(["-c", &script, env!("CARGO_BIN_EXE_xtask"), &actor("recurse")])
            .assert()
    };
    under("-S -s 8192").success();
    assert_contains(
        stdout(&under("-s 8192").code(1)),
        &["RE on mine", "allows a stack of only 8 MB"],
    );
}

#[test]
#[cfg(target_os = "linux")]
fn memory_that_processes_share_counts_once() {
    let flags = ["--memory-limit=120", "--program", &actor("fork 100")];
    assert_contains(on_sample(&project(), &flags, 0), &["1/1 AC"]);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow"]
fn the_tools_memory_does_not_grow_with_an_output_or_a_dialogue() {
    let project = project();
    project.write("long.in", "");
    project.write("long.out", &("1.5\n".repeat(3_000_000) + "2"));
    for (flags, reason) in [
        (vec!["--program", &actor("flood")], "64 MB on stdout"),
        (vec!["--program", &actor("flood-stderr")], "64 MB on stderr"),
        (vec!["--program", "yes 1.5 | head -n 3000001"], "line 3000001 should be"),
        (
            vec!["--program", &actor("guest flood"), "--interactor", &actor("host listen")],
            "64 MB on stdout",
        ),
    ] {
        let mut judge = Command::new(env!("CARGO_BIN_EXE_xtask"));
        judge.args(["judge", "app", "--case=long.in"]).args(flags).current_dir(project.path(""));
        let mut judge =
            judge.stdout(fs::File::create(project.path("report")).unwrap()).spawn().unwrap();
        // The tool's own peak, which only grows. The figure at its end would include Cargo's.
        let mut peak_kb = 0;
        while judge.try_wait().unwrap().is_none() {
            let status = fs::read_to_string(format!("/proc/{}/status", judge.id())).unwrap();
            let figure = status.split_whitespace().skip_while(|&word| word != "VmHWM:").nth(1);
            peak_kb = figure.map_or(peak_kb, |it| it.parse().unwrap());
            thread::sleep(Duration::from_millis(2));
        }
        assert_contains(project.read("report"), &[reason]);
        assert!((1..30_000).contains(&peak_kb), "{reason}: {peak_kb} KB");
    }
}

/// Limiting the size of a file stands in for a disk that is full.
#[test]
fn no_room_for_the_output_is_an_error() {
    let project = project();
    let script =
        "trap '' XFSZ; ulimit -S -f 8; exec \"$0\" judge app --samples samples --program \"$1\"";
    let arguments = ["-c", script, env!("CARGO_BIN_EXE_xtask"), &actor("say no")];
    let run = project.command("sh").args(arguments).assert().code(1).stdout("");
    assert_contains(&run.get_output().stderr, &["is full"]);
}

#[test]
fn a_signal_is_named() {
    let report = on_sample(&project(), &["--program", "kill -SEGV $$"], 1);
    assert_contains(report, &["RE on mine: it ended with signal: 11 (SIGSEGV)"]);
}

#[test]
fn a_child_that_is_left_behind_is_stopped() {
    let project = project();
    let detach = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let program = format!("({detach} sleep 100 & echo $! > pid); cat");
    assert_contains(on_sample(&project, &["--program", &program], 0), &["AC"]);
    assert_gone(&project);
}

#[test]
#[ignore = "slow"]
fn both_sides_of_a_dialogue_are_stopped_at_a_limit() {
    let project = project();
    let flags = [
        "--interactor",
        "echo $$ > pid; read line #",
        "--program",
        "sleep 100",
        "--time-limit=200",
    ];
    assert_contains(on_sample(&project, &flags, 1), &["TLE"]);
    assert_gone(&project);
}

#[test]
fn an_interrupted_judge_leaves_nothing_behind() {
    for (sent, role) in [
        (Signal::SIGINT, "--program"),
        (Signal::SIGKILL, "--program"),
        (Signal::SIGINT, "--interactor"),
    ] {
        let project = project();
        let detach = if cfg!(target_os = "linux") { "setsid" } else { "" };
        let program = format!("{detach} sleep 100 & echo $! > new; mv new pid; wait #");
        fs::create_dir(project.path("tmp")).unwrap();
        let mut judge = Command::new(env!("CARGO_BIN_EXE_xtask"));
        judge.args(["judge", "app", role, &program]).env("TMPDIR", project.path("tmp"));
        with_default_signals(&mut judge);
        let mut judge = judge.current_dir(project.path("")).stdout(Stdio::null()).spawn().unwrap();
        assert!(eventually(|| project.path("pid").exists()));
        kill(Pid::from_raw(judge.id() as i32), sent).unwrap();
        assert!(!judge.wait().unwrap().success());
        assert_gone(&project);
        assert!(sent == Signal::SIGKILL || fs::read_dir(project.path("tmp")).unwrap().count() == 0);
    }
}
