//! The user's own set-up: a pinned toolchain, and Cargo's settings.

use super::squeezed;
use crate::project::{assert_contains, stderr, stdout, Libraries, Project};
use assert_cmd::assert::Assert;

/// A program for AtCoder, which has `kit` and so `base`.
fn contest() -> Project {
    let files = "
--- app/Cargo.toml
kit = { path = \"../kit\" }
--- app/src/main.rs
fn main() { println!(\"{}\", kit::seven()); }
--- kit/Cargo.toml
base = { path = \"../base\" }
--- kit/src/lib.rs
pub fn seven() -> u8 { base::six() + 1 }
--- base/src/lib.rs
pub fn six() -> u8 { 6 }";
    let project = Project::new(files, Libraries::ThirdParty);
    let crates = "judges.atcoder.crates = [{ name = 'kit', version = '1.0.0' }]\n";
    project.write("Cargo.toml", &(project.read("Cargo.toml") + crates));
    project.write("samples/app/1.in", "");
    project.write("samples/app/1.out", "7");
    project
}

/// Runs the tool as from a shell, where no `cargo test` has chosen a toolchain.
fn judge(project: &Project, flags: &[&str]) -> Assert {
    let mut command = project.command(env!("CARGO_BIN_EXE_xtask"));
    command
        .env_remove("RUSTUP_TOOLCHAIN")
        .env_remove("CARGO")
        .args(["judge", "app"])
        .args(flags)
        .assert()
}

#[test]
fn cargos_settings_do_not_reach_the_judges_crates() {
    let project = contest();
    let settings =
        "\nbuild.build-dir = 'elsewhere'\nprofile.release = { panic = 'abort', lto = true }";
    project.write(".cargo/config.toml", &(project.read(".cargo/config.toml") + settings));
    assert_contains(stdout(&judge(&project, &["--judge=atcoder"]).success()), &["1 of 1"]);
}

#[test]
fn a_failure_of_cargo_or_of_the_tool_is_no_compile_error() {
    let project = contest();
    project.write("crates/app/src/main.rs", "fn main() { print!(env!(\"HOME\")) }");
    assert_contains(stderr(&judge(&project, &[]).code(1).stdout("")), &["HOME"]);
    project.write("crates/app/build.rs", "fn main() { panic!() }");
    for flags in [&["--quick"][..], &[]] {
        assert_contains(stderr(&judge(&project, flags).code(1).stdout("")), &["Cargo failed"]);
    }
}

/// `PINS` lists the folders of toolchains from 1.70 to 1.90.
#[test]
#[ignore = "needs rustup, and other toolchains in PINS"]
fn a_pinned_toolchain_is_obeyed() {
    for folder in std::env::split_paths(&std::env::var_os("PINS").expect("PINS should be set")) {
        let project = contest();
        project.write("rust-toolchain.toml", &format!("toolchain.path = {folder:?}"));
        for flags in [&["--quick"][..], &[], &["--judge=atcoder"]] {
            let run = judge(&project, flags).success();
            assert_contains(squeezed(&stdout(&run)), &["1/1 AC"]);
            let is_too_old = folder.to_str().unwrap().contains("1.70") && flags != ["--quick"];
            assert_eq!(stderr(&run).contains("Rust 1.70 is too old for bundling"), is_too_old);
        }
        project
            .write("crates/app/src/main.rs", "fn main() { println!(\"{}\", 6u8.strict_add(1)); }");
        for flags in [&["--quick"][..], &[], &["--source=crates/app/src/main.rs"]] {
            assert_contains(stdout(&judge(&project, flags).code(1)), &["app: CE", "strict_add"]);
        }
    }
}
