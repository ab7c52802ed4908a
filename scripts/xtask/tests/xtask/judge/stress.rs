//! The stress test: its helpers, the order of its failures, and what it leaves for later runs.

use super::languages::is_missing;
use super::{actor, on_sample, project, set, squeezed};
use crate::project::{assert_contains, stderr, stdout};

const MAIN: &str = "crates/app/src/main.rs";

#[test]
fn a_failing_input_becomes_a_sample_once_and_overwrites_nothing() {
    let project = project();
    project.write("samples/app/stress-1.ans", "mine");
    let judge = |program: &str, flags: &[&str]| {
        let start = ["judge", "app", "--program", &actor(program), "--samples=samples/app"];
        project.xtask(&[&start[..], flags].concat())
    };
    let helpers = [
        "--generator",
        &actor("generate"),
        "--reference",
        &actor("echo"),
        "--seeds=4",
        "--keep-going",
    ];
    for _ in 0..2 {
        let report = stdout(&judge("replace 99 0", &helpers).code(1));
        assert_contains(report, &["stress/seed-1 is now the sample samples", "stress-2.in"]);
        assert!(!project.path("samples/app/stress-3.in").exists());
    }
    let saved =
        ["1.ans", "2.in", "2.out"].map(|it| project.read(&format!("samples/app/stress-{it}")));
    assert_eq!(saved, ["mine", "999\n", "999\n"]);

    // It stays after it has passed, so a bug that returns is caught.
    assert_contains(squeezed(&stdout(&judge("echo", &[]).success())), &["samples/stress-2 1/1 AC"]);
    assert_contains(stdout(&judge("replace 99 0", &[]).code(1)), &["WA on samples/stress-2"]);
}

#[test]
fn a_sample_with_no_answer_is_run_on_the_dev_build_before_saving() {
    let project = project();
    let main = "fn main() {
        let text = std::io::read_to_string(std::io::stdin()).unwrap();
        std::hint::black_box(text.trim().parse().unwrap_or(0u16) * 66);
        print!(\"{text}\")
    }";
    project.write(MAIN, main);
    let judge = |flags: &[&str]| project.xtask(&[&["judge", "app"], flags].concat());
    judge(&["--quick", "--generator", &actor("generate")]).code(1);
    assert!(!project.path("samples/app/stress-1.out").exists());

    let report = stdout(&judge(&["-o", "Main.rs"]).code(1));
    assert_contains(
        &report,
        &["RE on samples/stress-1", "dev build", "multiply with overflow", "--quick --case"],
    );
    assert!(!project.path("Main.rs").exists());
    project.write(MAIN, &main.replace("u16", "u32"));
    assert_contains(stdout(&judge(&["-o", "Main.rs"]).success()), &["Saved the submission"]);

    // A later test with a reference gives it its answer.
    let [generator, reference] = ["generate", "say 5"].map(actor);
    judge(&["--quick", "--generator", &generator, "--reference", &reference]).code(1);
    assert_eq!(project.read("samples/app/stress-1.out"), "5\n");
}

#[test]
#[ignore = "slow"]
fn a_lone_helper_that_imports_a_dependency_is_told_where_it_works() {
    let project = project();
    project.write("crates/app/src/lib.rs", "pub const N: u8 = 7;");
    let judge = |file: &str| {
        project.write(file, "fn main() { print!(\"{}\", app::N) }");
        let flags =
            ["--samples=crates", "--seeds=1", "--generator", file, "--program", &actor("echo")];
        project.xtask(&[&["judge", "app"], &flags[..]].concat())
    };
    assert_contains(
        stderr(&judge("brute.rs").code(1)),
        &["cannot import `app`", "works from src/bin"],
    );
    judge("crates/app/src/bin/brute.rs").success();
}

/// The generator prints a word from `neighbour`, and a wrapper counts the runs of its compiler.
#[cfg(unix)]
fn is_built_again_only_after_a_change(
    language: &str,
    compile: &str,
    [file, source]: [&str; 2],
    [neighbour, content]: [&str; 2],
) {
    if is_missing(compile.split(' ').next().unwrap()) {
        return;
    }
    let project = project();
    let manifest = project.read("Cargo.toml");
    let set_command = |flags: &str| {
        let script = format!("echo >>{:?}; {compile} {flags} \"$@\"", project.path("builds"));
        let command = format!(
            "judges.baekjoon.languages.{language}.compile = ['sh', '-c', '{script}', 'sh']"
        );
        project.write("Cargo.toml", &format!("{manifest}{command}"));
    };
    let prints = |word: &str, builds: usize| {
        let helpers =
            ["--generator", &format!("'{file}'"), "--reference", &actor("echo"), "--seeds=1"];
        let start =
            ["judge", "app", "--samples=crates", "--program", &actor(&format!("say {word}"))];
        project.xtask(&[&start[..], &helpers].concat()).success();
        assert_eq!(project.read("builds").len(), builds);
    };
    set_command("");
    project.write(file, source);
    project.write(neighbour, content);
    prints("one", 1);
    prints("one", 1);
    // The size stays, and so may the time.
    project.write(neighbour, &content.replace("one", "two"));
    prints("two", 2);
    project.write(file, &source.replace("WORD", "\"own\""));
    prints("own", 3);
    set_command("-g");
    prints("own", 4);
    prints("own", 4);
}

