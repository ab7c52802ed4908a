//! Starts a new problem.

use crate::print;
use crate::workspace::{shown, tool, Workspace};
use anyhow::{ensure, Context, Result};
use std::{fs, path::Path, process::ExitCode};

const MAIN: &str = "\
fn main() -> std::process::ExitCode {
    common::run(|input, output| {
        let (a, b): (i64, i64) = (input.read()?, input.read()?);
        output.row([a + b])?;
        Ok(())
    })
}
";

#[derive(clap::Args)]
pub struct Options {
    /// The crate's name, like `two-sum` or `p1000`
    name: String,
}

pub fn run(workspace: &Workspace, Options { name }: &Options) -> Result<ExitCode> {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || "-_".contains(character);
    ensure!(
        name.starts_with(|first: char| first.is_ascii_alphabetic()) && name.chars().all(is_allowed),
        "`{name}` cannot name a crate: start with a letter, and go on with letters, digits, - and _"
    );
    let root = workspace.metadata.workspace_root.as_std_path();
    let (folder, samples) = (root.join("crates").join(name), root.join("samples").join(name));
    let targets = workspace.metadata.packages.iter().flat_map(|package| &package.targets);
    let mut taken =
        targets.filter(|it| it.is_bin() || it.is_lib()).map(|it| it.name.replace('-', "_"));
    ensure!(
        !taken.any(|other| other == name.replace('-', "_")),
        "the workspace has a `{name}` already"
    );

    fs::create_dir_all(root.join("crates"))?;
    fs::create_dir(&folder).with_context(|| format!("cannot make {}", shown(&folder)))?;
    // One bad manifest would stop every Cargo command in the workspace.
    write_crate(root, &folder, name).inspect_err(|_| {
        let _ = fs::remove_dir_all(&folder).and_then(|()| fs::remove_dir(root.join("crates")));
    })?;
    fs::create_dir_all(&samples)?;

    let [main, manifest, samples] =
        [folder.join("src/main.rs"), folder.join("Cargo.toml"), samples].map(|it| shown(&it));
    let tool = tool();
    print::out(&format!(
        "Made `{name}`. Next:\n  \
         1. Solve it in {main}, and set its limits in {manifest}.\n  \
         2. Save the samples in {samples}, as 1.in, 1.out and so on.\n  \
         3. {tool} judge {name}\n  \
         4. {tool} bundle {name} -o Main.rs\n"
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn write_crate(root: &Path, folder: &Path, name: &str) -> Result<()> {
    let manifest = format!(
        r#"[package]
name = "{name}"
edition = "2021"
rust-version = "1.70"
publish = false

[package.metadata.judge]
time-limit-ms = 2000
memory-limit-mb = 256
compare = "lines"

[dependencies]
common.workspace = true
"#
    );
    fs::create_dir(folder.join("src"))?;
    fs::write(folder.join("src/main.rs"), MAIN)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    Workspace::load(Some(&folder.join("Cargo.toml"))).with_context(|| {
        format!(
            "Cargo does not take the crate; {} needs `crates/*` among its members, and `common` \
             in [workspace.dependencies]",
            shown(&root.join("Cargo.toml"))
        )
    })?;
    Ok(())
}
