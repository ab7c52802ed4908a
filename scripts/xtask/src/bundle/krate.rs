//! One crate of a bundle. Stages refer to crates by index: 0 is the binary.

use crate::settings::SuppliedCrate;
use anyhow::{Error, Result};
use cargo_metadata::{Package, Target};
use cargo_platform::Cfg;
use std::path::{Path, PathBuf};
use std::{cell::RefCell, collections::BTreeMap, fmt, rc::Rc};

/// Starts the name under which a crate is in scope while it waits outside the bundle.
pub const OUTSIDE: &str = "waiting_outside_";

#[derive(Clone)]
pub struct Crate {
    pub package: Package,
    pub target: Target,
    /// Whether it is in the problem's own package.
    pub is_home: bool,
    /// Its features, and what its build script sets.
    pub cfgs: Vec<Cfg>,
    /// The environment variables that its build script sets.
    pub script_variables: Vec<String>,
    /// The index of each crate that it uses, by the name it uses.
    pub externs: BTreeMap<String, usize>,
    /// The crates that it uses and Cargo builds, by the name it uses, with the features it asks for.
    pub supplied: BTreeMap<String, SuppliedCrate>,
    /// The packages that lead to it from the binary, like `app -> rand -> libc`.
    pub chain: String,
    /// If it is a procedural macro crate, the names of its macros.
    pub procedural_macros: Vec<String>,
    /// The files that were read for it. All its clones share this list.
    pub files: Rc<RefCell<Vec<PathBuf>>>,
}

/// The context of an error that is about one crate.
#[derive(Debug)]
pub struct Culprit {
    name: String,
    /// The chain of the crate that causes the error.
    pub chain: String,
}

impl Crate {
    /// Whether it is the user's own code rather than a download.
    pub fn is_own(&self) -> bool {
        self.package.source.is_none()
    }

    pub fn features(&self) -> impl Iterator<Item = &String> {
        self.cfgs.iter().filter_map(|cfg| match cfg {
            Cfg::KeyPair(key, value) if key.as_str() == "feature" => Some(value),
            _ => None,
        })
    }

    pub fn culprit(&self) -> Culprit {
        Culprit { name: self.to_string(), chain: self.chain.clone() }
    }

    pub fn refusal(&self, reason: String) -> Error {
        Error::msg(reason).context(self.culprit())
    }

    /// Remembers that the bundle is made from `file`, and returns it.
    pub fn reading<'a>(&self, file: &'a Path) -> &'a Path {
        self.files.borrow_mut().push(file.to_owned());
        file
    }

    /// The folder of its manifest, with a separator at its end.
    pub fn folder(&self) -> PathBuf {
        self.package.manifest_path.with_file_name("").into()
    }

    /// `features` are separated by commas.
    pub fn new(package: &Package, target: &Target, features: &str) -> Result<Self> {
        let features = features.split(',').filter(|feature| !feature.is_empty());
        let scripts =
            package.targets.iter().filter(|it| it.is_custom_build()).map(|it| &it.src_path);
        let files = scripts.chain([&package.manifest_path]).map(PathBuf::from).collect();
        Ok(Self {
            is_home: false,
            files: Rc::new(RefCell::new(files)),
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

/// What Cargo builds for `crates`, with all the features that they ask for: the judge's crates,
/// and then those that wait outside the bundle.
pub fn supplied(crates: &[Crate]) -> (Vec<SuppliedCrate>, Vec<SuppliedCrate>) {
    let mut all: BTreeMap<String, SuppliedCrate> = BTreeMap::new();
    for copy in crates.iter().flat_map(|krate| krate.supplied.values()) {
        all.entry(copy.library()).or_insert(copy.clone()).features.extend(copy.features.clone());
    }
    all.into_values().partition(|copy| copy.outside.is_none())
}

impl fmt::Display for Culprit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "cannot bundle `{}`", self.name)
    }
}

impl fmt::Display for Crate {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.package.name, self.package.version)
    }
}
