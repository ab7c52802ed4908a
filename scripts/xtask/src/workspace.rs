//! The workspace, and the binaries in it that can be submitted.

use crate::settings::{Settings, Tables};
use anyhow::{bail, Result};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

pub struct Workspace {
    pub metadata: Metadata,
    pub tables: Tables,
}

/// A binary that can be submitted.
pub struct Problem<'a> {
    /// `BINARY`, or `PACKAGE/BINARY` if another package has a binary of that name.
    pub name: String,
    pub package: &'a Package,
    pub binary: &'a Target,
    pub settings: Settings,
}

type Binary<'a> = (&'a Package, &'a Target);

impl Workspace {
    pub fn load(manifest: Option<&Path>) -> Result<Self> {
        let mut command = MetadataCommand::new();
        if let Some(manifest) = manifest {
            command.manifest_path(manifest);
        }
        let metadata = command.no_deps().exec()?;
        Ok(Self { tables: Tables::new(&metadata.workspace_metadata)?, metadata })
    }

    /// A Cargo command on this workspace.
    pub fn cargo(&self, task: &str) -> Command {
        let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        command.args([task, "--color=never"]).current_dir(&self.metadata.workspace_root);
        command
    }

    /// Finds a binary by its name, as `PACKAGE/BINARY`, by its file, or by its package's name.
    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let binaries = self.binaries();
        let (file, here) = (real(name), self.current_package());
        let readings: [&dyn Fn(&Binary) -> bool; 5] = [
            &|(package, binary)| binary.name == name && here == Some(package),
            &|(_, binary)| binary.name == name,
            &|(package, binary)| format!("{}/{}", package.name, binary.name) == name,
            &|(_, binary)| file.is_some() && real(&binary.src_path) == file,
            &|(package, _)| package.name == name,
        ];
        let matches: [Vec<Binary>; 5] =
            readings.map(|reading| binaries.iter().copied().filter(reading).collect());
        let names = |binaries: &[Binary]| {
            binaries.iter().map(|&binary| self.name_of(binary)).collect::<Vec<_>>().join(", ")
        };
        let Some(&[(package, binary)]) = matches.iter().map(Vec::as_slice).find(|m| m.len() == 1)
        else {
            match matches.iter().find(|found| !found.is_empty()) {
                Some(found) => bail!("`{name}` is ambiguous; name one of: {}", names(found)),
                None => {
                    bail!("`{name}` does not name one binary crate; known: {}", names(&binaries))
                }
            }
        };
        let name = self.name_of((package, binary));
        Ok(Problem { name, package, binary, settings: Settings::of(package)? })
    }

    /// The binaries whose crates have judge settings.
    pub fn games(&self) -> Vec<String> {
        let games =
            self.binaries().into_iter().filter(|(package, _)| !package.metadata["judge"].is_null());
        games.map(|binary| self.name_of(binary)).collect()
    }

    /// `samples/PACKAGE/BINARY` or `samples/BINARY`, whichever there is.
    pub fn samples(&self, problem: &Problem) -> PathBuf {
        let all = self.metadata.workspace_root.join("samples").into_std_path_buf();
        let choices = [
            all.join(&problem.package.name[..]).join(&problem.binary.name),
            all.join(&problem.binary.name),
        ];
        let is_own =
            |folder: &PathBuf| folder.is_dir() && problem.package.name != problem.binary.name;
        choices.into_iter().find(is_own).unwrap_or_else(|| all.join(&problem.name))
    }

    fn name_of(&self, (package, binary): Binary) -> String {
        match self.binaries().iter().filter(|(_, other)| other.name == binary.name).count() {
            1 => binary.name.clone(),
            _ => format!("{}/{}", package.name, binary.name),
        }
    }

    fn current_package(&self) -> Option<&Package> {
        real(".")?.ancestors().find_map(|folder| {
            let manifest = real(folder.join("Cargo.toml"))?;
            let mut packages = self.metadata.packages.iter();
            packages.find(|package| real(&package.manifest_path).as_ref() == Some(&manifest))
        })
    }

    fn binaries(&self) -> Vec<Binary<'_>> {
        let packages =
            self.metadata.packages.iter().filter(|package| package.name != env!("CARGO_PKG_NAME"));
        let targets = packages
            .flat_map(|package| package.targets.iter().map(move |target| (package, target)));
        let mut binaries: Vec<_> = targets.filter(|(_, target)| target.is_bin()).collect();
        binaries.sort_by_key(|(package, binary)| (&binary.name, &package.name));
        binaries
    }
}

fn real(path: impl AsRef<Path>) -> Option<PathBuf> {
    fs::canonicalize(path).ok()
}

pub fn folder_of(file: impl AsRef<Path>) -> PathBuf {
    let file = file.as_ref();
    file.parent().unwrap_or(file).to_owned()
}

/// How the user starts this tool: by its name if `cargo install` put it in a `bin` folder.
pub fn tool() -> &'static str {
    let folder = env::current_exe().ok().and_then(|path| Some(path.parent()?.to_owned()));
    if folder.is_some_and(|folder| folder.ends_with("bin")) {
        "xtask"
    } else {
        "cargo xtask"
    }
}

/// `path` as the user would type it: from the current folder, if it lies within.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
