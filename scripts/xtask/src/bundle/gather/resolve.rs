//! Asks Cargo for the crates, their names and their features.

use crate::process::{stdout_of, Build};
use crate::workspace::{package_flag, Problem, Workspace};
use crate::{bundle::krate::Crate, rustc::Rustc};
use anyhow::{bail, Context, Result};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, NodeDep};
use cargo_metadata::{Package, Target};
use std::process::Command;

/// The binary, then all its libraries. The dependencies of procedural macros are left out.
pub fn resolve(workspace: &Workspace, problem: &Problem, rustc: &Rustc) -> Result<Vec<Crate>> {
    let judge = &rustc.judge;
    let flags = ["--format-version=1", "--all-features", "--filter-platform", &judge.target];
    let metadata = MetadataCommand::parse(stdout_of(workspace.cargo("metadata").args(flags))?)?;
    // The metadata unifies features over the whole workspace. The tree has one package's.
    let flags = ["--edges=normal,no-proc-macro", "--prefix=depth", "--format=|{p}|{f}|"];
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
        parents.truncate(depth.parse()?);
        let library = package.targets.iter().find(|target| target.is_lib() || target.is_rlib());
        let Some(users) = parents.last() else {
            crates.push(Crate::new(package, problem.binary, features)?);
            if let Some(library) = library {
                crates[0].externs.insert(library.name.clone(), 1);
                crates.push(Crate::new(package, library, features)?);
            }
            crates.iter_mut().for_each(|krate| krate.is_home = true);
            parents.push((0..crates.len()).collect());
            continue;
        };
        let library =
            library.with_context(|| format!("cannot bundle `{label}`: it is no Rust library"))?;
        let index = add(&mut crates, Crate::new(package, library, features)?);
        for &user in users {
            let edge = edges(&metadata, &crates[user].package).find(|edge| edge.pkg == package.id);
            crates[user].externs.insert(edge.map_or(&library.name, |it| &it.name).clone(), index);
        }
        parents.push(vec![index]);
    }
    for user in 0..crates.len() {
        for edge in edges(&metadata, &crates[user].package) {
            let package = &metadata[&edge.pkg];
            if let Some(target) = package.targets.iter().find(|target| target.is_proc_macro()) {
                let index = add(&mut crates, Crate::new(package, target, "")?);
                crates[user].externs.insert(edge.name.clone(), index);
            }
        }
    }
    Ok(crates)
}

/// Adds `new` unless its package is there already, and returns its index.
fn add(crates: &mut Vec<Crate>, new: Crate) -> usize {
    crates.iter().position(|known| known.package.id == new.package.id).unwrap_or_else(|| {
        crates.push(new);
        crates.len() - 1
    })
}

fn cargo(workspace: &Workspace, task: &str, problem: &Problem, target: &str) -> Command {
    let mut command = workspace.cargo(task);
    command.args(problem.cargo_flags()).args(["--target", target]);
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

/// The ordinary dependencies of `user`, with all its features on.
fn edges<'a>(metadata: &'a Metadata, user: &Package) -> impl Iterator<Item = &'a NodeDep> {
    let mut nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let edges = nodes.find(|node| node.id == user.id).into_iter().flat_map(|node| &node.deps);
    edges.filter(|edge| edge.dep_kinds.iter().any(|info| info.kind == DependencyKind::Normal))
}

/// Most build scripts only set cfgs, which can be evaluated here. Their other output cannot be bundled.
pub fn run_build_script(
    krate: &mut Crate,
    workspace: &Workspace,
    problem: &Problem,
    rustc: &Rustc,
) -> Result<()> {
    if !krate.package.targets.iter().any(Target::is_custom_build) {
        return Ok(());
    }
    let mut check = cargo(workspace, "check", problem, &rustc.target);
    // Naming a download builds no more than it needs. Naming a member would change its features.
    match krate.is_own() {
        true => check.args(["--bin", &problem.binary.name]),
        false => check.args([&package_flag(&krate.package), "--lib"]),
    };
    let build = Build::run(&mut check, &[])?;
    let scripts = &build.success().with_context(|| krate.culprit())?.scripts;
    for script in scripts.iter().filter(|script| script.package_id == krate.package.id) {
        if let Some(library) = script.linked_libs.first() {
            bail!(krate.refusal(format!("its build script links the native library `{library}`")));
        }
        for cfg in &script.cfgs {
            krate.cfgs.push(cfg.parse()?);
        }
        krate.script_variables.extend(script.env.iter().map(|(name, _)| name.clone()));
    }
    Ok(())
}
