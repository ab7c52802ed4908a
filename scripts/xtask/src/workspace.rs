//! The workspace's crates, and the judge settings in its manifests.

use anyhow::{anyhow, bail, Context, Result};
use cargo_metadata::{Edition, Metadata, MetadataCommand, Package, Target};
use serde::Deserialize;
use std::{collections::BTreeMap, env, path::Path, process::Command};

/// `[workspace.metadata.judges.NAME]`
#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Judge {
    #[serde(skip)]
    pub name: String,
    pub edition: Edition,
    pub flags: Vec<String>,
    pub target: String,
    /// In bytes.
    pub source_limit: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Judges {
    default_judge: String,
    judges: BTreeMap<String, Judge>,
}

/// `[package.metadata.judge]`
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct Settings {
    pub problem: Option<String>,
    pub time_limit_ms: u64,
    pub memory_limit_mb: u64,
    pub compare: Comparison,
    pub default_features: bool,
    pub features: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            problem: None,
            time_limit_ms: 2000,
            memory_limit_mb: 256,
            compare: Comparison::Lines,
            default_features: true,
            features: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    Lines,
    Tokens,
}

/// A binary that can be submitted.
pub struct Problem<'a> {
    pub package: &'a Package,
    pub binary: &'a Target,
    pub settings: Settings,
}

impl Problem<'_> {
    pub fn name(&self) -> &str {
        &self.binary.name
    }
}

pub struct Workspace {
    pub metadata: Metadata,
}

impl Workspace {
    pub fn load(manifest: Option<&Path>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        if let Some(manifest) = manifest {
            command.manifest_path(manifest);
        }
        Ok(Self { metadata: command.no_deps().exec()? })
    }

    /// A Cargo command on this workspace.
    pub fn cargo(&self, task: &str) -> Command {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        command.args([task, "--color=never"]).current_dir(&self.metadata.workspace_root);
        command
    }

    pub fn judge(&self, name: Option<&str>) -> Result<Judge> {
        let Judges { default_judge, judges } =
            Judges::deserialize(&self.metadata.workspace_metadata)
                .context("cannot read the judges in [workspace.metadata]")?;
        let name = name.unwrap_or(&default_judge);
        let known = judges.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let judge = judges
            .get(name)
            .ok_or_else(|| anyhow!("no judge is named `{name}`; known: {known}"))?;
        Ok(Judge { name: name.to_owned(), ..judge.clone() })
    }

    /// Finds a binary by its own name, or by its package's if that has no other.
    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let binaries = self.binaries();
        let mut found: Vec<_> = binaries.iter().filter(|(_, binary)| binary.name == name).collect();
        if found.len() != 1 {
            found = binaries.iter().filter(|(package, _)| package.name == name).collect();
        }
        let [&(package, binary)] = found[..] else {
            let known: Vec<_> = binaries.iter().map(|(_, binary)| binary.name.as_str()).collect();
            bail!("`{name}` does not name one binary crate; known: {}", known.join(", "));
        };
        let settings =
            Option::<Settings>::deserialize(&package.metadata["judge"]).with_context(|| {
                format!("cannot read [package.metadata.judge] of `{}`", package.name)
            })?;
        Ok(Problem { package, binary, settings: settings.unwrap_or_default() })
    }

    /// The binaries whose crates have judge settings.
    pub fn games(&self) -> Vec<String> {
        let games =
            self.binaries().into_iter().filter(|(package, _)| !package.metadata["judge"].is_null());
        games.map(|(_, binary)| binary.name.clone()).collect()
    }

    fn binaries(&self) -> Vec<(&Package, &Target)> {
        let packages =
            self.metadata.packages.iter().filter(|package| package.name != env!("CARGO_PKG_NAME"));
        let targets = packages
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)));
        let mut binaries: Vec<_> = targets.filter(|(_, target)| target.is_bin()).collect();
        binaries.sort_by_key(|(_, binary)| &binary.name);
        binaries
    }
}
