//! `new` in a contestant's own workspace: a template, several names, and clicks in the browser.

use crate::project::{assert_contains, stderr, stdout, Libraries, Project};
use assert_cmd::assert::Assert;
use serde_json::{json, Value};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, ChildStdout, Command, Stdio};

const TEMPLATE: &str = r#"
--- start/Cargo.toml
kit = { path = "../kit" }
[package.metadata.judge]
problem = "The template"
compare = "tokens"
--- start/src/main.rs
mod local;
fn main() { println!("{}", kit::SEVEN + local::ONE + start::NONE); }
--- start/src/local.rs
pub const ONE: u8 = 1;
--- start/src/lib.rs
pub const NONE: u8 = 0;
--- kit/src/lib.rs
pub const SEVEN: u8 = 7;"#;

fn workspace() -> Project {
    let project = Project::new(TEMPLATE, Libraries::Own);
    project.write("Cargo.toml", &(project.read("Cargo.toml") + "template = 'start'\n"));
    project
}

/// `new --listen` on a free port.
struct Listener {
    child: Child,
    stdout: BufReader<ChildStdout>,
    port: u16,
}

impl Listener {
    fn start(project: &Project) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(["new", "--listen", "--port=0"]).current_dir(project.path(""));
        #[cfg(unix)]
        crate::project::with_default_signals(&mut command);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stdout, mut line) = (BufReader::new(child.stdout.take().unwrap()), String::new());
        stdout.read_line(&mut line).unwrap();
        Self { child, stdout, port: line.split([' ', '.']).nth(3).unwrap().parse().unwrap() }
    }

    fn connect(&self) -> TcpStream {
        TcpStream::connect(("127.0.0.1", self.port)).unwrap()
    }

    /// Returns whether the request was taken.
    fn send(&self, request: &str) -> bool {
        let (mut stream, mut answer) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer.starts_with("HTTP/1.1 200")
    }

    fn post(&self, origin: &str, body: &Value) -> bool {
        let (body, start) = (body.to_string(), "POST / HTTP/1.1\r\nHost: localhost");
        self.send(&format!(
            "{start}\r\nOrigin: {origin}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }

    /// Sends `tasks` as a click of this `size`, and waits for the end.
    fn click(mut self, tasks: &[Value], size: usize) -> Assert {
        for mut task in tasks.iter().cloned() {
            task["batch"] = json!({ "id": "one", "size": size });
            assert!(self.post("moz-extension://id", &task));
        }
        let mut printed = Vec::new();
        self.stdout.read_to_end(&mut printed).unwrap();
        Assert::new(std::process::Output {
            stdout: printed,
            ..self.child.wait_with_output().unwrap()
        })
    }
}

fn task(title: &str, url: &str) -> Value {
    let tests = json!([{ "input": "1 \r\n\t2", "output": "8\n" }]);
    json!({ "name": title, "url": url, "timeLimit": 15000.5, "memoryLimit": 300, "tests": tests })
}

#[test]
fn each_name_gets_a_copy_of_the_template() {
    let project = workspace();
    for (names, reason) in [(["a", "kit"], "already"), (["a-b", "A_b"], "twice")] {
        assert_contains(
            stderr(&project.xtask(&[&["new"], &names[..]].concat()).code(1)),
            &[reason],
        );
    }
    assert_contains(stdout(&project.xtask(&["new", "a", "b", "c"]).success()), &["`a`, `b`, `c`"]);
    assert!(!project.read("crates/c/Cargo.toml").contains("The template"));
    project.write("samples/b/1.in", "");
    project.write("samples/b/1.out", "  8");
    project.xtask(&["judge", "b", "--quick"]).success();
}

#[test]
fn a_template_elsewhere_keeps_its_dependencies() {
    let project = workspace();
    std::fs::rename(project.path("crates/start"), project.path("start")).unwrap();
    project
        .write("start/Cargo.toml", &project.read("start/Cargo.toml").replace("../", "../crates/"));
    project.write(
        "Cargo.toml",
        &project.read("Cargo.toml").replace("members = [", "members = ['start', "),
    );
    project.xtask(&["new", "a"]).success();
    assert_contains(stdout(&project.xtask(&["bundle", "a"]).success()), &["SEVEN: u8"]);
}

#[test]
fn a_package_is_told_how_to_become_a_workspace_and_its_first_problem_works() {
    let project = Project::empty();
    project.write("Cargo.toml", "[package]\nname = 'mine'\nedition = '2021'\n");
    project.write("src/main.rs", "fn main() { /* mine */ }");
    let error = stderr(&project.xtask(&["new", "a"]).code(1));
    project
        .write("Cargo.toml", &(project.read("Cargo.toml") + error.split_once("\n\n").unwrap().1));

    assert_contains(stderr(&project.xtask(&["new", "mine"]).code(1)), &["already"]);
    let error = stderr(&project.xtask(&["new", "build"]).code(1));
    assert!(error.contains("`build` is forbidden") && !error.contains("members"), "{error}");
    assert!(!project.path("crates").exists());
    project.xtask(&["new", "a"]).success();
    assert_contains(project.read("crates/a/src/main.rs"), &["/* mine */"]);
    assert_eq!(std::fs::read_dir(project.path("crates")).unwrap().count(), 1);
}

#[test]
#[cfg(unix)]
fn ctrl_c_in_the_middle_of_a_crate_leaves_it_whole() {
    use nix::sys::signal::{kill, Signal};
    use nix::unistd::Pid;

    let project = workspace();
    let mut listener = Listener::start(&project);
    assert!(listener.post("moz-extension://id", &task("Sum", "https://example.org/")));
    while !project.path("crates/example-sum").exists() {
        assert!(listener.child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    kill(Pid::from_raw(listener.child.id() as i32), Signal::SIGINT).unwrap();
    listener.child.wait().unwrap();
    assert_eq!(project.read("samples/example-sum/1.out"), "8\n");
    let mut names = std::fs::read_dir(project.path("")).unwrap().map(|it| it.unwrap().file_name());
    assert!(names.all(|name| !name.to_string_lossy().starts_with(".tmp")));
}

#[test]
fn a_click_makes_every_problem_once() {
    let (project, page) = (workspace(), "https://judge.example.org/round");
    let title = "A. \"Quotes\" \\ ../..\n[lib]\u{1b}[2J\u{202e}";
    let mut tasks = [
        task(title, "https://codeforces.com/contest/7/problems"),
        task("첫째", page),
        task("둘째", page),
    ];
    tasks[1]["interactive"] = true.into();
    tasks[2]["input"] = json!({ "type": "file", "fileName": "two.in" });
    let report = stdout(&Listener::start(&project).click(&tasks, 3).success().stderr(""));
    let words =
        ["`cf7-a`", "`example-round`", "needs an interactor", "`example-round-2`", "two.in"];
    assert_contains(&report, &words);
    assert!(!report.contains(['\u{1b}', '\u{202e}']));
    assert_eq!(project.read("samples/cf7-a/1.in"), "1 \r\n\t2");
    assert!(!project.path("samples/example-round/1.in").exists());

    let run = project.xtask(&["judge", "cf7-a", "-oMain.rs"]).success();
    assert_contains(stdout(&run), &["cf7-a (15001 ms, 300 MB)"]);
    assert_contains(
        project.read("Main.rs"),
        &["// Problem: A. \"Quotes\" \\ ../.. [lib]", "ONLINE_JUDGE"],
    );

    project.write("samples/cf7-a/1.in", "mine");
    tasks[0]["url"] = "https://codeforces.com/problemset/problem/7/A".into();
    tasks[0]["name"] = "A. Кавычки".into();
    std::fs::remove_dir_all(project.path("samples/example-round-2")).unwrap();
    let report = stdout(&Listener::start(&project).click(&tasks, 3).success());
    assert_eq!(project.read("samples/example-round-2/1.out"), "8\n");
    assert_eq!((report.matches("is there already").count(), report.contains("Made")), (3, false));
    assert_eq!(project.read("samples/cf7-a/1.in"), "mine");
}

#[test]
fn a_bad_request_costs_one_line_and_the_listening_goes_on() {
    let project = workspace();
    let (listener, good) = (Listener::start(&project), task("Sum", "https://example.org/1"));
    let _stalled = listener.connect();
    let taken = [
        listener.post("https://example.org", &good),
        listener.post("null", &good),
        listener.post("chrome-extension://id", &json!({ "name": 1 })),
        listener.send("GET / HTTP/1.1\r\n\r\n"),
        listener.send("POST / HTTP/1.1\r\nContent-Length: 999999999\r\n\r\n"),
        listener.send("\0\r\n\r\n"),
    ];
    assert_eq!(taken, [false; 6]);
    let run = listener.click(&[good], 1).success();
    assert_contains(stderr(&run), &["https://example.org, and not", "larger than 32 MB"]);
    // On a slow machine, the stalled one may have been given up too.
    assert!((6..=7).contains(&stderr(&run).lines().count()));
    assert_contains(stdout(&run), &["Made `example-sum`"]);
}

#[test]
fn a_port_in_use_and_a_failure_leave_the_workspace_whole() {
    let project = workspace();
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = format!("--port={}", other.local_addr().unwrap().port());
    assert_contains(stderr(&project.xtask(&["new", "--listen", &port]).code(1)), &["is in use"]);

    project.write("samples", "a file is in the way");
    let run = Listener::start(&project).click(&[task("Sum", "https://example.org/")], 1).code(1);
    assert_contains(stderr(&run), &["cannot make `example-sum`"]);
    assert!(!project.path("crates/example-sum").exists());
}

#[test]
#[ignore = "slow"]
fn a_click_that_never_completes_keeps_what_arrived() {
    let project = workspace();
    let listener = Listener::start(&project);
    let _stalled = listener.connect();
    let run = listener.click(&[task("Sum", "https://example.org/")], 2).code(1);
    assert_contains(stderr(&run), &["only 1 of the click's 2", "did not arrive within 5 s"]);
    assert!(project.path("crates/example-sum/src/main.rs").exists());
}
