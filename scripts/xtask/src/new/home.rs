//! The workspace that new problems go into.

use super::blueprint::{Blueprint, Details};
use crate::settings::Tables;
use crate::workspace::{folder_of, shown, Workspace};
use anyhow::{bail, Context, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};

pub struct Home {
    root: PathBuf,
    pub tables: Tables,
    blueprint: Blueprint,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// Names with the same identity clash, in Cargo or on a disk that ignores the case of letters.
pub fn identity(name: &str) -> String {
    name.to_lowercase().replace('-', "_")
}

impl Home {
    /// Cargo cannot be asked for it, because it refuses a workspace that has no member yet.
    pub fn find(manifest: &Path) -> Result<Self> {
        for folder in folder_of(path::absolute(manifest)?).ancestors() {
            let path = folder.join("Cargo.toml");
            let Ok(text) = fs::read_to_string(&path) else { continue };
            let manifest: Value =
                toml::from_str(&text).context(format!("cannot read {}", shown(&path)))?;
            if let Some(workspace) = manifest.get("workspace") {
                let tables = Tables::new(&workspace["metadata"])?;
                let blueprint = Blueprint::new(folder, workspace, tables.template.as_deref())?;
                return Ok(Self { root: folder.to_owned(), tables, blueprint });
            }
        }
        bail!("no Cargo.toml in this folder or above it has a [workspace] table")
    }

    pub fn folder_of(&self, name: &str) -> PathBuf {
        self.root.join("crates").join(name)
    }

    pub fn samples_of(&self, name: &str) -> PathBuf {
        self.root.join("samples").join(name)
    }

    /// The identities of the folders in `crates`, and of all packages, binaries and libraries.
    pub fn taken_names(&self) -> HashSet<String> {
        let mut names = self.folder_names();
        // With no member yet, this fails. Any other cause shows when a crate is made.
        if let Ok(workspace) = self.load() {
            for package in workspace.metadata.packages {
                let targets = package.targets.into_iter().filter(|it| it.is_bin() || it.is_lib());
                names.extend(targets.map(|target| target.name).chain([package.name.to_string()]));
            }
        }
        names.iter().map(|name| identity(name)).collect()
    }

    /// The name and the problem table of each crate in `crates`.
    pub fn problem_tables(&self) -> Vec<(String, Value)> {
        let with_table = |name: String| {
            let text = fs::read_to_string(self.folder_of(&name).join("Cargo.toml")).ok()?;
            let manifest: Value = toml::from_str(&text).ok()?;
            Some((name, manifest["package"]["metadata"]["judge"].clone()))
        };
        self.folder_names().into_iter().filter_map(with_table).collect()
    }

    /// Makes the crate and its samples folder. A failure leaves neither, because one bad manifest
    /// would stop every Cargo command in the workspace.
    pub fn create(&self, name: &str, details: &Details, samples: &[Sample]) -> Result<()> {
        let (folder, judge) = (self.folder_of(name), self.tables.judge(details.judge)?);
        // It is written beside `crates` and then moved in, so Cargo never sees a part of it.
        let drafts = tempfile::tempdir_in(&self.root).context("cannot write in the workspace")?;
        let draft = drafts.path().join(name);
        self.blueprint.write(&draft, name, details, judge)?;
        fs::create_dir_all(folder_of(&folder))?;
        fs::rename(&draft, &folder).context(format!("cannot make {}", shown(&folder)))?;

        let accepted = self.load_from(&folder).with_context(|| {
            let manifest = shown(&self.root.join("Cargo.toml"));
            format!("Cargo does not accept the new crate; {manifest} needs `crates/*` among its members")
        });
        let finished = accepted.and_then(|_| self.write_samples(name, samples, drafts.path()));
        if finished.is_err() {
            fs::remove_dir_all(&folder)?;
            // This fails if there are other crates.
            let _ = fs::remove_dir(folder_of(&folder));
        }
        finished
    }

    fn write_samples(&self, name: &str, samples: &[Sample], drafts: &Path) -> Result<()> {
        let (folder, draft) = (self.samples_of(name), drafts.join("samples"));
        let write = || {
            if samples.is_empty() {
                return fs::create_dir_all(&folder);
            }
            fs::create_dir(&draft)?;
            for (number, Sample { input, output }) in (1..).zip(samples) {
                fs::write(draft.join(format!("{number}.in")), input)?;
                fs::write(draft.join(format!("{number}.out")), output)?;
            }
            fs::create_dir_all(folder_of(&folder))?;
            // Only an empty folder gives way.
            let _ = fs::remove_dir(&folder);
            fs::rename(&draft, &folder)
        };
        write().context(format!("cannot make {}", shown(&folder)))
    }

    fn folder_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root.join("crates")).into_iter().flatten().flatten();
        let mut names =
            Vec::from_iter(entries.map(|it| it.file_name().to_string_lossy().into_owned()));
        names.sort_by(|a, b| alphanumeric_sort::compare_str(a, b));
        names
    }

    fn load(&self) -> Result<Workspace> {
        self.load_from(&self.root)
    }

    fn load_from(&self, folder: &Path) -> Result<Workspace> {
        Workspace::load(Some(&folder.join("Cargo.toml")))
    }
}
