//! What a new crate holds: our own start on `common`, or a copy of the user's template.

use super::template::Template;
use crate::{settings::Judge, workspace::shown};
use anyhow::{ensure, Result};
use cargo_metadata::Edition;
use serde_json::Value;
use std::{fs, path::Path};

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

pub enum Blueprint {
    /// With the lines that depend on `common-print`.
    OnCommon(String),
    Copy(Template),
}

/// What is known about a problem.
#[derive(Default)]
pub struct Details<'a> {
    pub title: Option<&'a str>,
    pub url: Option<&'a str>,
    pub judge: Option<&'a str>,
    pub time_limit_ms: Option<u32>,
    pub memory_limit_mb: Option<u32>,
}

impl Details<'_> {
    /// The keys of the problem table that are known.
    fn settings(&self) -> Vec<(&'static str, toml::Value)> {
        let all = [
            ("problem", self.title.map(Into::into)),
            ("url", self.url.map(Into::into)),
            ("default-judge", self.judge.map(Into::into)),
            ("time-limit-ms", self.time_limit_ms.map(Into::into)),
            ("memory-limit-mb", self.memory_limit_mb.map(Into::into)),
        ];
        all.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
    }
}

impl Blueprint {
    /// `workspace` is the table of that name in the manifest in `root`.
    pub fn new(root: &Path, workspace: &Value, template: Option<&str>) -> Result<Self> {
        match template {
            Some(package) => Template::find(root, package).map(Self::Copy),
            None => print_dependency(root, workspace).map(Self::OnCommon),
        }
    }

    pub fn write(&self, folder: &Path, name: &str, details: &Details, judge: &Judge) -> Result<()> {
        fs::create_dir_all(folder.join("src"))?;
        let manifest = match self {
            Self::OnCommon(print) => {
                fs::write(folder.join("src").join("main.rs"), MAIN)?;
                manifest_of(name, details, judge) + print
            }
            Self::Copy(template) => {
                template.copy_files(folder)?;
                template.manifest_of(name, details.settings())?
            }
        };
        Ok(fs::write(folder.join("Cargo.toml"), manifest)?)
    }
}

fn manifest_of(name: &str, details: &Details, judge: &Judge) -> String {
    let edition = judge.edition_for(Edition::E2021);
    let rust_version = if edition > Edition::E2021 { "1.85" } else { "1.70" };
    // The limits are written out, so that the user sees where to change them.
    let with_limits = Details {
        time_limit_ms: details.time_limit_ms.or(Some(2000)),
        memory_limit_mb: details.memory_limit_mb.or(judge.default_memory_mb().try_into().ok()),
        ..*details
    };
    let lines = with_limits.settings().into_iter().map(|(key, value)| format!("{key} = {value}\n"));
    let settings = String::from_iter(lines);
    format!(
        r#"[package]
name = "{name}"
edition = "{edition}"
rust-version = "{rust_version}"
publish = false

[package.metadata.judge]
{settings}compare = "lines"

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
