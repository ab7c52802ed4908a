//! The bundler in a user's own project: naming a binary, choosing a judge, and saving the result.

use crate::project::{assert_contains, host, stderr, stdout, Libraries, Project};

#[test]
fn each_judge_brings_its_own_edition_flags_and_cfgs() {
    let files = "
--- app/src/main.rs
#[cfg(ONLINE_JUDGE)] fn main() { println!(\"codeforces\"); }
#[cfg(atcoder)] fn main() { println!(\"atcoder\"); }
#[cfg(mine)] fn main() { println!(\"mine\"); }";
    let project = Project::new(files, Libraries::Own);
    let table = format!(
        "judges.mine = {{ edition = '2021', flags = ['--cfg', 'mine'], target = '{}', source-limit = 999 }}",
        host()
    );
    project.write("Cargo.toml", &(project.read("Cargo.toml") + &table));
    for (judge, command) in [
        ("codeforces", "2021 -O --cfg ONLINE_JUDGE"),
        ("atcoder", "2024 -C opt-level=3 --cfg atcoder"),
        ("mine", "2021 --cfg mine"),
    ] {
        project.xtask(&["bundle", "app", "--judge", judge, "-o", "out.rs"]).success().stdout("");
        let bundle = project.read("out.rs");
        let (header, rest) = bundle.split_once("// Checksum: ").unwrap();
        let compile = format!("rustc --edition {command} -o Main Main.rs");
        assert_eq!(header, format!("// Crate:   app\n// Compile: {compile}\n"));
        assert_eq!(rest[8..], format!("\n\nfn main() {{ println!(\"{judge}\"); }}\n"));
    }
}

#[test]
fn a_binary_is_named_by_its_package_its_file_or_the_current_folder() {
    let files = "
--- abc300/src/bin/a.rs
fn main() { println!(\"300\"); }
--- abc301/src/bin/a.rs
fn main() { println!(\"301\"); }
--- abc301/src/bin/b.rs
fn main() {}";
    let project = Project::new(files, Libraries::Own);
    let bundle = |folder: &str, name: &str| {
        let mut command = project.command(env!("CARGO_BIN_EXE_xtask"));
        command.current_dir(project.path(folder)).args(["bundle", name]).assert()
    };
    for (folder, name) in
        [("", "abc301/a"), ("", "crates/abc301/src/bin/a.rs"), ("crates/abc301/src", "a")]
    {
        assert_contains(
            stdout(&bundle(folder, name).success()),
            &["// Crate:   abc301/a\n", "\"301\""],
        );
    }
    assert_contains(stdout(&bundle("", "abc300").success()), &["\"300\""]);
    assert_contains(stderr(&bundle("", "a").code(1)), &["name one of: abc300/a, abc301/a\n"]);
    assert_contains(stderr(&bundle("", "abc301").code(1)), &["name one of: abc301/a, b\n"]);
}

#[test]
fn errors_and_warnings_point_at_the_source() {
    let project =
        Project::new("\n--- app/src/main.rs\nmod dp;\nfn main() { dp::f(); }", Libraries::Own);
    for (line, exit_code, message) in
        [("let _n: u8 = \"é\";", 1, "mismatched types"), ("let n = 1;", 0, "unused variable")]
    {
        project.write(
            "crates/app/src/dp.rs",
            &format!("#[cfg(test)]\nfn gone() {{}}\npub fn f() {{\n    {line}\n}}"),
        );
        for judge in ["baekjoon", "atcoder"].into_iter().take(1 + exit_code as usize) {
            let run = project.xtask(&["bundle", "app", "--judge", judge]).code(exit_code);
            assert_contains(stderr(&run), &[message, "dp.rs:4:", &format!("4 |     {line}\n")]);
        }
    }
}

#[cfg(unix)]
#[test]
fn code_that_needs_unix_does_not_go_to_windows_in_silence() {
    let project = Project::new("\n--- app/src/main.rs\n", Libraries::Own);
    let messages = |main: &str| {
        project.write("crates/app/src/main.rs", main);
        stderr(&project.xtask(&["bundle", "app", "--judge", "codeforces"]))
    };
    let code = "{ use std::os::{raw::c_int, unix::io::RawFd}; let _: RawFd = 1 as c_int; }";
    // It is an error where the Windows target is installed, and a warning elsewhere.
    assert_contains(messages(&format!("fn main() {code}")), &["unix", "main.rs:1"]);
    assert_eq!(messages(&format!("fn main() {{ #[cfg(unix)] {code} }}")), "");
    let for_windows = "#[cfg(not(unix))] extern \"C\" { fn _getch() -> i32; }\n\
                       fn main() { #[cfg(not(unix))] unsafe { _getch() }; }";
    assert_eq!(messages(for_windows), "");
    let foreign = "extern \"C\" { fn fork() -> i32; }\nfn main() { unsafe { fork() }; }";
    assert_contains(messages(foreign), &["main.rs:1:1", "that these functions exist there"]);
}

#[cfg(unix)]
#[test]
fn saving_keeps_the_mode_follows_links_and_appends_to_what_is_open() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{symlink, PermissionsExt};

    let project = Project::new("\n--- app/src/main.rs\nfn main() {}", Libraries::Own);
    project.write("private.rs", "");
    fs::set_permissions(project.path("private.rs"), Permissions::from_mode(0o600)).unwrap();
    for file in ["private.rs", "new.rs"] {
        let link = format!("link-to-{file}");
        symlink(file, project.path(&link)).unwrap();
        project.xtask(&["bundle", "app", "-o", &link]).success();
        assert!(project.path(&link).is_symlink());
        assert_contains(project.read(file), &["fn main() {}"]);
    }
    assert_eq!(
        fs::metadata(project.path("private.rs")).unwrap().permissions().mode() & 0o777,
        0o600
    );

    project.write("notes", "earlier\n");
    let script = "\"$0\" bundle app -o /dev/stdout >> notes";
    project.command("sh").args(["-c", script, env!("CARGO_BIN_EXE_xtask")]).assert().success();
    assert_eq!(project.read("notes"), format!("earlier\n{}", project.read("new.rs")));
}

#[test]
fn a_source_is_not_overwritten_even_if_it_is_empty() {
    let files = "pub fn run() { print!(include_str!(\"text.txt\")) }\nmod pruned;\n\
                 --- culprit/src/pruned.rs\n--- culprit/src/text.txt";
    let project = Project::with_library(files, Libraries::Own);
    for file in ["crates/culprit/src/pruned.rs", "crates/culprit/src/text.txt"] {
        let run = project.xtask(&["bundle", "app", "-o", file]).code(1);
        assert_contains(stderr(&run), &["made from this file"]);
        assert_eq!(project.read(file), "\n");
    }
}

#[test]
fn a_library_alone_has_nothing_to_bundle() {
    let project = Project::new("\n--- kit/src/lib.rs\n", Libraries::Own);
    assert_contains(stderr(&project.xtask(&["bundle"]).code(1)), &["there is no binary"]);
}
