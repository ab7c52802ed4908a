//! `common::run`, in the real processes of `examples/pairs.rs` and `programs/habits.rs`.

use assert_cmd::{assert::Assert, Command};
use std::io::{Read, Write};
use std::{path::PathBuf, process::Stdio, sync::Once, time::Duration};

fn example(name: &str) -> PathBuf {
    static BUILD: Once = Once::new();
    // As `cargo test --workspace` does, which has then built them already.
    let build = ["build", "--profile=test", "--workspace", "--example=pairs", "--example=habits"];
    BUILD.call_once(|| _ = Command::new(env!("CARGO")).args(build).assert().success());
    std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join(name)
}

/// The time limit turns a deadlock into a failure.
fn habit(name: &str, input: &str) -> Assert {
    let mut program = Command::new(example("habits"));
    program.arg(name).write_stdin(input).timeout(Duration::from_secs(60)).assert().stderr("")
}

#[test]
fn exit_loses_nothing() {
    habit("exit", "").success().stdout("1\n2\n3\nfound");
    habit("exit-in-a-thread", "").code(7).stdout("main\n");
    habit("exit-while-main-holds-stdout", "").code(7).stdout("main\n");
    habit("exit-while-a-thread-holds-stdout", "").success().stdout("123");
    habit("exit-in-numbers", "").success().stdout("1 2 3");
}

#[test]
fn the_end_of_a_thread_changes_no_order() {
    habit("thread-ends", "").success().stdout("12");
}

#[test]
fn the_macros_end_their_borrows_as_stds_do() {
    habit("borrow", "").success().stdout("45\n");
}

#[test]
fn no_order_of_locks_hangs() {
    habit("read-on-a-thread", "12").success().stdout("ready\n12\n");
    habit("display", "").success().stdout("1 inner\nouter\n2 inner\nouter\n");
    let run = habit("locks", "").success();
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    assert_eq!(text.matches("x\n").count(), 5000);
    assert!(text.replace("x\n", "") == "y\nz inner\nouter\n".repeat(5000));
}

#[test]
#[cfg(target_os = "linux")]
fn exit_and_println_report_output_that_cannot_be_written() {
    for habit in ["exit", "thread"] {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        let run = std::process::Command::new(example("habits")).arg(habit).stdout(full).output();
        let run = Assert::new(run.unwrap()).code(1);
        let message = String::from_utf8_lossy(&run.get_output().stderr);
        assert!(
            message.starts_with("habits: cannot write the output: ")
                && message.lines().count() == 1
        );
    }
}

#[test]
fn a_closed_pipe_does_not_hide_another_error() {
    let mut program = std::process::Command::new(example("habits"));
    program.arg("open").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = program.spawn().unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"no-such-file\n").unwrap();
    let run = Assert::new(child.wait_with_output().unwrap()).code(1);
    assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("(os error 2)"));
}

#[test]
fn println_keeps_its_place() {
    let expected = (0..5000).map(|number| format!("{number} <{number}>\n{number}\n()\n\n"));
    habit("println", "5000").success().stdout(String::from_iter(expected));
    habit("thread", "").success().stdout("before\ninside\nafter\n");
}

#[test]
fn a_thread_that_prints_meanwhile_loses_and_repeats_nothing() {
    let run = habit("race", "").success();
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    assert_eq!(text.matches('x').count(), 20_000);
    assert!(text.replace('x', "").lines().eq((0..300_000).map(|number| number.to_string())));
}

#[test]
fn a_question_is_sent_before_its_answer_is_waited_for() {
    let mut program = std::process::Command::new(example("habits"));
    let mut child =
        program.arg("ask").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for (question, answer) in [("? 1\n", "5\n"), ("? 5 ", "yes\n"), ("! yes\n", "")] {
        let mut asked = vec![0; question.len()];
        child.stdout.as_mut().unwrap().read_exact(&mut asked).unwrap();
        assert_eq!(asked, question.as_bytes());
        child.stdin.as_mut().unwrap().write_all(answer.as_bytes()).unwrap();
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn stdin_can_be_read_directly_and_lines_of_spaces_are_kept() {
    habit("stdin", "alone\nrest\n").success().stdout("alone\n");
    let lines = "mixed\n[abc]\n[   ]\n[x]\n[  ]\n";
    habit("stdin", "mixed\nabc\n   \nx\n  \n").success().stdout(lines);
}

#[test]
fn answers_reports_and_ends_as_the_games_do() {
    let pairs = example("pairs");
    let run = |input: &str| Command::new(&pairs).write_stdin(input).assert();
    run("2\n1 -2\n4000000000 5\n").success().stdout("-1\n4000000005\n").stderr("");
    let message = format!(
        "pairs: line 3: expected an integer from {} to {}, found \"1,5\"\n",
        i64::MIN,
        i64::MAX
    );
    run("2\n1 2\n3 1,5\n").code(1).stdout("3\n").stderr(message);

    let run_into = |stdout: Stdio, count: usize| {
        let mut command = std::process::Command::new(&pairs);
        let mut child =
            command.stdin(Stdio::piped()).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap();
        drop(child.stdout.take());
        // It may well stop reading early.
        let _ = child
            .stdin
            .take()
            .unwrap()
            .write_all(format!("0 {}", "1 2\n".repeat(count)).as_bytes());
        Assert::new(child.wait_with_output().unwrap())
    };
    for count in [1, 100_000] {
        run_into(Stdio::piped(), count).success().stderr("");
        #[cfg(target_os = "linux")]
        {
            let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
            let run = run_into(full.into(), count).code(1);
            assert!(run.get_output().stderr.starts_with(b"pairs: cannot write the output: "));
        }
    }
}
