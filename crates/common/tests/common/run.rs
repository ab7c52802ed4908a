//! `common::run`, in the real process of `examples/pairs.rs`.

use assert_cmd::{assert::Assert, Command};
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;

fn pairs() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    // With the features of `cargo test --workspace`, which has then built it already.
    cargo.args(["build", "--quiet", "--workspace", "--example=pairs"]).assert().success();
    std::env::current_exe().unwrap().parent().unwrap().with_file_name("examples").join("pairs")
}

#[test]
fn answers_reports_and_ends_as_the_games_do() {
    let pairs = pairs();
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
