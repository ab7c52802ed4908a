//! `--source` in each language.

use super::{actor, on_sample, project};
use crate::project::{assert_contains, stderr};
use std::io::{self, Write};
use std::process::Command;

/// `source` prints `1 2`. It is skipped where `compiler` is not installed.
fn judges(compiler: &str, file: &str, source: &str, heading: &str) {
    if is_missing(compiler) {
        return;
    }
    let project = project();
    project.write(file, source);
    assert_contains(on_sample(&project, &["--source", file], 0), &[heading, "1/1 AC"]);
    let flags = ["--source", file, "--time-limit", "30000", "--memory-limit", "999"];
    assert_contains(on_sample(&project, &flags, 0), &["app (30000 ms, 999 MB)\n"]);
    project.write(file, &format!("{source}\n)"));
    assert_contains(on_sample(&project, &["--source", file], 1), &["app: CE", file]);
}

pub fn is_missing(compiler: &str) -> bool {
    let works =
        Command::new(compiler).arg("--version").output().is_ok_and(|it| it.status.success());
    if !works {
        // Past the test runner, which hides what a passing test prints.
        let note = format!("skipped a test: {compiler} is not installed\n");
        io::stderr().write_all(note.as_bytes()).unwrap();
    }
    !works
}

const AS_STATED: &str = "app (20000 ms, 400 MB)\n";

#[test]
fn rust() {
    judges("rustc", "mine.rs", "fn main() { println!(\"1 2\"); }", AS_STATED);
}

#[test]
fn c() {
    let source = "#include <math.h>\n#include <stdio.h>\n#if defined ONLINE_JUDGE && defined BOJ\n\
                  int main(int n, char **v) { printf(\"%g 2\", cbrt(n)); }\n#endif";
    judges("gcc", "mine.c", source, AS_STATED);
}

#[test]
fn cpp() {
    judges(
        "g++",
        "mine.cc",
        "#include <iostream>\nint main() { std::cout << \"1 2\"; }",
        AS_STATED,
    );
}

#[test]
#[ignore = "slow"]
fn java() {
    let source = "public class Main { public static void main(String[] 인자) { System.out.println(System.getProperty(\"ONLINE_JUDGE\") + \" 2\"); } }";
    judges("javac", "mine.java", source, "app (41000 ms, 816 MB), since Java gets");
}

#[test]
#[ignore = "slow"]
fn javas_heap_follows_the_memory_limit() {
    if is_missing("javac") {
        return;
    }
    let project = project();
    let manifest = "crates/app/Cargo.toml";
    project.write(manifest, &project.read(manifest).replace("mb = 400", "mb = 32"));
    for (length, exit_code, verdict) in [(100, 0, "1/1 AC"), (50_000_000, 1, "MLE on mine")] {
        let body = format!("for (int i = 0; i < 3000000; i++) last = new int[{length}];");
        let main = format!(
            "public static void main(String[] a) {{ {body} System.out.println(\"1 2\"); }}"
        );
        project.write("a.java", &format!("public class Main {{ static int[] last; {main} }}"));
        assert_contains(on_sample(&project, &["--source", "a.java"], exit_code), &[verdict]);
    }
}

#[test]
fn python() {
    let heading =
        "app (62000 ms, 832 MB), since Python 3 gets 20000 × 3 + 2000 ms and 400 × 2 + 32 MB\n";
    judges("python3", "mine.py", "print(input())", heading);
}

#[test]
fn a_missing_compiler_or_an_unknown_language_is_an_error() {
    let project = project();
    let table = "languages.rare = { title = 'Rare', extensions = ['rare'], file = 'a', compile = ['no-such-compiler'], run = [] }";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + table));
    for (file, message) in [
        ("a.rare", "cannot run `no-such-compiler`, which Rare needs"),
        ("a.go", "known extensions are rs, c, "),
    ] {
        project.write(file, "package main");
        let run = project.xtask(&["judge", "app", "--source", file]).code(1).stdout("");
        assert_contains(stderr(&run), &[message]);
    }
}

#[test]
fn allowances_belong_to_a_judge_unless_the_workspace_gives_them_to_all() {
    if is_missing("python3") {
        return;
    }
    let project = project();
    project.write("a.py", "print(input())");
    let (manifest, flags) =
        (project.read("Cargo.toml"), ["--source", "a.py", "--judge", "codeforces"]);
    for (table, heading) in [
        ("", AS_STATED),
        ("languages.python.time = { times = 2, plus = 1 }", "app (40001 ms, 400 MB)"),
        ("judges.codeforces.languages.python.memory.plus = 5", "app (20000 ms, 405 MB)"),
    ] {
        project.write("Cargo.toml", &format!("{manifest}{table}"));
        assert_contains(on_sample(&project, &flags, 0), &[heading]);
    }
}

#[test]
#[ignore = "slow"]
fn a_helper_finds_the_files_beside_it_and_a_submission_does_not() {
    let java = "public class Main { public static void main(String[] a) { System.out.println(Shapes.N); } }";
    for (compiler, [file, source], [neighbour, content]) in [
        ("python3", ["gen.py", "import shapes\nprint(shapes.N)"], ["shapes.py", "N = 7"]),
        (
            "gcc",
            ["gen.c", "#include \"../shapes.h\"\nint main() { puts(N); }"],
            ["../shapes.h", "#include <stdio.h>\n#define N \"7\""],
        ),
        ("javac", ["gen.java", java], ["Shapes.java", "class Shapes { static int N = 7; }"]),
        (
            "rustc",
            ["gen.rs", "mod shapes;\nfn main() { println!(\"{}\", shapes::N) }"],
            ["shapes.rs", "pub const N: u8 = 7;"],
        ),
    ] {
        if is_missing(compiler) {
            continue;
        }
        let (project, file) = (project(), format!("tools/{file}"));
        project.write(&file, source);
        project.write(&format!("tools/{neighbour}"), content);
        let judge = |flags: &[&str]| {
            project.xtask(
                &[&["judge", "app", "--samples=crates", "--seeds=1", "--generator", &file], flags]
                    .concat(),
            )
        };
        judge(&["--program", &actor("say 7"), "--reference", &actor("echo")]).success();
        judge(&["--source", &file]).code(1);
    }
}
