//! This very workspace: its games' bundles, and a new problem in it.

use crate::project::{
    assert_contains, judges_for_this_machine, repository, stderr, stdout, Project,
};
use std::fs;

fn copy_of_the_repository() -> Project {
    let project = Project::empty();
    let is_source = |it: &walkdir::DirEntry| {
        !["target", ".git", "fuzz"].iter().any(|name| it.file_name() == *name)
    };
    for entry in walkdir::WalkDir::new(repository()).into_iter().filter_entry(is_source) {
        let path = entry.unwrap().into_path();
        if let Ok(text) = fs::read_to_string(&path) {
            project.write(path.strip_prefix(repository()).unwrap().to_str().unwrap(), &text);
        }
    }
    let moved = format!("{}default-judge", judges_for_this_machine());
    project.write("Cargo.toml", &project.read("Cargo.toml").replace("default-judge", &moved));
    project
}

#[test]
fn every_game_bundles_as_written_clean_and_right() {
    let project = copy_of_the_repository();
    for game in ["divide-game", "easy-game", "prime-game"] {
        let bundle = stdout(&project.xtask(&["bundle", game]).success().stderr(""));
        assert!(
            stdout(&project.xtask(&["bundle", game])) == bundle,
            "{game} differs from run to run"
        );
        let method = project.read(&format!("crates/{game}/src/lib.rs")).replace('\r', "");
        let main = project.read(&format!("crates/{game}/src/main.rs")).replace('\r', "");
        assert_contains(&bundle, &[&main, method.split("\n\n").next().unwrap()]);
        assert!(["mod explain", "#[test]", "cfg(test)", ".cargo"]
            .iter()
            .all(|it| !bundle.contains(it)));

        let program = project.compile(&bundle);
        for input in
            fs::read_dir(project.path("samples").join(game)).unwrap().map(|it| it.unwrap().path())
        {
            if input.extension() == Some("in".as_ref()) {
                let got = stdout(
                    &project.command(&program).pipe_stdin(&input).unwrap().assert().success(),
                );
                let expected = fs::read_to_string(input.with_extension("out")).unwrap();
                assert!(got.split_whitespace().eq(expected.split_whitespace()), "{input:?}: {got}");
            }
        }
        // It fails on a bundle that is over the limit.
        project.xtask(&["bundle", game, "--judge", "codeforces"]).success();
    }
}

#[test]
fn a_new_problem_is_judged_and_bundled_and_nothing_is_overwritten() {
    let project = copy_of_the_repository();
    project.write("samples/sum/1.in", "1 -4000000000\n");
    project.write("samples/sum/1.out", "-3999999999\n");
    assert_contains(
        stdout(&project.xtask(&["new", "sum"]).success()),
        &["main.rs", "cargo xtask judge sum"],
    );
    assert_contains(stdout(&project.xtask(&["judge", "sum"]).success()), &["1 of 1 cases passed"]);

    let readme = project.read("crates/common/README.md");
    let example = readme.split("```rust").nth(1).unwrap().split("```").next().unwrap();
    project.write("crates/sum/src/main.rs", example);
    let bundle = stdout(&project.xtask(&["bundle", "sum"]).success().stderr(""));
    project.command(project.compile(&bundle)).write_stdin("4 5\n-1 0").assert().stdout("9\n-1\n");

    for (name, reason) in [
        ("sum", "already"),
        ("prime_game", "already"),
        ("1850A", "try `p1850a`"),
        ("../x", "cannot name"),
        ("deps", "forbidden"),
    ] {
        assert_contains(stderr(&project.xtask(&["new", name]).code(1)), &[reason]);
    }
    assert_eq!(project.read("crates/sum/src/main.rs"), example);
    assert!(!project.path("crates/deps").exists() && !project.path("samples/deps").exists());
}

#[test]
fn the_first_problem_of_a_workspace_remembers_its_judge() {
    let project = Project::empty();
    project.write("lib/Cargo.toml", "package = { name = 'common', edition = '2021' }\n[workspace]");
    project.write("lib/src/lib.rs", "");
    let workspace = "[workspace]\nmembers = ['crates/*']\nexclude = ['lib']\nresolver = '2'\n\
                     dependencies.common.path = 'lib'\n[workspace.metadata]\n";
    project.write("Cargo.toml", &(workspace.to_owned() + &judges_for_this_machine()));
    project.xtask(&["new", "a", "--judge", "nobody"]).code(1);
    assert_contains(
        stdout(&project.xtask(&["new", "a", "--judge", "atcoder"]).success()),
        &["--quick"],
    );
    assert_contains(project.read("crates/a/Cargo.toml"), &["edition = \"2024\""]);
    project.write("crates/a/src/main.rs", "fn main() {}");
    assert_contains(stdout(&project.xtask(&["bundle", "a"]).success()), &["--cfg atcoder"]);
}
