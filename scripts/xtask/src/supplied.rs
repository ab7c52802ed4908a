//! Builds the crates that a judge supplies, so that a program compiles here as it does there.

use crate::rustc::Rustc;
use crate::settings::{Judge, SuppliedCrate};
use crate::{process::stdout_of, scratch, workspace::Workspace};
use anyhow::{ensure, Context, Result};
use cargo_metadata::{Message, TargetKind};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, path::PathBuf};

/// The judge's crates that a file of Rust code seems to use.
pub fn named_in(code: &str, judge: &Judge) -> Vec<SuppliedCrate> {
    let is_named = |krate: &&SuppliedCrate| {
        let name = krate.library();
        let uses = [format!("{name}::"), format!("use {name}"), format!("crate {name}")];
        let code = code.replace(&format!("std::{name}"), "");
        uses.iter().any(|words| code.contains(words))
    };
    judge.crates.iter().filter(is_named).cloned().collect()
}

/// Puts all of the judge's names in scope. The crates in `used` are real, and the rest are empty.
pub fn put_in_scope(
    rustc: &mut Rustc,
    used: &[SuppliedCrate],
    workspace: &Workspace,
) -> Result<()> {
    rustc.libraries.clear();
    if rustc.judge.names_in_scope.is_empty() {
        return Ok(());
    }
    let empty = scratch::folder()?.keep().join("libempty.rlib");
    let flags = ["--crate-type=rlib", "--crate-name=empty", "-o", &empty.to_string_lossy()];
    let compilation = rustc.compile(b"", &flags.map(str::to_owned))?;
    ensure!(compilation.succeeded, "rustc cannot compile an empty library");
    let names = rustc.judge.names_in_scope.iter();
    rustc.libraries.extend(names.map(|name| (name.clone(), empty.clone())));
    if !used.is_empty() {
        let judge = rustc.judge.name.clone();
        build(rustc, used, workspace).with_context(|| {
            format!(
                "cannot build the crates that {judge} supplies; to bundle your own copies, write \
                 `judges.{judge}.crates = []` in [workspace.metadata]"
            )
        })?;
    }
    Ok(())
}

/// Has Cargo build the judge's own versions, as the dependencies of an empty package.
fn build(rustc: &mut Rustc, used: &[SuppliedCrate], workspace: &Workspace) -> Result<()> {
    let target_folder = PathBuf::from(workspace.metadata.target_directory.join("judge-crates"));
    let mut manifest = "package = { name = 'judge', edition = '2021', resolver = '2' }\n\
                        lib.path = 'lib.rs'\n[workspace]\n[dependencies]\n"
        .to_owned();
    for SuppliedCrate { name, version, features, .. } in used {
        let features = Vec::from_iter(features);
        manifest += &format!("{name} = {{ version = '={version}', features = {features:?} }}\n");
    }
    // A folder for each manifest keeps its lock file, so that only the first run needs a network.
    let mut hasher = DefaultHasher::new();
    manifest.hash(&mut hasher);
    let package = target_folder.join(format!("{:x}", hasher.finish()));
    if !package.join("Cargo.toml").exists() {
        fs::create_dir_all(&package)?;
        // If there is one, it leads Cargo to the versions that are already downloaded.
        let lock = workspace.metadata.workspace_root.join("Cargo.lock");
        let _ = fs::copy(lock, package.join("Cargo.lock"));
        fs::write(package.join("lib.rs"), "")?;
        fs::write(package.join("Cargo.toml"), manifest)?;
    }

    let mut cargo = workspace.cargo("build");
    cargo.args([
        "--release",
        "--message-format=json-render-diagnostics",
        "--target",
        &rustc.target,
    ]);
    cargo.arg("--manifest-path").arg(package.join("Cargo.toml"));
    cargo.arg("--target-dir").arg(&target_folder).env("RUSTC", &rustc.program);
    let target_folders = [target_folder.join(&rustc.target), target_folder];
    rustc.library_folders = Vec::from(target_folders.map(|it| it.join("release").join("deps")));
    for message in Message::parse_stream(stdout_of(&mut cargo)?.as_bytes()) {
        let Message::CompilerArtifact(artifact) = message? else { continue };
        let (file, target) = (PathBuf::from(&artifact.filenames[0]), &artifact.target);
        // A build script may use a second copy, compiled for this machine.
        let is_for_the_program =
            file.starts_with(&rustc.library_folders[0]) || target.is_kind(TargetKind::ProcMacro);
        let is_meant = |it: &SuppliedCrate| {
            artifact.package_id.repr.ends_with(&format!("#{}@{}", it.name, it.version))
        };
        if let Some(krate) = used.iter().find(|it| is_for_the_program && is_meant(it)) {
            rustc.libraries.insert(krate.library(), file);
        }
    }
    Ok(())
}
