//! Asks Cargo for the crates, their names and their features.

use super::krate::Crate;
use crate::process::stdout_of;
use crate::rustc::{DoesNotCompile, Rustc};
use crate::workspace::{Problem, Workspace};
use anyhow::{bail, ensure, Context, Result};
use cargo_metadata::{DependencyKind, Message, Metadata, MetadataCommand, Package, Target};
use std::process::Command;

/// The binary, then its libraries as Cargo lists them.
pub fn resolve(workspace: &Workspace, problem: &Problem, rustc: &Rustc) -> Result<Vec<Crate>> {
    let judge = &rustc.judge;
    let flags = ["--format-version=1", "--all-features", "--filter-platform", &judge.target];
    let metadata = MetadataCommand::parse(stdout_of(workspace.cargo("metadata").args(flags))?)?;
    // The metadata unifies features over the whole workspace. The tree has one package's.
    let flags = ["--edges=normal", "--prefix=depth", "--format=|{p}|{f}|"];
    let tree = stdout_of(cargo(workspace, "tree", problem, &judge.target).args(flags))?;

    let mut crates: Vec<Crate> = Vec::new();
    // For each depth, the crates that the next deeper lines are dependencies of.
    let mut parents: Vec<Vec<usize>> = Vec::new();
    for line in tree.lines() {
        let [depth, label, features, _] = line.split('|').collect::<Vec<_>>()[..] else {
            bail!("cannot understand this line of `cargo tree`: {line}");
        };
        let package =
            find_package(&metadata, label).with_context(|| format!("cannot find {label}"))?;
        ensure!(
            !package.targets.iter().any(Target::is_proc_macro),
            "cannot bundle `{}`: it is a procedural macro, which has to run inside the compiler",
            package.name
        );
        parents.truncate(depth.parse()?);
        let library = package.targets.iter().find(|target| target.is_lib() || target.is_rlib());
        let Some(users) = parents.last() else {
            crates.push(Crate::new(package, problem.binary, features)?);
            if let Some(library) = library {
                crates[0].externs.insert(library.name.clone(), 1);
                crates.push(Crate::new(package, library, features)?);
            }
            parents.push((0..crates.len()).collect());
            continue;
        };
        let library =
            library.with_context(|| format!("cannot bundle `{label}`: it is no Rust library"))?;
        let index =
            crates.iter().position(|known| known.package.id == package.id).unwrap_or(crates.len());
        if index == crates.len() {
            crates.push(Crate::new(package, library, features)?);
        }
        for &user in users {
            let name = extern_name(&metadata, &crates[user].package, package);
            crates[user].externs.insert(name.unwrap_or(&library.name).to_owned(), index);
        }
        parents.push(vec![index]);
    }
    if crates.iter().flat_map(|krate| &krate.package.targets).any(Target::is_custom_build) {
        run_build_scripts(cargo(workspace, "check", problem, &rustc.target), problem, &mut crates)?;
    }
    Ok(crates)
}

fn cargo(workspace: &Workspace, task: &str, problem: &Problem, target: &str) -> Command {
    let mut command = workspace.cargo(task);
    command.args(["--package", &problem.package.id.repr, "--target", target]);
    command.args(["--features", &problem.settings.features.join(",")]);
    command.args((!problem.settings.default_features).then_some("--no-default-features"));
    command
}

/// `label` is `NAME vVERSION`, followed in brackets by its folder or repository if it has one.
fn find_package<'a>(metadata: &'a Metadata, label: &str) -> Option<&'a Package> {
    let mut words = label.split(' ');
    let (name, version) = (words.next()?, words.next()?.strip_prefix('v')?);
    let namesakes =
        metadata.packages.iter().filter(|p| p.name == name && p.version.to_string() == version);
    namesakes.max_by_key(|package| match &package.source {
        None => package
            .manifest_path
            .parent()
            .is_some_and(|folder| label.contains(&format!("({folder})"))),
        Some(source) => source.is_crates_io() != label.contains('('),
    })
}

fn extern_name<'a>(metadata: &'a Metadata, user: &Package, used: &Package) -> Option<&'a str> {
    let node = metadata.resolve.as_ref()?.nodes.iter().find(|node| node.id == user.id)?;
    let mut edges = node.deps.iter().filter(|edge| edge.pkg == used.id);
    let edge =
        edges.find(|edge| edge.dep_kinds.iter().any(|info| info.kind == DependencyKind::Normal))?;
    Some(&edge.name)
}

/// Most build scripts only set cfgs, which can be evaluated here. Their other output cannot travel.
fn run_build_scripts(mut check: Command, problem: &Problem, crates: &mut [Crate]) -> Result<()> {
    check.args(["--bin", &problem.binary.name, "--message-format=json-render-diagnostics"]);
    let output = check.arg("--quiet").output().context("cannot run cargo")?;
    if !output.status.success() {
        bail!(DoesNotCompile(String::from_utf8_lossy(&output.stderr).trim_end().to_owned()));
    }
    for message in Message::parse_stream(&output.stdout[..]) {
        let Message::BuildScriptExecuted(script) = message? else { continue };
        for krate in crates.iter_mut().filter(|krate| krate.package.id == script.package_id) {
            if let Some(library) = script.linked_libs.first() {
                bail!("cannot bundle `{krate}`: its build script links the native library `{library}`");
            }
            for cfg in &script.cfgs {
                krate.cfgs.push(cfg.parse()?);
            }
            krate.script_variables.extend(script.env.iter().map(|(name, _)| name.clone()));
        }
    }
    Ok(())
}
