//! The package that `template` in `[workspace.metadata]` names. Each new problem is a copy of it.

use super::members;
use crate::workspace::folder_of;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use toml::{Table, Value};
use walkdir::{DirEntry, WalkDir};

const DEPENDENCY_TABLES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

pub struct Template {
    root: PathBuf,
    folder: PathBuf,
    manifest: Table,
    /// The names of its binary in `src/main.rs`, and of its library.
    binary: String,
    library: Option<String>,
}

impl Template {
    pub fn find(root: &Path, name: &str) -> Result<Self> {
        let metadata = members::load(root)?.metadata;
        let package = metadata.packages.iter().find(|package| package.name == name);
        let package =
            package.context(format!("the template `{name}` is no member of the workspace"))?;
        let folder = folder_of(&package.manifest_path);
        let binary = package.targets.iter().find(|it| it.src_path == folder.join("src/main.rs"));
        let binary = binary.context(format!("the template `{name}` needs a `src/main.rs`"))?;
        Ok(Self {
            root: metadata.workspace_root.clone().into(),
            manifest: fs::read_to_string(&package.manifest_path)?.parse()?,
            binary: binary.name.clone(),
            library: package.targets.iter().find(|it| it.is_lib()).map(|it| it.name.clone()),
            folder,
        })
    }

    /// Leaves out hidden files, other packages, and what Cargo and this tool write.
    pub fn copy_files(&self, to: &Path) -> Result<()> {
        let is_wanted = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_output =
                ["Cargo.lock", "Main.rs", "crates", "samples", "target"].contains(&&*name);
            let is_package = entry.path().join("Cargo.toml").exists();
            !(name.starts_with('.') || is_package || is_output && entry.depth() == 1)
        };
        let entries = WalkDir::new(&self.folder).min_depth(1).follow_links(true).into_iter();
        for entry in entries.filter_entry(is_wanted) {
            let entry = entry?;
            let copy = to.join(entry.path().strip_prefix(&self.folder)?);
            match entry.file_type().is_dir() {
                true => fs::create_dir_all(copy)?,
                false => _ = fs::copy(entry.path(), copy)?,
            }
        }
        Ok(())
    }

    /// Its manifest under a new `name`, with `settings` in its problem table.
    pub fn manifest_of(&self, name: &str, settings: Vec<(&str, Value)>) -> Result<String> {
        let mut manifest = self.manifest.clone();
        // If the template is the workspace's root, these belong to the workspace.
        manifest.retain(|key, _| !["workspace", "profile", "patch"].contains(&key));
        self.rename(&mut manifest, name)?;
        self.move_dependencies(&mut manifest);
        let targets =
            manifest.get_mut("target").and_then(Value::as_table_mut).into_iter().flatten();
        targets.filter_map(|(_, it)| it.as_table_mut()).for_each(|it| self.move_dependencies(it));

        let problem = table_at(&mut manifest, &["package", "metadata", "judge"])?;
        problem.retain(|key, _| key != "problem" && key != "url");
        problem.extend(settings.into_iter().map(|(key, value)| (key.to_owned(), value)));
        let (package, rest): (Table, Table) =
            manifest.into_iter().partition(|it| it.0 == "package");
        Ok(format!("{package}\n{rest}"))
    }

    fn rename(&self, manifest: &mut Table, name: &str) -> Result<()> {
        let package = table_at(manifest, &["package"])?;
        package.insert("name".into(), name.into());
        package.remove("default-run");
        let binaries = manifest.get_mut("bin").and_then(Value::as_array_mut).into_iter().flatten();
        for own_name in binaries.filter_map(|binary| binary.get_mut("name")) {
            if own_name.as_str() == Some(&self.binary) {
                *own_name = name.into();
            }
        }
        // The sources call their library by this name.
        if let Some(library) = &self.library {
            table_at(manifest, &["lib"])?.insert("name".into(), library.as_str().into());
        }
        Ok(())
    }

    /// Makes each relative `path` start from a folder in `crates`.
    fn move_dependencies(&self, owner: &mut Table) {
        let tables = owner.iter_mut().filter(|(key, _)| DEPENDENCY_TABLES.contains(&key.as_str()));
        let dependencies = tables.filter_map(|(_, table)| table.as_table_mut()).flatten();
        for path in dependencies.filter_map(|(_, dependency)| dependency.get_mut("path")) {
            let Some(old) = path.as_str() else { continue };
            let is_sibling = folder_of(&self.folder) == self.root.join("crates");
            if let Ok(from_root) = self.folder.join(old).strip_prefix(&self.root) {
                if !(is_sibling && old.starts_with("..")) {
                    let new = Path::new("../..").join(from_root).display().to_string();
                    *path = new.replace(MAIN_SEPARATOR, "/").into();
                }
            }
        }
    }
}

/// The table at the end of `keys`. It is added if it is missing.
fn table_at<'a>(table: &'a mut Table, keys: &[&str]) -> Result<&'a mut Table> {
    keys.iter().try_fold(table, |table, &key| {
        let inner = table.entry(key).or_insert_with(|| Table::new().into()).as_table_mut();
        inner.context(format!("`{key}` in the template's manifest must be a table"))
    })
}
