//! One crate of a bundle. Stages refer to crates by index: 0 is the binary.

use crate::settings::SuppliedCrate;
use anyhow::Result;
use cargo_metadata::{Package, Target};
use cargo_platform::Cfg;
use std::{collections::BTreeMap, fmt, path::PathBuf};

#[derive(Clone)]
pub struct Crate {
    pub package: Package,
    pub target: Target,
    /// Its features, and what its build script sets.
    pub cfgs: Vec<Cfg>,
    /// The environment variables that its build script sets.
    pub script_variables: Vec<String>,
    /// The index of each crate that it uses, by the name it uses.
    pub externs: BTreeMap<String, usize>,
    /// The judge's crates that it uses, by the name it uses, with the features that it asks for.
    pub supplied: BTreeMap<String, SuppliedCrate>,
    /// The packages that lead to it from the binary, like `app -> rand -> libc`.
    pub chain: String,
    /// If it is a procedural macro crate, the names of its macros.
    pub procedural_macros: Vec<String>,
}

impl Crate {
    /// Whether it is the user's own code rather than a download.
    pub fn is_own(&self) -> bool {
        self.package.source.is_none()
    }

    pub fn has_feature(&self, name: &str) -> bool {
        let is_it = |cfg: &Cfg| matches!(cfg, Cfg::KeyPair(key, value) if key.as_str() == "feature" && value == name);
        self.cfgs.iter().any(is_it)
    }

    /// The folder of its manifest, with a separator at its end.
    pub fn folder(&self) -> PathBuf {
        self.package.manifest_path.with_file_name("").into()
    }

    /// `features` are separated by commas.
    pub fn new(package: &Package, target: &Target, features: &str) -> Result<Self> {
        let features = features.split(',').filter(|feature| !feature.is_empty());
        Ok(Self {
            package: package.clone(),
            target: target.clone(),
            cfgs: features
                .map(|name| format!("feature = \"{name}\"").parse())
                .collect::<Result<_, _>>()?,
            script_variables: Vec::new(),
            externs: BTreeMap::new(),
            supplied: BTreeMap::new(),
            chain: package.name.to_string(),
            procedural_macros: Vec::new(),
        })
    }
}

/// The judge's crates that any of `crates` uses, with all the features that they ask for.
pub fn supplied(crates: &[Crate]) -> Vec<SuppliedCrate> {
    let mut all: BTreeMap<&str, SuppliedCrate> = BTreeMap::new();
    for copy in crates.iter().flat_map(|krate| krate.supplied.values()) {
        all.entry(&copy.name).or_insert(copy.clone()).features.extend(copy.features.clone());
    }
    all.into_values().collect()
}

impl fmt::Display for Crate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.package.name, self.package.version)
    }
}
