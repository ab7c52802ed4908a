//! The workspace's own bundles.

use crate::project::{assert_contains, repository, stdout, Project};
use std::fs;

#[test]
fn every_game_bundles_clean_and_right() {
    let project = Project::empty();
    let manifest = repository().join("Cargo.toml");
    for samples in fs::read_dir(repository().join("samples")).unwrap().map(Result::unwrap) {
        let game = samples.file_name().into_string().unwrap();
        let arguments = ["bundle", &game, "--manifest-path", manifest.to_str().unwrap()];
        let bundle = stdout(&project.xtask(&arguments).success().stderr(""));
        assert!(stdout(&project.xtask(&arguments)) == bundle, "{game} differs from run to run");
        assert_contains(&bundle, &[&format!("// Crate:   {game}\n"), "\nfn main() "]);
        assert!(["mod explain", "#[test]", "cfg(test)", ".cargo"]
            .iter()
            .all(|text| !bundle.contains(text)));

        let program = project.compile(&bundle);
        for input in fs::read_dir(samples.path()).unwrap().map(|file| file.unwrap().path()) {
            if input.extension() == Some("in".as_ref()) {
                let got = stdout(
                    &project.command(&program).pipe_stdin(&input).unwrap().assert().success(),
                );
                let expected = fs::read_to_string(input.with_extension("out")).unwrap();
                assert!(got.split_whitespace().eq(expected.split_whitespace()), "{input:?}: {got}");
            }
        }
    }
}

/// Follows "Adding a problem" in the manual, where a file's name stands just before its code.
#[cfg(target_os = "linux")]
#[test]
fn the_manual_adds_a_problem_with_no_change_to_the_tool() {
    let project = Project::empty();
    for entry in walkdir::WalkDir::new(repository()).into_iter().filter_entry(|entry| {
        !["target", ".git"].iter().any(|skipped| entry.file_name() == *skipped)
    }) {
        let path = entry.unwrap().into_path();
        if let Ok(text) = fs::read_to_string(&path) {
            project.write(path.strip_prefix(repository()).unwrap().to_str().unwrap(), &text);
        }
    }
    let manual = project.read("scripts/README.md");
    let steps = manual.split("## Adding a problem").nth(1).unwrap().split("\n## ").next().unwrap();
    let parts: Vec<&str> = steps.split("```").collect();
    for pair in parts.chunks_exact(2).filter(|pair| !pair[1].starts_with("sh")) {
        let name = pair[0].rsplit('`').nth(1).unwrap();
        project.write(name, pair[1].split_once('\n').unwrap().1);
    }

    let bundle = stdout(&project.xtask(&["bundle", "sum"]).success());
    project.command(project.compile(&bundle)).write_stdin("4 5\n").assert().stdout("9\n");
    let report = stdout(&project.xtask(&["judge", "sum"]).success());
    assert_contains(report, &["samples/official-1", "81/81", "82 of 82 cases passed"]);
}
