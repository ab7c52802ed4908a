//! One crate of a bundle. Stages refer to crates by index: 0 is the binary.

use crate::settings::SuppliedCrate;
use anyhow::Error;
use cargo_metadata::{Package, Target};
use cargo_platform::{Cfg, Ident};
use std::{collections::BTreeMap, collections::BTreeSet, fmt, path::PathBuf};

#[derive(Clone)]
pub struct Crate {
    pub package: Package,
    pub target: Target,
    /// Whether it is in the problem's own package.
    pub is_home: bool,
    pub features: BTreeSet<String>,
    /// The conditions and the environment variables that its build script sets.
    pub script_cfgs: Vec<Cfg>,
    pub script_variables: Vec<String>,
    /// The index of each crate that it uses, by the name it uses. Inside `gather`, it is the id.
    pub externs: BTreeMap<String, usize>,
    /// The crates that it uses and Cargo builds, by the name it uses, and the features it wants.
    pub supplied: BTreeMap<String, SuppliedCrate>,
    /// Its number among all the crates that Cargo knows of, and that of the crate that brought it in.
    pub id: usize,
    pub user: Option<usize>,
    /// If it is a procedural macro crate, the names of its macros.
    pub procedural_macros: Vec<String>,
}

/// The context of an error that is about one crate.
#[derive(Debug, thiserror::Error)]
#[error("cannot bundle `{name}`")]
pub struct Culprit {
    name: String,
    /// The crate that causes the error.
    pub id: usize,
}

impl Crate {
    /// Whether it is the user's own code rather than a download.
    pub fn is_own(&self) -> bool {
        self.package.source.is_none()
    }

    pub fn culprit(&self) -> Culprit {
        Culprit { name: self.to_string(), id: self.id }
    }

    pub fn refusal(&self, reason: String) -> Error {
        Error::msg(reason).context(self.culprit())
    }

    /// The folder of its manifest, with a separator at its end.
    pub fn folder(&self) -> PathBuf {
        self.package.manifest_path.with_file_name("").into()
    }

    /// The conditions that Cargo sets for it.
    pub fn cfgs(&self) -> Vec<Cfg> {
        let key = Ident { name: "feature".to_owned(), raw: false };
        let features = self.features.iter().map(|it| Cfg::KeyPair(key.clone(), it.clone()));
        features.chain(self.script_cfgs.clone()).collect()
    }

    /// `features` are separated by commas.
    pub fn new(package: &Package, target: &Target, features: &str) -> Self {
        Self {
            is_home: false,
            package: package.clone(),
            target: target.clone(),
            features: features.split_terminator(',').map(String::from).collect(),
            script_cfgs: Vec::new(),
            script_variables: Vec::new(),
            externs: BTreeMap::new(),
            supplied: BTreeMap::new(),
            id: 0,
            user: None,
            procedural_macros: Vec::new(),
        }
    }
}

impl fmt::Display for Crate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.package.name, self.package.version)
    }
}
