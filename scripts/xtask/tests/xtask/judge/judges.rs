//! What differs from judge to judge: its Rust, its limits and its flags.

use super::languages::is_missing;
use super::{actor, on_sample, project, set};
use crate::project::{assert_contains, Libraries, Project};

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
        assert_contains(report, &["app: CE", "atcoder has Rust 1.89", "1.91", "main.rs:2"]);
    }
    project.xtask(&["bundle", "app", "--judge=codeforces"]).code(1);
    project.xtask(&["bundle", "app", "--judge=baekjoon"]).success();
}

#[test]
#[cfg(unix)]
fn without_clippy_a_note_says_that_the_check_was_not_made() {
    use crate::project::{stderr, stdout};

    let project = project();
    let sysroot = stdout(&project.command("rustc").args(["--print", "sysroot"]).assert());
    std::os::unix::fs::symlink(format!("{}/bin/rustc", sysroot.trim()), project.path("rustc"))
        .unwrap();
    let mut tool = project.command(env!("CARGO_BIN_EXE_xtask"));
    tool.env("RUSTC", project.path("rustc")).args(["bundle", "app", "--judge=atcoder"]);
    assert_contains(stderr(&tool.assert().success()), &["not checked without clippy"]);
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
               #ifdef NAME\nprintf(\"%d %d\", a[0], a[1]);\n#endif\n}";
    let java = "public class Main { public static void main(String[] a) { \
                if (System.getProperty(\"KEY\").equals(\"VALUE\")) System.out.println(\"1 2\"); } }";
    for (judge, name, key, value) in [
        ("baekjoon", "BOJ", "BOJ", "1"),
        ("codeforces", "ONLINE_JUDGE", "ONLINE_JUDGE", "true"),
        ("atcoder", "ATCODER", "stdout.encoding", "UTF-8"),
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
