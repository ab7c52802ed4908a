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
    for (game, most) in [("divide-game", 86_000), ("easy-game", 34_000), ("prime-game", 61_000)] {
        let bundle = stdout(&project.xtask(&["bundle", game]).success().stderr(""));
        assert!(bundle.len() <= most, "{game} takes {} bytes", bundle.len());
        let method = project.read(&format!("crates/{game}/src/lib.rs")).replace('\r', "");
        let main = project.read(&format!("crates/{game}/src/main.rs")).replace('\r', "");
        assert_contains(&bundle, &[&main, method.split("\n\n").next().unwrap()]);
        assert!(["mod explain", "#[test]", "cfg(test)", ".cargo", "memchr"]
            .iter()
            .all(|it| !bundle.contains(it)));

        let program = project.compile(&bundle);
        for input in
            fs::read_dir(project.path("samples").join(game)).unwrap().map(|it| it.unwrap().path())
        {
            if input.extension() == Some("in".as_ref()) && input.with_extension("out").exists() {
                let got = stdout(
                    &project.command(&program).pipe_stdin(&input).unwrap().assert().success(),
                );
                let expected = fs::read_to_string(input.with_extension("out")).unwrap();
                assert!(got.split_whitespace().eq(expected.split_whitespace()), "{input:?}: {got}");
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn every_game_fits_at_codeforces_with_its_line_breaks_and_its_method() {
    let project = copy_of_the_repository();
    for game in ["divide-game", "easy-game", "prime-game"] {
        let run = project.xtask(&["bundle", game, "--judge=codeforces"]).success();
        assert!(!stderr(&run).contains("compacted"), "{}", stderr(&run));
        let method = project.read(&format!("crates/{game}/src/lib.rs")).replace('\r', "");
        assert_contains(stdout(&run), &[method.split("\n\n").next().unwrap()]);
    }
}

#[test]
fn a_new_problem_is_judged_and_bundled_and_nothing_is_overwritten() {
    let project = copy_of_the_repository();
    project.write("samples/sum/1.in", "1 -4000000000\n");
    project.write("samples/sum/1.out", "-3999999999\n");
    let advice = ["main.rs", "cargo xtask judge sum -o Main.rs"];
    assert_contains(stdout(&project.xtask(&["new", "sum"]).success()), &advice);
    let run = project.xtask(&["judge", "sum", "-o", "Main.rs"]).success().stderr("");
    assert_contains(stdout(&run), &["1 of 1 cases passed"]);
    assert!(project.read("Main.rs").len() <= 48_000);
    assert!(["Displayed", "Spaced"].iter().all(|it| !project.read("Main.rs").contains(it)));
    let example = project.read("crates/sum/src/main.rs");
    assert_contains(project.read("Main.rs"), &[&example[example.find("use common").unwrap()..]]);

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

/// A problem on `common`, with `main` as its source.
fn problem(main: &str) -> Project {
    let project = copy_of_the_repository();
    project.xtask(&["new", "mine"]).success();
    project.write("crates/mine/src/main.rs", main);
    project
}

#[test]
#[ignore = "slow"]
fn a_commented_solution_fits_at_codeforces_as_written() {
    let readme = fs::read_to_string(repository().join("crates/common/README.md")).unwrap();
    let example = readme.split("```rust").nth(1).unwrap().split("```").next().unwrap();
    let example = &example[example.find("use common").unwrap()..];
    for (main, size, input, output) in [
        (example, 22_000, "4 5\n-1 0", "9\n-1\n"),
        (&example.replace("Ok(())", "Ok(_ = input.line())"), 10_000, "1 2", "3\n"),
    ] {
        let main = format!("{}\n// {}\n", main.trim(), "x".repeat(size - main.len()));
        let project = problem(&main);
        let run = project.xtask(&["bundle", "mine", "--judge", "codeforces"]).success();
        assert!(
            stdout(&run).contains(&main.replace('\r', "")) && !stderr(&run).contains("compacted")
        );
        let program = project.compile(&stdout(&run));
        project.command(program).write_stdin(input).assert().stdout(output);
    }
}

#[test]
#[ignore = "slow"]
fn floats_and_tuples_are_bundled_for_a_program_that_prints_them() {
    for (value, printed) in [("1.0 / 4.0", "0.25\n"), ("(1, 'a')", "1 a\n")] {
        let main = format!("fn main() {{ common::run(|_, output| Ok(output.line({value})?)); }}");
        let project = problem(&main);
        let bundle = stdout(&project.xtask(&["bundle", "mine"]).success().stderr(""));
        assert!(!bundle.contains("Sieve"));
        project.command(project.compile(&bundle)).assert().stdout(printed);
    }
}

#[test]
#[ignore = "slow"]
fn ordinary_code_on_common_moves_up_to_atcoders_edition() {
    let main = "use common::{output::Writer, Input, Outcome, Output};
        use std::collections::{BTreeMap, BinaryHeap};
        fn twice<T>(make: impl Fn() -> Option<T>) -> bool { let _held = make(); make().is_some() }
        fn own_writer() -> Outcome {
            let mut output = Writer::new(std::io::stderr());
            Ok(output.join([1], \"\")?)
        }
        fn solve(input: &mut Input, output: &mut Output) -> Outcome {
            let mut heap = BinaryHeap::from(input.list::<String>(2)?);
            let mut map = BTreeMap::from([(input.index()?, input.line()?)]);
            while let Some(word) = heap.pop() { output.line(&word)? }
            if let Ok(n) = input.parse::<u8>() { output.row([n])? } else { own_writer()? }
            while let Some((_, line)) = map.pop_first() { writeln!(output, \"{line}\")? }
            Ok(output.join([twice(|| Some(1))], \"\")?)
        }
        fn main() -> std::process::ExitCode {
            std::thread::spawn(|| common::run(solve)).join().unwrap()
        }";
    let project = problem(main);
    let bundle = stdout(&project.xtask(&["bundle", "mine", "--judge", "atcoder"]).success());
    let mut program = project.command(project.compile(&bundle));
    program.write_stdin("a b 1\nc d\n").assert().stdout("b\na\nc d\ntrue\n");
}

#[test]
#[ignore = "slow"]
fn a_contestants_habits_hold_in_a_bundle_for_each_judge_and_edition() {
    let project = problem(include_str!("../../../../crates/common/tests/programs/habits.rs"));
    let manifest = "crates/mine/Cargo.toml";
    for (judge, edition) in [("baekjoon", "2021"), ("atcoder", "2021"), ("codeforces", "2024")] {
        let own = project.read(manifest).replace("2021", edition).replace("1.70", "1.85");
        project.write(manifest, &own);
        let run = project.xtask(&["bundle", "mine", "--judge", judge]).success();
        let bundle = stdout(&run);
        assert!(!stderr(&run).contains("warning"), "{}", stderr(&run));
        for needed_in_2024 in ["unsafe extern \"system\"", "unsafe(link_section"] {
            assert_eq!(bundle.contains(needed_in_2024), judge != "baekjoon");
        }
        let program = project.compile(&bundle);
        for (habit, output) in [
            ("exit", "1\n2\n3\nfound"),
            ("println", "0 <0>\n0\n()\n\n"),
            ("thread", "before\ninside\nafter\n"),
        ] {
            project.command(&program).arg(habit).write_stdin("1").assert().success().stdout(output);
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_quick_build_optimises_a_library_from_outside_the_workspace() {
    let (project, outside) =
        (problem("fn main() { print!(\"{}\", far::LEVEL) }"), Project::empty());
    outside.write("Cargo.toml", "package = { name = 'far', edition = '2021' }");
    outside.write(
        "build.rs",
        "fn main() { print!(\"cargo:rustc-env=LEVEL={}\", std::env::var(\"OPT_LEVEL\").unwrap()) }",
    );
    outside.write("src/lib.rs", "pub const LEVEL: &str = env!(\"LEVEL\");");
    let manifest = "crates/mine/Cargo.toml";
    project
        .write(manifest, &format!("{}far.path = {:?}", project.read(manifest), outside.path("")));
    project.write("samples/mine/1.in", "");
    project.write("samples/mine/1.out", "2");
    project.xtask(&["judge", "mine", "--quick"]).success();
}

#[test]
fn the_first_problem_of_a_workspace_remembers_its_judge() {
    let project = Project::empty();
    project.write("lib/Cargo.toml", "package = { name = 'common', edition = '2021' }\n[workspace]");
    project.write("lib/src/lib.rs", "");
    let workspace = "[workspace]\nmembers = ['crates/*']\nexclude = ['lib']\nresolver = '2'\n\
                     dependencies.common.path = 'lib'\n[workspace.metadata]\n";
    project.write("Cargo.toml", &(workspace.to_owned() + &judges_for_this_machine()));
    assert_contains(stderr(&project.xtask(&["new", "a"]).code(1)), &["too old", "update it"]);
    assert!(!project.path("crates").exists());
    project.write("lib/print/Cargo.toml", "package = { name = 'common-print', edition = '2021' }");
    project.write("lib/print/src/lib.rs", "");
    project.xtask(&["new", "a", "--judge", "nobody"]).code(1);
    assert_contains(
        stdout(&project.xtask(&["new", "a", "--judge", "atcoder"]).success()),
        &["--quick"],
    );
    assert_contains(project.read("crates/a/Cargo.toml"), &["edition = \"2024\"", "mb = 1024"]);
    project.write("crates/a/src/main.rs", "fn main() {}");
    assert_contains(stdout(&project.xtask(&["bundle", "a"]).success()), &["--cfg atcoder"]);
}
