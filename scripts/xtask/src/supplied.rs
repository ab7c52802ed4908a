//! Builds the crates that a judge supplies, so that a program compiles here as it does there.
//! Crates that wait outside a bundle are built in the same way.

use crate::rustc::{code::FULL_NAMES, Rustc};
use crate::settings::{Judge, SuppliedCrate};
use crate::workspace::{folder_of, Workspace};
use crate::{cargo::Build, toolchain::stdout_of};
use anyhow::{bail, Context, Result};
use cargo_metadata::{semver::Version, Artifact, PackageId};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{env::consts::DLL_EXTENSION, fs, path::PathBuf, process::Command};

/// These outrank the user's own settings of Cargo, which the judge does not have.
const PROFILE: &str =
    "panic='unwind' lto=false opt-level=3 debug=false debug-assertions=false overflow-checks=false";

/// Puts the real crates behind the names of those that are `used`.
pub fn add_crates(rustc: &mut Rustc, used: &[SuppliedCrate], workspace: &Workspace) -> Result<()> {
    let Err(error) = build(rustc, used, workspace) else { return Ok(()) };
    let judge = &rustc.judge.name;
    let advice = format!("write `judges.{judge}.crates = []` in [workspace.metadata]");
    bail!("cannot build the crates that {judge} supplies; to bundle your own, {advice}: {error:#}")
}

/// Runs a build with the judge's compiler, target, profile and cfgs.
pub fn as_at_the_judge(cargo: &mut Command, rustc: &Rustc, workspace: &Workspace) -> Result<Build> {
    cargo.args(["--release", "--target", &rustc.target]);
    cargo.args(PROFILE.split(' ').map(|setting| format!("--config=profile.release.{setting}")));
    cargo.arg("--target-dir").arg(target_folder(workspace)).env("RUSTC", &rustc.toolchain.rustc);
    let cfgs = rustc.judge.flags.windows(2).filter(|pair| pair[0] == "--cfg").flatten();
    // A crate can lend a generic function to the program, where it must have the usual name.
    let flags = Vec::from_iter(cfgs.map(String::as_str).chain([FULL_NAMES]));
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    Build::run(cargo, &[])
}

fn target_folder(workspace: &Workspace) -> PathBuf {
    workspace.metadata.target_directory.join("judge-crates").into()
}

/// The judge's crates that are in `graph` as dependencies of the `pinned` ones. Cargo would give
/// them their newest versions.
fn missing_pins(graph: &str, pinned: &[SuppliedCrate], judge: &Judge) -> Vec<SuppliedCrate> {
    // Cargo has one copy for all versions that agree up to their first number that is not 0.
    let series = |it: &Version| (it.major, if it.major == 0 { it.minor } else { 0 });
    let is_missing = |listed: &&SuppliedCrate| {
        let prefix = format!("{} v", listed.name);
        let version = |line: &str| line.strip_prefix(&prefix)?.split(' ').next()?.parse().ok();
        pinned.iter().all(|it| it.name != listed.name)
            && graph.lines().filter_map(version).any(|it| series(&it) == series(&listed.version))
    };
    let pin = |it: &SuppliedCrate| SuppliedCrate { features: [].into(), ..it.clone() };
    judge.crates.iter().filter(is_missing).map(pin).collect()
}

/// Has Cargo build an empty package that depends on `crates`, and puts them in scope.
fn build(rustc: &mut Rustc, crates: &[SuppliedCrate], workspace: &Workspace) -> Result<()> {
    if crates.is_empty() {
        return Ok(());
    }
    let mut manifest = "package = { name = 'judge', version = '0.0.0', edition = '2021' }\n\
                        lib.path = 'lib.rs'\n[workspace]\nresolver = '2'\n[dependencies]\n"
        .to_owned();
    for krate @ SuppliedCrate { name, version, features, outside, .. } in crates {
        let (key, list) = (krate.library(), Vec::from_iter(features));
        let source = outside.clone().map_or(format!("version = '={version}'"), |it| it.source);
        manifest += &format!("{key} = {{ package = '{name}', {source}, features = {list:?} }}\n");
    }
    // A folder for each manifest keeps its lock file, so that only the first run needs a network.
    let mut hasher = DefaultHasher::new();
    (&manifest, rustc.toolchain.minor).hash(&mut hasher);
    let package = target_folder(workspace).join(format!("{:x}", hasher.finish()));
    if !package.join("Cargo.toml").exists() {
        fs::create_dir_all(&package)?;
        // If there is one, it leads Cargo to the versions that are already downloaded.
        let lock = workspace.metadata.workspace_root.join("Cargo.lock");
        let _ = fs::copy(lock, package.join("Cargo.lock"));
        fs::write(package.join("lib.rs"), "")?;
        fs::write(package.join("Cargo.toml"), manifest)?;
    }

    let cargo = |task: &str| {
        let mut cargo = rustc.toolchain.cargo(task, &workspace.folder);
        cargo.arg("--manifest-path").arg(package.join("Cargo.toml"));
        cargo
    };
    // A crate that waits outside is never linked, and the project's Cargo has downloaded it.
    let waits = crates[0].outside.is_some();
    if !waits {
        let graph = stdout_of(cargo("tree").args(["--prefix=none", "--target", &rustc.target]))?;
        if let pins @ [_, ..] = &missing_pins(&graph, crates, &rustc.judge)[..] {
            return build(rustc, &[crates, pins].concat(), workspace);
        }
    }
    let mut cargo = cargo("build");
    cargo.args(waits.then_some("--config=profile.release.package.'*'.opt-level=0"));
    let is_offline = waits && rustc.toolchain.minor == workspace.toolchain.minor;
    let build = as_at_the_judge(cargo.args(is_offline.then_some("--offline")), rustc, workspace)?;
    let is_library = |it: &&Artifact| !it.target.is_custom_build() && it.target.name != "judge";
    let libraries = build.success()?.artifacts.iter().filter(is_library);
    rustc.library_folders.extend(libraries.clone().flat_map(|it| &it.filenames).map(folder_of));
    for krate @ SuppliedCrate { name, version, .. } in crates {
        // Cargo has three forms of a package's id.
        let is_it = |Artifact { package_id: PackageId { repr: id }, .. }: &&Artifact| {
            id.ends_with(&format!("#{name}@{version}"))
                || id.ends_with(&format!("/{name}#{version}"))
                || id.starts_with(&format!("{name} {version} "))
        };
        // A build script may use a second copy, compiled for this machine.
        let rank = |it: &&Artifact| it.filenames[0].as_str().matches(&rustc.target).count();
        let copy = libraries.clone().filter(is_it).max_by_key(rank);
        let mut files = copy.context(format!("Cargo built no `{name}`"))?.filenames.clone();
        files.retain(|it| matches!(it.extension(), Some("rlib" | "rmeta" | DLL_EXTENSION)));
        rustc.libraries.insert(krate.library(), files.into_iter().map(PathBuf::from).collect());
    }
    Ok(())
}
