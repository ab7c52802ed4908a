//! One crate of a bundle. Stages refer to crates by index: 0 is the binary.

use anyhow::Result;
use cargo_metadata::{Package, Target};
use cargo_platform::Cfg;
use std::{collections::BTreeMap, fmt, path::PathBuf};

pub struct Crate {
    pub package: Package,
    pub target: Target,
    /// Its features, and what its build script sets.
    pub cfgs: Vec<Cfg>,
    /// The environment variables that its build script sets.
    pub script_variables: Vec<String>,
    /// The index of each crate that it uses, by the name it uses.
    pub externs: BTreeMap<String, usize>,
}

impl Crate {
    /// Whether it is the user's own code rather than a download.
    pub fn is_own(&self) -> bool {
        self.package.source.is_none()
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
        })
    }
}

impl fmt::Display for Crate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.package.name, self.package.version)
    }
}
