//! Starts a new problem.

use crate::workspace::{folder_of, shown, tool, Workspace};
use crate::{print, settings::Judge, settings::Tables};
use anyhow::{bail, ensure, Context, Result};
use cargo_metadata::Edition;
use itertools::Itertools;
use serde_json::Value;
use std::path::{self, Path, PathBuf};
use std::{fs, process::ExitCode};

const MAIN: &str = "\
// This keeps `print!` and `println!` in order with `output`.
#[allow(unused_imports)]
#[macro_use]
extern crate common_print;

use common::{Input, Outcome, Output};

fn solve(input: &mut Input, output: &mut Output) -> Outcome {
    let (a, b): (i64, i64) = input.read()?;
    output.row([a + b])?;
    Ok(())
}

fn main() -> std::process::ExitCode {
    common::run(solve)
}
";

#[derive(clap::Args)]
pub struct Options {
    /// The crate's name, like `two-sum` or `p1000`
    name: String,
    /// Write it for this judge, and record that in its manifest
    #[arg(long)]
    judge: Option<String>,
}

pub fn run(manifest: Option<&Path>, Options { name, judge }: &Options) -> Result<ExitCode> {
    check_name(name)?;
    let (root, workspace) = find_workspace(manifest.unwrap_or("Cargo.toml".as_ref()))?;
    let tables = Tables::new(&workspace["metadata"])?;
    let manifest = manifest_of(name, tables.judge(judge.as_deref())?, judge.is_some());
    let manifest = manifest + &print_dependency(&root, &workspace)?;
    let (folder, samples) = (root.join("crates").join(name), root.join("samples").join(name));
    ensure!(!folder.exists(), "the workspace has a `{name}` already");

    fs::create_dir_all(folder.join("src")).context(format!("cannot make {}", shown(&folder)))?;
    // One bad manifest would stop every Cargo command in the workspace.
    let undo = |_: &_| _ = fs::remove_dir_all(&folder).and(fs::remove_dir(root.join("crates")));
    write_crate(&root, &folder, name, &manifest).inspect_err(undo)?;
    fs::create_dir_all(&samples)?;

    let (main, manifest) = (folder.join("src").join("main.rs"), folder.join("Cargo.toml"));
    let (main, manifest, samples, tool) = (shown(&main), shown(&manifest), shown(&samples), tool());
    print::out(&format!(
        "Made `{name}`. Next:\n  \
         1. Solve it in {main}, and set its limits in {manifest}.\n  \
         2. Save the samples in {samples}, as 1.in, 1.out and so on.\n  \
         3. After each edit: {tool} judge {name} --quick\n  \
         4. Judge the submission, and save it: {tool} judge {name} -o Main.rs\n"
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn check_name(name: &str) -> Result<()> {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-_".contains(it);
    let starts_well = |name: &str| name.starts_with(|first: char| first.is_ascii_alphabetic());
    if starts_well(name) && name.chars().all(is_allowed) {
        return Ok(());
    }
    let mut words = name.split(|it: char| !is_allowed(it)).filter(|word| !word.is_empty());
    let suggestion = match words.join("-").to_lowercase() {
        near if near.is_empty() => near,
        near => format!("; try `{}{near}`", if starts_well(&near) { "" } else { "p" }),
    };
    let rule = "start with a letter, and go on with letters, digits, - and _";
    bail!("`{name}` cannot name a crate: {rule}{suggestion}")
}

/// The root folder and its `[workspace]`. Cargo cannot be asked, because it refuses a
/// workspace that has no member yet.
fn find_workspace(manifest: &Path) -> Result<(PathBuf, Value)> {
    for folder in folder_of(path::absolute(manifest)?).ancestors() {
        let path = folder.join("Cargo.toml");
        let Ok(text) = fs::read_to_string(&path) else { continue };
        let tables: Value =
            toml::from_str(&text).context(format!("cannot read {}", shown(&path)))?;
        if let Some(workspace) = tables.get("workspace") {
            return Ok((folder.to_owned(), workspace.clone()));
        }
    }
    bail!("no Cargo.toml in this folder or above it has a [workspace] table")
}

fn manifest_of(name: &str, judge: &Judge, is_chosen: bool) -> String {
    let (edition, memory) = (judge.edition_for(Edition::E2021), judge.default_memory_mb());
    let rust_version = if edition > Edition::E2021 { "1.85" } else { "1.70" };
    let judge =
        if is_chosen { format!("default-judge = {:?}\n", judge.name) } else { String::new() };
    format!(
        r#"[package]
name = "{name}"
edition = "{edition}"
rust-version = "{rust_version}"
publish = false

[package.metadata.judge]
{judge}time-limit-ms = 2000
memory-limit-mb = {memory}
compare = "lines"

[dependencies]
common.workspace = true
"#
    )
}

/// `common-print` lies inside `common`, so it comes from the same folder or repository.
fn print_dependency(root: &Path, workspace: &Value) -> Result<String> {
    let (print, source) = ("common-print", &workspace["dependencies"]["common"]);
    if workspace["dependencies"].get(print).is_some() {
        return Ok(format!("{print}.workspace = true\n"));
    }
    if let Some(path) = source["path"].as_str() {
        ensure!(
            root.join(path).join("print").is_dir(),
            "the `common` in {path} is too old: it has no folder `print`; update it from this \
             tool's repository"
        );
        let up = if Path::new(path).is_absolute() { "" } else { "../../" };
        return Ok(format!("{print}.path = {}\n", Value::from(format!("{up}{path}/print"))));
    }
    ensure!(
        source["git"].is_string(),
        "{} needs `common = {{ path = \"...\" }}` or `{{ git = \"...\" }}` in [workspace.dependencies]",
        shown(&root.join("Cargo.toml"))
    );
    let line = |key: &str| Some(format!("{print}.{key} = {}\n", source.get(key)?));
    Ok(["git", "branch", "tag", "rev"].into_iter().filter_map(line).collect())
}

fn write_crate(root: &Path, folder: &Path, name: &str, manifest: &str) -> Result<()> {
    fs::write(folder.join("src/main.rs"), MAIN)?;
    fs::write(folder.join("Cargo.toml"), manifest)?;
    let workspace = Workspace::load(Some(&folder.join("Cargo.toml"))).context(format!(
        "Cargo does not accept the new crate; {} needs `crates/*` among its members, and \
         `common` in [workspace.dependencies]",
        shown(&root.join("Cargo.toml"))
    ))?;
    let targets = workspace.metadata.packages.iter().flat_map(|package| &package.targets);
    let names = targets.filter(|it| it.is_bin() || it.is_lib()).map(|it| it.name.replace('-', "_"));
    let namesakes = names.filter(|other| *other == name.replace('-', "_")).count();
    ensure!(namesakes == 1, "the workspace has a `{name}` already");
    Ok(())
}