#[test]
#[cfg(unix)]
fn a_helper_in_c_is_built_again_only_after_a_change() {
    let source =
        ["my tools/gen.c", "#include <stdio.h>\n#include \"a.h\"\nint main() { puts(WORD); }"];
    let header = ["my tools/a.h", "#define WORD \"one\""];
    is_built_again_only_after_a_change("c", "gcc Main.c -o Main", source, header);
}

#[test]
#[cfg(unix)]
#[ignore = "slow"]
fn a_helper_in_java_is_built_again_only_after_a_change() {
    let main = "import static kit.Words.*; public class Main { public static void main(String[] a) { System.out.println(WORD); } }";
    let words = "package kit; public class Words { public static final String WORD = \"one\"; }";
    is_built_again_only_after_a_change(
        "java",
        "javac Main.java",
        ["gen.java", main],
        ["kit/Words.java", words],
    );
}

#[test]
#[ignore = "slow"]
fn a_helper_in_rust_follows_its_modules() {
    let project = project();
    project.write("gen.rs", "mod word; fn main() { println!(\"{}\", word::WORD) }");
    let built_at = |word: &str| {
        project.write("word.rs", &format!("pub const WORD: &str = {word:?};"));
        let helpers = ["--generator=gen.rs", "--reference", &actor("echo"), "--seeds=1"];
        let start =
            ["judge", "app", "--samples=crates", "--program", &actor(&format!("say {word}"))];
        project.xtask(&[&start[..], &helpers].concat()).success();
        let mut shelves = std::fs::read_dir(project.path("target/judge-helpers")).unwrap();
        shelves
            .next()
            .unwrap()
            .unwrap()
            .path()
            .join("inputs.json")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let first = built_at("one");
    assert_eq!(built_at("one"), first);
    assert_ne!(built_at("two"), first);
}

#[test]
fn the_first_failure_in_the_order_of_the_seeds_is_reported() {
    let project = project();
    project.write("found/.keep", "");
    let stress = |program: &str, more: &[&str]| {
        let [program, generator, reference] = [program, "generate", "choke 997"].map(actor);
        let flags = ["--program", &program, "--generator", &generator, "--reference", &reference];
        project.xtask(&[&["judge", "app", "--samples=found"], &flags[..], more].concat()).code(1)
    };
    let error = stderr(&stress("echo", &[]));
    assert_contains(error, &["the reference failed on seed 3", "Input:\n    997\n", "Saved as"]);
    assert_eq!(project.read("target/judge/app/stress-seed-3.in"), "997\n");
    for more in [&[][..], &["--keep-going"]] {
        assert_contains(stdout(&stress("replace 998 0", more)), &["WA on stress/seed-2"]);
        for file in ["found/stress-1.in", "found/stress-1.out"] {
            std::fs::remove_file(project.path(file)).unwrap();
        }
    }
}

#[test]
fn every_helper_is_a_source_file_with_arguments_or_a_command() {
    if is_missing("python3") {
        return;
    }
    let project = project();
    project.write("gen.py", "import sys\nprint(*sys.argv[1:], sep='|')");
    project.write(
        "my tools/slow.rs",
        "fn main() { print!(\"{}\", std::env::args().nth(1).unwrap()) }",
    );
    let flags = ["--generator", "gen.py n=50 'a b'", "--reference", "'my tools/slow.rs' right"];
    let start = ["judge", "app", "--samples=samples", "--program", &actor("echo")];
    let report = stdout(&project.xtask(&[&start[..], &flags].concat()).code(1));
    assert_contains(report, &["should be \"right\", but is \"n=50|a b|1\""]);

    project.write(
        "crates/app/check.py",
        "import sys\nsys.exit(sys.argv[1] + open(sys.argv[3]).read())",
    );
    set(&project, "checker = 'check.py got:'");
    let report = on_sample(&project, &["--program", &actor("say 9")], 1);
    assert_contains(report, &["the checker says: got:9"]);
}
