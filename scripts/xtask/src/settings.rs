//! The tables that the tool reads from manifests.

use anyhow::{ensure, Context, Result};
use cargo_metadata::{semver::Version, Edition, Package};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// `[workspace.metadata]`, over the built-in defaults.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Tables {
    default_judge: String,
    judges: BTreeMap<String, Judge>,
    pub languages: BTreeMap<String, Language>,
}

/// `[workspace.metadata.judges.NAME]`
#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Judge {
    #[serde(skip)]
    pub name: String,
    /// The editions on its submission form.
    #[serde(default)]
    editions: BTreeSet<Edition>,
    /// Pins one, whatever `editions` says.
    edition: Option<Edition>,
    pub flags: Vec<String>,
    pub target: String,
    /// In bytes.
    pub source_limit: usize,
    /// The stack that the local judge gives Rust programs on Windows, if not the memory limit.
    pub stack_mb: Option<u64>,
    /// The crates that a bundle may use without carrying them.
    #[serde(default)]
    pub crates: Vec<SuppliedCrate>,
    /// The crate names that are in scope there. A shorter list in a workspace takes none away.
    #[serde(skip)]
    pub names_in_scope: BTreeSet<String>,
}

/// A crate from crates.io that a judge supplies.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuppliedCrate {
    pub name: String,
    pub version: Version,
    /// In addition to the default ones.
    #[serde(default)]
    pub features: BTreeSet<String>,
    /// Its name in code, if that is not the package's name.
    library: Option<String>,
}

/// `[workspace.metadata.languages.NAME]`
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    pub title: String,
    pub extensions: Vec<String>,
    /// The name that the source gets, in a folder of its own.
    pub file: String,
    /// It is run in that folder, unless it is empty.
    #[serde(default)]
    pub compile: Vec<String>,
    /// `{folder}` stands for that folder, `{memory}` for the memory limit in megabytes, and
    /// `{memory/4}` for a quarter of that.
    pub run: Vec<String>,
    /// The words on stderr by which its runtime reports that it has reached that limit.
    #[serde(rename = "out-of-memory")]
    pub out_of_memory: Option<String>,
    /// In milliseconds.
    pub time: Option<Allowance>,
    /// In megabytes.
    pub memory: Option<Allowance>,
}

/// What a language gets in place of a problem's limit.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    pub times: f64,
    pub plus: u64,
}

/// `[package.metadata.judge]`
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields, default)]
pub struct Settings {
    pub problem: Option<String>,
    pub default_judge: Option<String>,
    pub time_limit_ms: u64,
    pub memory_limit_mb: u64,
    pub compare: Comparison,
    pub tolerance: Option<f64>,
    pub checker: Option<String>,
    pub default_features: bool,
    pub features: Vec<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    Lines,
    Tokens,
}

impl Tables {
    pub fn new(metadata: &Value) -> Result<Self> {
        let mut tables: Value = toml::from_str(include_str!("defaults.toml"))?;
        let built_in = Self::deserialize(&tables)?;
        overlay(&mut tables, metadata);
        let mut tables =
            Self::deserialize(tables).context("cannot read the tables in [workspace.metadata]")?;
        for (name, judge) in &mut tables.judges {
            judge.name.clone_from(name);
            if let Some(pinned) = judge.edition {
                judge.editions = [pinned].into();
            }
            ensure!(!judge.editions.is_empty(), "the judge `{name}` needs `editions` or `edition`");
            let known = built_in.judges.get(name).into_iter().flat_map(|it| &it.crates);
            judge.names_in_scope = known.chain(&judge.crates).map(SuppliedCrate::library).collect();
        }
        Ok(tables)
    }

    pub fn judge(&self, name: Option<&str>) -> Result<Judge> {
        let name = name.unwrap_or(&self.default_judge);
        let known = self.judges.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
        let judge = self.judges.get(name).cloned();
        judge.with_context(|| format!("no judge is named `{name}`; known: {known}"))
    }
}

impl Judge {
    /// The oldest edition on offer that is at least `wanted`, or else the newest.
    pub fn edition_for(&self, wanted: Edition) -> Edition {
        *self.editions.range(wanted..).next().or(self.editions.last()).unwrap_or(&wanted)
    }

    /// The newest edition on offer that is older than `edition`.
    pub fn edition_before(&self, edition: Edition) -> Option<Edition> {
        self.editions.range(..edition).next_back().copied()
    }
}

impl SuppliedCrate {
    pub fn library(&self) -> String {
        self.library.clone().unwrap_or_else(|| self.name.replace('-', "_"))
    }
}

fn overlay(base: &mut Value, changes: &Value) {
    match (base, changes) {
        (_, Value::Null) => {}
        (Value::Object(base), Value::Object(changes)) => {
            for (key, change) in changes {
                overlay(base.entry(key).or_insert(Value::Null), change);
            }
        }
        (base, change) => *base = change.clone(),
    }
}

impl Settings {
    pub fn of(package: &Package) -> Result<Self> {
        let read = || -> Result<Self> {
            let settings =
                Option::<Self>::deserialize(&package.metadata["judge"])?.unwrap_or_default();
            if let Some(tolerance) = settings.tolerance {
                ensure!(tolerance >= 0.0, "`tolerance` cannot be negative");
                ensure!(settings.checker.is_none(), "give `tolerance` or `checker`, not both");
            }
            Ok(settings)
        };
        read()
            .with_context(|| format!("cannot read [package.metadata.judge] of `{}`", package.name))
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            problem: None,
            default_judge: None,
            time_limit_ms: 2000,
            memory_limit_mb: 256,
            compare: Comparison::Lines,
            tolerance: None,
            checker: None,
            default_features: true,
            features: Vec::new(),
        }
    }
}
