//! The workspace that new problems go into.

use super::blueprint::{Blueprint, Details};
use super::members;
use crate::workspace::{folder_of, shown, Workspace};
use crate::{scratch, settings::Tables};
use anyhow::{anyhow, Context, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};

pub struct Home {
    root: PathBuf,
    pub tables: Tables,
    blueprint: Blueprint,
    /// Whether `crates/*` is among its members.
    lists_crates: bool,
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
        let mut advice = None;
        for folder in folder_of(path::absolute(manifest)?).ancestors() {
            let path = folder.join("Cargo.toml");
            let Ok(text) = fs::read_to_string(&path) else { continue };
            let manifest: Value =
                toml::from_str(&text).context(format!("cannot read {}", shown(&path)))?;
            if let Some(workspace) = manifest.get("workspace") {
                let tables = Tables::new(&workspace["metadata"])?;
                let blueprint = Blueprint::new(folder, workspace, tables.template.as_deref())?;
                let mut members = workspace["members"].as_array().into_iter().flatten();
                let lists_crates = members.any(|member| member == "crates/*");
                return Ok(Self { root: folder.to_owned(), tables, blueprint, lists_crates });
            }
            advice.get_or_insert_with(|| lines_to_add(&path, &manifest));
        }
        let advice = advice.unwrap_or_default();
        Err(anyhow!("no Cargo.toml in this folder or above it has a [workspace] table{advice}"))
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
        // If this fails, the cause shows when a crate is made.
        if let Ok(workspace) = members::load(&self.root) {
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
        scratch::uninterrupted(|| {
            let folder = self.folder_of(name);
            self.write_crate(name, details)?;
            let finished = self.ask_cargo(&folder).and_then(|()| self.write_samples(name, samples));
            if finished.is_err() {
                fs::remove_dir_all(&folder)?;
                // This fails if there are other crates.
                let _ = fs::remove_dir(folder_of(&folder));
            }
            finished
        })
    }

    /// Hidden files do not count, nor does what a stress test has saved.
    pub fn has_samples(&self, name: &str) -> bool {
        let entries = fs::read_dir(self.samples_of(name)).into_iter().flatten().flatten();
        let mut files = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        files.any(|file| !file.starts_with('.') && !file.starts_with("stress-"))
    }

    /// For a crate that has none.
    pub fn add_samples(&self, name: &str, samples: &[Sample]) -> Result<()> {
        scratch::uninterrupted(|| self.write_samples(name, samples))
    }

    /// It is written beside `crates` and then moved in, so Cargo never sees a part of it.
    fn write_crate(&self, name: &str, details: &Details) -> Result<()> {
        let folder = self.folder_of(name);
        let drafts = tempfile::tempdir_in(&self.root).context("cannot write in the workspace")?;
        let draft = drafts.path().join(name);
        self.blueprint.write(&draft, name, details, self.tables.judge(details.judge)?)?;
        fs::create_dir_all(folder_of(&folder))?;
        fs::rename(&draft, &folder).context(format!("cannot make {}", shown(&folder)))
    }

    fn ask_cargo(&self, folder: &Path) -> Result<()> {
        let mut problem = "Cargo does not accept the new crate".to_owned();
        if !self.lists_crates {
            let manifest = shown(&self.root.join("Cargo.toml"));
            problem += &format!("; {manifest} needs `crates/*` among its members");
        }
        Workspace::load(Some(&folder.join("Cargo.toml"))).map(drop).context(problem)
    }

    /// A failure leaves no sample.
    fn write_samples(&self, name: &str, samples: &[Sample]) -> Result<()> {
        let folder = self.samples_of(name);
        let mut written = Vec::new();
        let mut write = || {
            fs::create_dir_all(&folder)?;
            for (number, Sample { input, output }) in (1..).zip(samples) {
                for (extension, text) in [("in", input), ("out", output)] {
                    let path = folder.join(format!("{number}.{extension}"));
                    let mut file = File::create_new(&path)?;
                    written.push(path);
                    file.write_all(text.as_bytes())?;
                }
            }
            io::Result::Ok(())
        };
        let result = write().context(format!("cannot make {}", shown(&folder)));
        if result.is_err() {
            written.iter().try_for_each(fs::remove_file)?;
        }
        result
    }

    fn folder_names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root.join("crates")).into_iter().flatten().flatten();
        let mut names =
            Vec::from_iter(entries.map(|it| it.file_name().to_string_lossy().into_owned()));
        names.sort_by(|a, b| alphanumeric_sort::compare_str(a, b));
        names
    }
}

/// How the `manifest` of a package, which is in `path`, can become that of a workspace.
fn lines_to_add(path: &Path, manifest: &Value) -> String {
    let name = &manifest["package"]["name"];
    let start = match path.with_file_name("src").join("main.rs").is_file() {
        true => format!(
            "# Each new problem starts as a copy of this package.\nmetadata.template = {name}"
        ),
        false => {
            "# Each new problem starts on `common`. Give its folder in your clone of this tool.\n\
                  dependencies.common.path = \"...\""
                .to_owned()
        }
    };
    format!(". Add these lines to the end of {}, and try again:\n\n[workspace]\nmembers = [\"crates/*\"]\n{start}", shown(path))
}
