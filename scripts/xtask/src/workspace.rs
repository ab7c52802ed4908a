//! The workspace, and the binaries in it that can be submitted.

use crate::settings::{Judge, Settings, Tables};
use crate::{print, toolchain::stdout_of, toolchain::Toolchain};
use anyhow::{bail, ensure, Context, Result};
use cargo_metadata::{Metadata, MetadataCommand, Package, Target};
use itertools::Itertools;
use std::path::{self, Path, PathBuf};
use std::{env, fs, process::Command};

/// The second number of the oldest Rust whose Cargo this tool can use.
const OLDEST_RUST: u64 = 70;

pub struct Workspace {
    pub metadata: Metadata,
    pub tables: Tables,
    pub toolchain: Toolchain,
    /// Where Cargo runs, so that it finds the same toolchain and settings as it does for the user.
    pub folder: PathBuf,
}

/// A binary that can be submitted.
pub struct Problem<'a> {
    pub workspace: &'a Workspace,
    /// `BINARY`, or `PACKAGE/BINARY` if another package has a binary of that name.
    pub name: String,
    pub package: &'a Package,
    pub binary: &'a Target,
    pub settings: Settings,
}

type Binary<'a> = (&'a Package, &'a Target);

impl Workspace {
    pub fn load(manifest: Option<&Path>) -> Result<Self> {
        let file = path::absolute(manifest.unwrap_or("Cargo.toml".as_ref()))?;
        let folder = folder_of(&file);
        ensure!(folder.is_dir(), "there is no folder {}", shown(&folder));
        let toolchain = Toolchain::of(&folder)?.at_least(OLDEST_RUST, "this tool")?;
        let metadata = members(&toolchain, &folder, manifest.and(Some(&file)))?;
        metadata.packages.iter().for_each(warn_of_stray_tables);
        let tables = Tables::new(&metadata.workspace_metadata)?;
        Ok(Self { metadata, tables, toolchain, folder })
    }

    /// Binaries of one name overwrite each other in Cargo's folder. No other run of this tool
    /// builds one until the result is dropped.
    pub fn lock(&self) -> Result<fs::File> {
        fs::create_dir_all(&self.metadata.target_directory)?;
        let file = fs::File::create(self.metadata.target_directory.join("judge.lock"))?;
        file.lock()?;
        Ok(file)
    }

    /// Finds a binary by its name, its file, `PACKAGE/NAME`, its package's name, or `.`.
    /// `a` also names the binary whose file is `a.rs`.
    pub fn problem(&self, name: &str) -> Result<Problem<'_>> {
        let (binaries, file, here) = (self.binaries(), real(name), self.current_package());
        // The lowest rank wins.
        let rank = |&(package, binary): &Binary| {
            let own = name.strip_prefix(&format!("{}/", package.name)).unwrap_or(name);
            let is_here = here == Some(package);
            let readings = [
                is_here && own == binary.name,
                is_here && own == short_name(binary),
                own == binary.name || file.is_some() && real(&binary.src_path) == file,
                package.name == name || name == "." && is_here && is_main((package, binary)),
                own == short_name(binary) || name == "." && is_here,
            ];
            readings.iter().position(|&fits| fits)
        };
        let best = binaries.iter().filter_map(rank).min();
        let found = Vec::from_iter(binaries.iter().filter(|it| rank(it) == best));
        let names = found.iter().map(|&&it| self.name_of(it)).join(", ");
        match (best, &found[..]) {
            (_, []) => bail!("there is no binary here; write a `src/main.rs`"),
            (None, _) => bail!("`{name}` does not name a problem; known: {names}"),
            (_, [only]) => self.problem_of(**only),
            _ => bail!("`{name}` is ambiguous; name one of: {names}"),
        }
    }

    /// The binaries of the packages that are `wanted`.
    pub fn problems(&self, wanted: impl Fn(&Package) -> bool) -> Result<Vec<Problem<'_>>> {
        let binaries = self.binaries().into_iter().filter(|(package, _)| wanted(package));
        binaries.map(|binary| self.problem_of(binary)).collect()
    }

    /// The package that holds the current folder.
    pub fn current_package(&self) -> Option<&Package> {
        let package_at = |file: PathBuf| {
            self.metadata.packages.iter().find(|it| real(&it.manifest_path).as_ref() == Some(&file))
        };
        real(".")?.ancestors().filter_map(|it| real(it.join("Cargo.toml"))).find_map(package_at)
    }

    pub fn is_at_the_root(&self) -> bool {
        real(".") == real(&self.metadata.workspace_root)
    }

    pub fn has_problems(&self, package: &Package) -> bool {
        self.binaries().iter().any(|&(owner, _)| owner == package)
    }

    fn problem_of<'a>(&'a self, (package, binary): Binary<'a>) -> Result<Problem<'a>> {
        let (table, name) = (&package.metadata["judge"], self.name_of((package, binary)));
        let settings = Settings::new(table, &[short_name(binary), &binary.name])
            .context(format!("cannot read [package.metadata.judge] of `{}`", package.name))?;
        Ok(Problem { workspace: self, name, package, binary, settings })
    }

    /// `samples/PACKAGE/BINARY` or `samples/BINARY`, whichever there is.
    fn samples_of(&self, (package, binary): Binary) -> PathBuf {
        let all = self.metadata.workspace_root.join("samples").into_std_path_buf();
        let (own, name) = (all.join(&package.name[..]), &binary.name);
        let choices = [own.join(name), all.join(name), own.join(short_name(binary))];
        let is_own = |folder: &PathBuf| folder.is_dir() && package.name != *name;
        let found = choices.into_iter().find(is_own);
        found.unwrap_or_else(|| all.join(self.name_of((package, binary))))
    }

    fn name_of(&self, (package, binary): Binary) -> String {
        match self.binaries().iter().filter(|(_, other)| other.name == binary.name).count() {
            1 => binary.name.clone(),
            _ => format!("{}/{}", package.name, binary.name),
        }
    }

    fn binaries(&self) -> Vec<Binary<'_>> {
        let packages = self.metadata.packages.iter().filter(|it| it.name != env!("CARGO_PKG_NAME"));
        let targets = packages.flat_map(|it| it.targets.iter().map(move |target| (it, target)));
        let binaries = targets.filter(|(_, target)| target.is_bin());
        binaries.sorted_by_key(|(package, binary)| (&binary.name, &package.name)).collect()
    }
}

