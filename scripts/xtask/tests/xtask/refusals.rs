//! What cannot be bundled gets an error that names the crate and the reason.

use crate::project::{assert_contains, Libraries, Project};

fn refuses(project: &Project, arguments: &[&str], message: &[&str]) {
    let earlier = "// Crate:   app\n// Compile: rustc --edition 2021\n";
    project.write("Main.rs", earlier);
    let run = project.xtask(&[&["bundle", "-o", "Main.rs"], arguments].concat()).code(1).stdout("");
    assert_contains(&run.get_output().stderr, message);
    assert_contains(&run.get_output().stderr, &["Main.rs is not written"]);
    assert_eq!(project.read("Main.rs"), earlier);
}

fn refuses_library(files: &str, reason: &str) {
    let project = Project::with_library(files, Libraries::ThirdParty);
    refuses(&project, &["app"], &["cannot bundle `culprit", reason]);
}

#[test]
fn a_build_script_whose_output_is_needed() {
    let files = r#"mod made { include!(concat!(env!("OUT_DIR"), "/run.rs")); }
pub use made::run;
--- culprit/build.rs
fn main() {
    std::fs::write(std::env::var("OUT_DIR").unwrap() + "/run.rs", "pub fn run() {}").unwrap();
}"#;
    refuses_library(
        files,
        "lib.rs:1:12: in `include!`: it needs the output of its build script (OUT_DIR)",
    );
}

#[test]
fn a_native_library() {
    let files = "pub fn run() {}\n--- culprit/build.rs\n\
                 fn main() { println!(\"cargo:rustc-link-lib=m\"); }";
    refuses_library(files, "links the native library `m`");
}

#[test]
fn a_variable_of_this_machine() {
    refuses_library("pub fn run() { print!(env!(\"HOME\")); }", "environment variable HOME");
}

#[test]
fn a_feature_named_by_a_macro_argument() {
    let files = "macro_rules! gate { ($name:literal) => { cfg!(feature = $name) }; }\n\
                 pub fn run() { assert!(gate!(\"default\")); }\n\
                 --- culprit/Cargo.toml\n[features]\ndefault = []";
    refuses_library(files, "the name of a feature as an argument");
}

#[test]
fn broken_code() {
    refuses_library("pub fn run() { let _: u8 = \"text\"; }", "mismatched types");
    refuses_library("\npub fn run() { let; }", "lib.rs:2");
    refuses_library("mod absent;", "module `absent` has no file");
    refuses_library("#[path = \"lib.rs\"] mod again;", "includes itself");
}

#[test]
fn wrong_names_sizes_and_platforms() {
    let library = format!("pub fn run() {{ print!(\"{}\"); }}", "x".repeat(70_000));
    let project = Project::with_library(&library, Libraries::Own);
    refuses(&project, &["ap"], &["`ap` does not name a problem; known: app"]);
    refuses(&project, &["app", "--judge", "x"], &["known: atcoder, baekjoon, codeforces"]);
    refuses(
        &project,
        &["app", "--judge", "codeforces"],
        &["codeforces allows 64000:\n    700", "  culprit 1.0.0\n"],
    );

    let table =
        "[workspace.metadata.judges.rare]\nedition = '2021'\nflags = []\nsource-limit = 1\n\
                 target = 'sparc64-unknown-netbsd'";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + table));
    refuses(
        &project,
        &["app", "--judge", "rare"],
        &["run `rustup target add sparc64-unknown-netbsd`"],
    );
}
