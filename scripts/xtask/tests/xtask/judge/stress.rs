//! The stress test: its helpers, the order of its failures, and what it leaves for later runs.

use super::languages::is_missing;
use super::{actor, on_sample, project, set, squeezed};
use crate::project::{assert_contains, stderr, stdout};

const MAIN: &str = "crates/app/src/main.rs";

#[test]
fn a_counterexample_runs_until_it_passes() {
    let project = project();
    let right = project.read(MAIN);
    let wrong = r#"fn main() { print!("{}", std::io::read_to_string(std::io::stdin()).unwrap().replace("997", "")) }"#;
    project.write(MAIN, wrong);
    let judge =
        |flags: &[&str]| project.xtask(&[&["judge", "app", "--samples=samples"], flags].concat());
    let helpers = ["--generator", &actor("generate"), "--reference", &actor("echo"), "--quick"];
    assert_contains(stdout(&judge(&helpers).code(1)), &["WA on stress/seed-3"]);

    // Another program that gets it right changes nothing.
    let other = stdout(&judge(&["--program", &actor("echo")]).success());
    assert_contains(squeezed(&other), &["counterexample 1/1 AC"]);
    let report = squeezed(&stdout(&judge(&["-o", "Main.rs"]).code(1)));
    assert_contains(report, &["counterexample 0/1 WA", "997", "delete target", "is not written"]);
    assert!(!project.path("Main.rs").exists());

    project.write(MAIN, &right);
    assert_contains(squeezed(&stdout(&judge(&["--quick"]).success())), &["counterexample 1/1 AC"]);
    assert!(!stdout(&judge(&["--quick"]).success()).contains("counterexample"));
}

#[test]
fn the_first_failure_in_the_order_of_the_seeds_is_reported() {
    let project = project();
    let stress = |program: &str, more: &[&str]| {
        let [program, generator, reference] = [program, "generate", "choke 997"].map(actor);
        let flags = ["--program", &program, "--generator", &generator, "--reference", &reference];
        project.xtask(&[&["judge", "app", "--samples=crates"], &flags[..], more].concat()).code(1)
    };
    let error = stderr(&stress("echo", &[]));
    assert_contains(error, &["the reference failed on seed 3", "Input:\n    997\n", "Saved as"]);
    assert_eq!(project.read("target/judge/app/stress-seed-3.in"), "997\n");
    for more in [&[][..], &["--keep-going"]] {
        assert_contains(stdout(&stress("replace 998 0", more)), &["WA on stress/seed-2"]);
        std::fs::remove_file(project.path("target/judge/app/counterexample-other.in")).unwrap();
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
