//! What differs from judge to judge: its Rust, its limits and its flags.

use super::languages::is_missing;
use super::{actor, on_sample, project, set};
use crate::project::{assert_contains, stderr, stdout, Libraries, Project};

/// The tool, with a rustup that has only the toolchains in the project's folder `rustup`.
fn without_old_toolchains(project: &Project) -> assert_cmd::Command {
    let sysroot = stdout(&project.command("rustc").args(["--print", "sysroot"]).assert());
    let mut tool = project.command(env!("CARGO_BIN_EXE_xtask"));
    tool.env("RUSTUP_HOME", project.path("rustup")).env("RUSTUP_TOOLCHAIN", sysroot.trim());
    tool
}

/// The last folder in `PINS` has Rust 1.89.
#[test]
#[cfg(unix)]
#[ignore = "needs rustup, and other toolchains in PINS"]
fn the_judges_own_rust_is_used_unpinned_if_it_is_installed() {
    let pins = std::env::var_os("PINS").expect("PINS should be set");
    let (project, old) = (project(), std::env::split_paths(&pins).last().unwrap());
    let folder = project.path("rustup/toolchains");
    std::fs::create_dir_all(&folder).unwrap();
    std::os::unix::fs::symlink(old, folder.join(format!("1.89.0-{}", crate::project::host())))
        .unwrap();
    let judge = |flag: &str| {
        let flags = ["judge", "app", "--judge=atcoder", "--samples=samples", flag];
        without_old_toolchains(&project).args(flags).assert()
    };
    assert!(!stderr(&judge("-oMain.rs").success()).contains("rustup"));
    project
        .write("crates/app/src/main.rs", "fn main() { _ = bool::try_from(1u8); print!(\"1 2\") }");
    assert_contains(stdout(&judge("-oMain.rs").code(1)), &["app: CE", "atcoder's Rust 1.89"]);
    assert_contains(stdout(&judge("--source=crates/app/src/main.rs").code(1)), &["app: CE"]);
}

#[test]
fn python_prints_long_integers_at_atcoder() {
    if !is_missing("python3") {
        let project = project();
        project.write("a.py", "print(str(10 ** 5000)[0], 2)");
        on_sample(&project, &["--judge=atcoder", "--source=a.py"], 0);
    }
}

#[test]
fn a_library_call_that_the_judges_rust_lacks_is_a_compile_error() {
    if is_missing("clippy-driver") {
        return;
    }
    let project = project();
    let main = "fn main() {\n    println!(\"{} 2\", 3u32.strict_sub(2));\n}";
    project.write("crates/app/src/main.rs", main);
    for source in [&[][..], &["--source=crates/app/src/main.rs"]] {
        let report = on_sample(&project, &[&["--judge=atcoder"], source].concat(), 1);
        assert_contains(report, &["app: CE", "main.rs:2"]);
    }
    // A clippy.toml above the temporary folder changes nothing.
    project.write("tmp/clippy.toml", "msrv = '1.95'");
    let mut tool = without_old_toolchains(&project);
    tool.env("TMPDIR", project.path("tmp")).args(["bundle", "app", "--judge=codeforces"]);
    assert_contains(stderr(&tool.assert().code(1)), &["codeforces has Rust 1.89", "1.91"]);
    project.xtask(&["bundle", "app", "--judge=baekjoon"]).success();
}

#[test]
#[cfg(unix)]
fn without_clippy_a_note_says_that_the_check_was_not_made() {
    let project = project();
    let sysroot = stdout(&project.command("rustc").args(["--print", "sysroot"]).assert());
    std::os::unix::fs::symlink(format!("{}/bin/rustc", sysroot.trim()), project.path("rustc"))
        .unwrap();
    let mut tool = without_old_toolchains(&project);
    tool.env("RUSTC", project.path("rustc")).args([
        "bundle",
        "app",
        "--judge=atcoder",
        "-oMain.rs",
    ]);
    let notes = ["not checked without clippy", "`rustup toolchain install 1.89 --profile minimal`"];
    assert_contains(stderr(&tool.assert().success()), &notes);
}

#[test]
fn the_memory_limit_follows_the_judge() {
    let project = Project::new("\n--- app/src/main.rs\nfn main() {}", Libraries::Own);
    project.write("samples/app/mine.in", "");
    for (judge, limit) in [("atcoder", "1024 MB"), ("codeforces", "256 MB")] {
        assert_contains(on_sample(&project, &["--quick", "--judge", judge], 0), &[limit]);
    }
}

#[test]
#[cfg(unix)]
fn the_stack_is_the_judges() {
    let project = project();
    project.write("Cargo.toml", &(project.read("Cargo.toml") + "judges.baekjoon.stack-mb = 4"));
    assert_contains(on_sample(&project, &["--program", &actor("recurse")], 1), &["RE on mine"]);
}

#[test]
fn a_binarys_own_way_to_compare_decides() {
    for of_the_package in ["tolerance = 0.5".to_owned(), format!("checker = {:?}", actor("exit 0"))]
    {
        let (project, near) = (project(), actor("say '1.0 2'"));
        set(&project, &of_the_package);
        on_sample(&project, &["--program", &near], 0);
        set(&project, "bin.app.compare = 'lines'");
        assert_contains(on_sample(&project, &["--program", &near], 1), &["line 1 should be"]);
    }
}

#[test]
fn a_saved_bundle_gets_its_edition_and_a_helper_gets_the_packages() {
    let project = project();
    let chain = "fn main() { if let Some(n) = Some(1) && n > 0 { println!(\"{n} 2\") } }";
    project.write("Main.rs", &format!("// Crate:   a\n// Compile: rustc --edition 2024\n{chain}"));
    on_sample(&project, &["--source", "Main.rs"], 0);
    project.write("gen.rs", chain);
    on_sample(&project, &["--source", "gen.rs"], 1);
    let manifest = "crates/app/Cargo.toml";
    project.write(manifest, &project.read(manifest).replace("2021", "2024"));
    let flags =
        ["--samples=samples", "--generator=gen.rs", "--seeds=1", "--program", &actor("echo")];
    project.xtask(&[&["judge", "app"], &flags[..]].concat()).success();
}

#[test]
#[ignore = "slow"]
fn cpp_and_java_get_each_judges_standard_and_defines() {
    let project = project();
    let cpp = "#include <algorithm>\n#include <cstdio>\nint main() { int a[] = {2, 1}; std::ranges::sort(a);\n\
               #if defined NAME && __cplusplus > 202002\nprintf(\"%d %d\", a[0], a[1]);\n#endif\n}";
    let java = "public class Main { public static void main(String[] a) { \
                if (System.getProperty(\"KEY\").equals(\"VALUE\")) System.out.println(\"1 2\"); } }";
    for (judge, name, key, value) in [
        ("baekjoon", "BOJ", "BOJ", "1"),
        ("codeforces", "ONLINE_JUDGE", "ONLINE_JUDGE", "true"),
        ("atcoder", "ATCODER", "ONLINE_JUDGE", "true"),
    ] {
        project.write("a.cpp", &cpp.replace("NAME", name));
        project.write("a.java", &java.replace("KEY", key).replace("VALUE", value));
        for (compiler, file) in [("g++", "a.cpp"), ("javac", "a.java")] {
            if !is_missing(compiler) {
                on_sample(&project, &["--judge", judge, "--source", file], 0);
            }
        }
    }
}
