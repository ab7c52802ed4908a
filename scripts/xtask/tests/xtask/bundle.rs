//! Each fixture's bundle must print what `cargo run` prints.
//!
//! Before its first file, a fixture may say what the pruned bundle `has:` and `lacks:`.

use crate::project::{assert_contains, stdout, Libraries, Project};

fn check(fixture: &str, libraries: Libraries, flags: &[&str]) {
    let project = Project::new(fixture, libraries);
    let expected = stdout(
        &project.command("cargo").args(["run", "--quiet", "--package=app"]).assert().success(),
    );
    let bundle = stdout(&project.xtask(&[&["bundle", "app"], flags].concat()).success().stderr(""));
    project.command(project.compile(&bundle)).assert().success().stdout(expected);

    assert!(!bundle.contains(project.path("").to_str().unwrap()) && !bundle.contains(".cargo"));
    for line in fixture.lines().filter(|_| flags.is_empty()) {
        assert_contains(&bundle, &Vec::from_iter(line.strip_prefix("has: ")));
        assert!(
            line.strip_prefix("lacks: ").is_none_or(|text| !bundle.contains(text)),
            "{line}\n{bundle}"
        );
    }
}

macro_rules! fixtures {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let fixture = include_str!(concat!("../fixtures/", stringify!($name), ".txt"));
            check(fixture, Libraries::Own, &[]);
            check(fixture, Libraries::ThirdParty, &[]);
        }
    )*};
}

fixtures!(dependencies, editions, features, files, macros, paths, pruning, tokens);

#[test]
fn crates_from_the_registry() {
    check(include_str!("../fixtures/crates-io.txt"), Libraries::Own, &[]);
}

#[test]
fn no_prune_keeps_what_is_unused() {
    let fixture = include_str!("../fixtures/pruning.txt")
        .replace("fn dead_in", "#[allow(unused)] fn dead_in");
    check(&fixture, Libraries::ThirdParty, &["--no-prune"]);
    let run = Project::new(&fixture, Libraries::Own).xtask(&["bundle", "app", "--no-prune"]);
    assert_contains(stdout(&run.success()), &["struct DeadStruct", "mod idle"]);
}

#[test]
fn a_crate_that_acts_without_being_named_stays() {
    let fixture = "
--- app/Cargo.toml
hook = { path = \"../hook\" }
--- app/src/main.rs
use hook as _;
extern \"C\" { fn hooked() -> u8; }
fn main() { println!(\"{}\", unsafe { hooked() }); }
--- hook/src/lib.rs
#[no_mangle] pub extern \"C\" fn hooked() -> u8 { 7 }";
    check(fixture, Libraries::ThirdParty, &[]);
}

#[test]
fn each_judge_brings_its_own_flags_and_cfgs() {
    let fixture = "
--- app/src/main.rs
#[cfg(ONLINE_JUDGE)] fn main() { println!(\"online\"); }
#[cfg(not(ONLINE_JUDGE))] fn main() { println!(\"offline\"); }";
    let project = Project::new(fixture, Libraries::Own);
    for (judge, flags, word) in [
        ("codeforces", "-O --cfg ONLINE_JUDGE", "online"),
        ("atcoder", "-C opt-level=3", "offline"),
    ] {
        let expected = format!(
            "// Crate:   app\n// Compile: rustc --edition 2021 {flags} -o Main Main.rs\n\n\
             fn main() {{\n\tprintln!(\"{word}\");\n}}\n"
        );
        project.xtask(&["bundle", "app", "--judge", judge, "-o", "out.rs"]).success().stdout("");
        assert_eq!(project.read("out.rs"), expected);
    }
}
