//! Asks Cargo for the crates, their names and their features.

use crate::workspace::{package_flag, Problem, Workspace};
use crate::{bundle::program::Crate, source::files, supplied};
use crate::{rustc::Rustc, threads::together, toolchain::stdout_of};
use anyhow::{bail, Context, Error, Result};
use cargo_metadata::{DependencyKind, Metadata, MetadataCommand, NodeDep, Package, Target};
use itertools::Itertools;

/// The binary, then all its libraries. The dependencies of procedural macros are left out.
pub fn resolve(problem: &Problem, target: &str) -> Result<Vec<Crate>> {
    let Workspace { toolchain, folder, .. } = problem.workspace;
    let flags = ["--format-version=1", "--all-features", "--filter-platform", target];
    let mut metadata = toolchain.cargo("metadata", folder);
    metadata.args(flags);
    // The metadata unifies features over the whole workspace. The tree has one package's.
    let mut tree = problem.cargo("tree");
    tree.args(["--edges=normal,no-proc-macro", "--prefix=depth", "--format=|{p}|{f}|"]);
    tree.args(["--target", target]);
    let read_metadata = || Ok::<_, Error>(MetadataCommand::parse(stdout_of(&mut metadata)?)?);
    let (metadata, tree) = together(read_metadata, || stdout_of(&mut tree));
    let (metadata, tree) = (metadata?, tree?);

    let mut crates: Vec<Crate> = Vec::new();
    // For each depth, the crates that the next deeper lines are dependencies of.
    let mut parents: Vec<Vec<usize>> = Vec::new();
    for line in tree.lines() {
        let odd = || format!("cannot understand this line of `cargo tree`: {line}");
        let (depth, label, features, _) = line.split('|').collect_tuple().with_context(odd)?;
        let package = find_package(&metadata, label).with_context(odd)?;
        parents.truncate(depth.parse()?);
        let library = package.targets.iter().find(|target| target.is_lib() || target.is_rlib());
        let Some(users) = parents.last() else {
            crates.push(Crate::new(package, problem.binary, features));
            if let Some(library) = library {
                crates[0].externs.insert(library.name.clone(), 1);
                crates.push(Crate::new(package, library, features));
            }
            crates.iter_mut().for_each(|krate| krate.is_home = true);
            parents.push((0..crates.len()).collect());
            continue;
        };
        let library = library.context(format!("cannot bundle `{label}`: it is no Rust library"))?;
        let index = add(&mut crates, Crate::new(package, library, features));
        for &user in users {
            let edge = edges(&metadata, &crates[user].package).find(|edge| edge.pkg == package.id);
            crates[user].externs.insert(edge.map_or(&library.name, |it| &it.name).clone(), index);
        }
        parents.push(vec![index]);
    }
    // Cargo has read these. This makes a later change to them an error.
    files::read(metadata.workspace_root.join("Cargo.toml").as_ref())?;
    files::read(metadata.workspace_root.join("Cargo.lock").as_ref())?;
    for user in 0..crates.len() {
        files::read(crates[user].package.manifest_path.as_ref())?;
        for edge in edges(&metadata, &crates[user].package) {
            let package = &metadata[&edge.pkg];
            if let Some(target) = package.targets.iter().find(|target| target.is_proc_macro()) {
                // The bundle gets a stand-in, which needs no move to another edition.
                let mut stand_in = Crate::new(package, target, "");
                stand_in.target.edition = problem.binary.edition;
                let index = add(&mut crates, stand_in);
                crates[user].externs.insert(edge.name.clone(), index);
            }
        }
    }
    crates.iter_mut().enumerate().for_each(|(id, krate)| krate.id = id);
    Ok(crates)
}

/// Adds `new` unless its package is there already, and returns its index.
fn add(crates: &mut Vec<Crate>, new: Crate) -> usize {
    crates.iter().position(|known| known.package.id == new.package.id).unwrap_or_else(|| {
        crates.push(new);
        crates.len() - 1
    })
}

/// `label` is `NAME vVERSION`, followed in brackets by its folder or repository if it has one.
fn find_package<'a>(metadata: &'a Metadata, label: &str) -> Option<&'a Package> {
    let (name, version) = label.split(' ').next_tuple()?;
    let is_namesake = |it: &&Package| it.name == name && format!("v{}", it.version) == version;
    metadata.packages.iter().filter(is_namesake).max_by_key(|it| match &it.source {
        None => it.manifest_path.parent().is_some_and(|it| label.contains(&format!("({it})"))),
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
pub fn run_build_script(krate: &mut Crate, problem: &Problem, rustc: &Rustc) -> Result<()> {
    let script = krate.package.targets.iter().find(|target| target.is_custom_build());
    let Some(Target { src_path, .. }) = script else { return Ok(()) };
    files::read(src_path.as_ref())?;
    let mut check = problem.cargo("check");
    // Naming a download builds no more than it needs. Naming a member would change its features.
    match krate.is_own() {
        true => check.args(["--bin", &problem.binary.name]),
        false => check.args([&package_flag(&krate.package), "--lib"]),
    };
    let build = supplied::as_at_the_judge(&mut check, rustc, problem.workspace)?;
    let scripts = &build.success().with_context(|| krate.culprit())?.scripts;
    for script in scripts.iter().filter(|script| script.package_id == krate.package.id) {
        if let Some(library) = script.linked_libs.first() {
            bail!(krate.refusal(format!("its build script links the native library `{library}`")));
        }
        for cfg in &script.cfgs {
            krate.script_cfgs.push(cfg.parse()?);
        }
        krate.script_variables.extend(script.env.iter().map(|(name, _)| name.clone()));
    }
    Ok(())
}
