//! The tables that the tool reads from manifests.

use anyhow::{ensure, Context, Result};
use cargo_metadata::{semver::Comparator, semver::Version, Edition};
use itertools::{chain, Itertools};
use serde::Deserialize;
use serde_json::{json, Value};
use std::{collections::BTreeMap, collections::BTreeSet, sync::LazyLock};

static DEFAULTS: LazyLock<Value> =
    LazyLock::new(|| toml::from_str(include_str!("defaults.toml")).expect("it is valid"));

/// `[workspace.metadata]`, over the built-in defaults.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Tables {
    default_judge: String,
    judges: BTreeMap<String, Judge>,
    /// The package that `new` copies.
    pub template: Option<String>,
}

/// `[workspace.metadata.judges.NAME]`
#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Judge {
    #[serde(skip)]
    pub name: String,
    /// The editions on its submission form.
    #[serde(default)]
    pub editions: BTreeSet<Edition>,
    /// Pins one, whatever `editions` says.
    edition: Option<Edition>,
    pub flags: Vec<String>,
    pub target: String,
    /// In bytes.
    pub source_limit: usize,
    /// Without one, any library call is accepted.
    pub rust_version: Option<Comparator>,
    /// For a problem that states none.
    pub memory_limit_mb: Option<u64>,
    /// The size of the stack, if the memory limit is not its only bound.
    pub stack_mb: Option<u64>,
    /// Whether its rules forbid code that is made hard to read.
    #[serde(default)]
    pub forbids_obfuscation: bool,
    /// The crates that a bundle may use without carrying them.
    #[serde(default)]
    pub crates: Vec<SuppliedCrate>,
    /// `[workspace.metadata.languages]`, with this judge's own changes.
    #[serde(default)]
    pub languages: BTreeMap<String, Language>,
    /// The crate names that are in scope there. A shorter list in a workspace takes none away.
    #[serde(skip)]
    pub names_in_scope: BTreeSet<String>,
}

/// A crate that Cargo builds: one that a judge supplies, or one that waits outside a bundle.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SuppliedCrate {
    pub name: String,
    pub version: Version,
    /// In addition to the default ones.
    #[serde(default)]
    pub features: BTreeSet<String>,
    /// Its name in code, if that is not the package's name.
    pub library: Option<String>,
    #[serde(skip)]
    pub outside: Option<Outside>,
}

/// A crate of the user's that only waits outside the bundle.
#[derive(Clone)]
pub struct Outside {
    pub id: usize,
    /// The keys of a dependency on it.
    pub source: String,
}

/// `[workspace.metadata.languages.NAME]`
#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Language {
    pub title: String,
    pub extensions: Vec<String>,
    /// The name that the source gets, in a folder of its own.
    pub file: String,
    /// It is run in that folder, unless it is empty.
    #[serde(default)]
    pub compile: Vec<String>,
    /// More arguments of `compile` for a helper. `{source}` is its folder. If the compiler lists
    /// its inputs in `Main.d`, the helper is built again only when one of them changes.
    #[serde(default)]
    pub neighbours: Vec<String>,
    /// `{folder}` stands for the copy's folder, `{memory}` for the memory limit in megabytes,
    /// `{memory/4}` for a quarter of that, and `{stack}` for as much of it as the judge's stack has.
    pub run: Vec<String>,
    /// The words on stderr by which its runtime reports that it has reached that limit.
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
    pub times: Option<f64>,
    #[serde(default)]
    pub plus: u64,
}

/// `[package.metadata.judge]`, under the table `bin.NAME` that it has for one binary.
#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub struct Settings {
    pub problem: Option<String>,
    /// `new --listen` uses it to see that a problem has a crate already.
    #[serde(rename = "url")]
    _url: Option<String>,
    pub default_judge: Option<String>,
    pub time_limit_ms: u64,
    pub memory_limit_mb: Option<u64>,
    pub compare: Comparison,
    pub ignore_case: bool,
    pub tolerance: Option<f64>,
    pub checker: Option<String>,
    pub interactor: Option<String>,
    pub default_features: bool,
    pub features: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    Lines,
    Tokens,
}

impl Tables {
    pub fn new(metadata: &Value) -> Result<Self> {
        let mut tables = DEFAULTS.clone();
        overlay(&mut tables, metadata);
        let judges = tables.get_mut("judges").and_then(Value::as_object_mut);
        for (name, judge) in judges.into_iter().flatten() {
            let mut languages = Value::Null;
            for source in [&DEFAULTS, metadata] {
                overlay(&mut languages, &source["languages"]);
                overlay(&mut languages, &source["judges"][name]["languages"]);
            }
            overlay(judge, &json!({ "languages": languages }));
        }
        let mut tables = Self::deserialize(tables).context("cannot read [workspace.metadata]")?;
        for (name, judge) in &mut tables.judges {
            judge.name.clone_from(name);
            if let Some(pinned) = judge.edition {
                judge.editions = [pinned].into();
            }
            ensure!(!judge.editions.is_empty(), "the judge `{name}` needs `editions` or `edition`");
            let known = Vec::deserialize(&DEFAULTS["judges"][name]["crates"]).unwrap_or_default();
            judge.names_in_scope = chain(&known, &judge.crates).map(|it| it.library()).collect();
        }
        Ok(tables)
    }

    pub fn judge(&self, name: Option<&str>) -> Result<&Judge> {
        let name = name.unwrap_or(&self.default_judge);
        let known = self.judges.keys().join(", ");
        self.judges.get(name).context(format!("no judge is named `{name}`; known: {known}"))
    }
}

impl Judge {
    /// The second number of its Rust version, if that is known.
    pub fn rust_minor(&self) -> Option<u64> {
        self.rust_version.as_ref()?.minor
    }

    pub fn default_memory_mb(&self) -> u64 {
        self.memory_limit_mb.unwrap_or(256)
    }

    /// The oldest edition on offer that is at least `wanted`, or else the newest.
    pub fn edition_for(&self, wanted: Edition) -> Edition {
        *self.editions.range(wanted..).next().or(self.editions.last()).unwrap_or(&wanted)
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
    /// `names` are those that the binary goes by. The table for a later one wins.
    pub fn new(package_table: &Value, names: &[&str]) -> Result<Self> {
        let mut table = DEFAULTS["problem"].clone();
        overlay(&mut table, package_table);
        let binaries = table.as_object_mut().and_then(|it| it.remove("bin")).unwrap_or_default();
        ensure!(binaries.is_object(), "it and its `bin` must be tables");
        for own in names.iter().map(|&name| &binaries[name]) {
            // A binary's own way to compare replaces any that would outrank it.
            if ["compare", "tolerance", "checker"].iter().any(|&key| !own[key].is_null()) {
                (table["tolerance"], table["checker"]) = (Value::Null, Value::Null);
            } else if own["ignore-case"] == true {
                table["checker"] = Value::Null;
            }
            overlay(&mut table, own);
        }
        let settings = Self::deserialize(table)?;
        if let Some(tolerance) = settings.tolerance {
            ensure!(tolerance >= 0.0, "`tolerance` cannot be negative");
            ensure!(settings.checker.is_none(), "give `tolerance` or `checker`, not both");
        }
        Ok(settings)
    }
}
