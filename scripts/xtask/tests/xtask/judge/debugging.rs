//! What a report gives to someone who looks for a bug.

use super::{actor, on_sample, project};
use crate::project::{assert_contains, stdout};

#[test]
fn a_failure_shows_the_warnings_for_the_users_own_code() {
    let project = project();
    project.write("crates/app/src/lib.rs", "pub fn next(n: u8) -> u8 {\n n.wrapping_add(1); n }");
    project.write(
        "crates/app/src/main.rs",
        "fn main() { let lost = 1; println!(\"1 {}\", app::next(1)) }",
    );
    for flags in [&[][..], &["--quick"]] {
        assert_contains(
            on_sample(&project, flags, 1),
            &["WA on", "`lost`", "wrapping_add", "lib.rs:2"],
        );
    }
    project.write("mine.rs", "fn main() { 1u8.wrapping_add(1); }");
    assert_contains(on_sample(&project, &["--source=mine.rs"], 1), &["wrapping_add", "mine.rs:1"]);
}

#[test]
fn the_whole_output_is_kept_and_one_case_shows_its_stderr() {
    let project = project();
    assert_contains(on_sample(&project, &["--program", &actor("head")], 0), &["1/1 AC", "oops"]);
    project.write("samples/app/mine.out", "other");
    project.xtask(&["judge", "app", "--samples=samples/app", "--program", &actor("head")]).code(1);
    let kept = ["in", "stdout", "stderr"]
        .map(|it| project.read(&format!("target/judge/app/samples-mine.{it}")));
    assert_eq!(kept, ["1 2\n", "1 2\n", "oops\n"]);
}

#[test]
fn a_difference_in_letter_case_alone_names_the_setting() {
    let project = project();
    project.write("samples/app/mine.out", "Yes 1\n");
    for (words, is_named) in [("'YES 1'", true), ("'YES 2'", false)] {
        let report = on_sample(&project, &["--program", &actor(&format!("say {words}"))], 1);
        assert_eq!(report.contains("ignore-case"), is_named);
    }
}

#[test]
fn the_tool_tells_its_version() {
    let version = format!("xtask {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(stdout(&project().xtask(&["--version"]).success()), version);
}