impl<'a> Problem<'a> {
    /// A Cargo command on its package, with the features that its problem table asks for.
    pub fn cargo(&self, task: &str) -> Command {
        let mut cargo = self.workspace.toolchain.cargo(task, &self.workspace.folder);
        cargo.args([&package_flag(self.package), "--features", &self.settings.features.join(",")]);
        cargo.args((!self.settings.default_features).then_some("--no-default-features"));
        cargo
    }

    /// The judge that the command line names, or else the package's, or else the workspace's.
    pub fn judge(&self, name: Option<&str>) -> Result<&'a Judge> {
        self.workspace.tables.judge(name.or(self.settings.default_judge.as_deref()))
    }

    pub fn samples(&self) -> PathBuf {
        self.workspace.samples_of((self.package, self.binary))
    }

    /// The folders of the other binaries' samples. One may lie inside this problem's.
    pub fn other_samples(&self) -> Vec<PathBuf> {
        let others = self.workspace.binaries().into_iter().filter(|&(_, it)| it != self.binary);
        others.map(|binary| self.workspace.samples_of(binary)).collect()
    }

    /// Where the files of the local judge go that the user may want to look at.
    pub fn results_path(&self) -> PathBuf {
        self.workspace.metadata.target_directory.join("judge").join(&self.name).into()
    }

    /// That folder, which is made if it is missing.
    pub fn results(&self) -> Result<PathBuf> {
        fs::create_dir_all(self.results_path())?;
        Ok(self.results_path())
    }
}

/// Asks Cargo for the workspace's own packages. With no `manifest`, it searches from `folder` up.
fn members(toolchain: &Toolchain, folder: &Path, manifest: Option<&Path>) -> Result<Metadata> {
    let mut cargo = toolchain.cargo("metadata", folder);
    cargo.args(["--format-version=1", "--no-deps"]);
    if let Some(manifest) = manifest {
        cargo.arg("--manifest-path").arg(manifest);
    }
    Ok(MetadataCommand::parse(stdout_of(&mut cargo)?)?)
}

/// Chooses `package` on Cargo's command line. Before 1.77, an id has spaces and is not taken there.
pub fn package_flag(package: &Package) -> String {
    match package.id.repr.contains(' ') {
        true => format!("--package={}@{}", package.name, package.version),
        false => format!("--package={}", package.id),
    }
}

/// Whether it is the binary that its package is about, and the others are helpers.
pub fn is_main((package, binary): Binary) -> bool {
    *package.default_run.as_ref().unwrap_or(&package.name) == binary.name
}

fn warn_of_stray_tables(package: &Package) {
    let binaries = package.targets.iter().filter(|target| target.is_bin());
    let known = Vec::from_iter(binaries.flat_map(|it| [&it.name, short_name(it)]));
    let names = package.metadata["judge"]["bin"].as_object().into_iter().flat_map(|it| it.keys());
    for name in names.filter(|name| !known.contains(&name.as_str())) {
        let table = format!("[package.metadata.judge.bin.{name}]");
        print::aside(format!("warning: {table} names no binary of `{}`", package.name));
    }
}

/// `a` for the binary in `a.rs`, whatever it is called.
fn short_name(binary: &Target) -> &str {
    binary.src_path.file_stem().filter(|&stem| stem != "main").unwrap_or(&binary.name)
}

fn real(path: impl AsRef<Path>) -> Option<PathBuf> {
    fs::canonicalize(path).ok()
}

pub fn folder_of(file: impl AsRef<Path>) -> PathBuf {
    file.as_ref().parent().unwrap_or(file.as_ref()).to_owned()
}

/// How the user starts this tool: by its name if `cargo install` put it in a `bin` folder.
pub fn tool() -> &'static str {
    let is_installed = env::current_exe().is_ok_and(|path| folder_of(path).ends_with("bin"));
    ["cargo xtask", "xtask"][usize::from(is_installed)]
}

/// `path` as the user would type it: from the current folder, if it lies within.
pub fn shown(path: &Path) -> String {
    let here = env::current_dir().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(path).display().to_string()
}
