//! The copies of a crate that can stay out of the bundle: the judge's, or one that Cargo builds.

use crate::bundle::program::Crate;
use crate::settings::{Judge, Outside, SuppliedCrate};
use cargo_metadata::{Dependency, DependencyKind, Package};
use std::collections::BTreeSet;

/// The judge's crate of the same name, whatever its version.
pub fn listed<'a>(krate: &Crate, judge: &'a Judge) -> Option<&'a SuppliedCrate> {
    krate.package.source.as_ref().filter(|source| source.is_crates_io())?;
    judge.crates.iter().find(|copy| krate.package.name == copy.name)
}

/// The judge's copy of `used`, which `user` calls `name`, if its version and features will do.
/// The result has only the features that `user` asks for.
pub fn meeting(user: &Crate, name: &str, used: &Crate, judge: &Judge) -> Option<SuppliedCrate> {
    let copy = listed(used, judge)?;
    let is_this = |it: &&Dependency| {
        let alias = it.rename.as_ref().unwrap_or(&used.target.name).replace('-', "_");
        it.kind == DependencyKind::Normal && it.name == copy.name && alias == name
    };
    let mut features = BTreeSet::new();
    for dependency in user.package.dependencies.iter().filter(is_this) {
        dependency.req.matches(&copy.version).then_some(())?;
        features.extend(dependency.features.iter().map(String::as_str));
        features.extend(forwarded(user, dependency.rename.as_ref().unwrap_or(&dependency.name)));
    }
    let asked = features.iter().map(|&feature| feature.to_owned()).collect();
    let implied = |feature: &str| {
        let all = used.package.features.get(feature).into_iter().flatten();
        all.filter_map(|it| it.split('/').next()).collect()
    };
    let offered = copy.features.iter().map(String::as_str).chain(["default"]).collect();
    let is_met = features.is_subset(&reachable(offered, implied));
    is_met.then(|| SuppliedCrate { features: asked, ..copy.clone() })
}

/// The user's own version of `krate`, under a name that no other version has.
pub fn outside(krate: &Crate) -> SuppliedCrate {
    let Package { name, version, source, .. } = &krate.package;
    let place = match source {
        Some(source) if source.is_crates_io() => format!("version = '={version}'"),
        _ => format!("path = {:?}", krate.folder()),
    };
    SuppliedCrate {
        name: name.to_string(),
        version: version.clone(),
        features: krate.features.clone(),
        library: Some(format!("{}_copy_{}", krate.target.name.replace('-', "_"), krate.id)),
        outside: Some(Outside { id: krate.id, source: place + ", default-features = false" }),
    }
}

/// What the active features of `user` ask of a dependency, as `key/feature` or `key?/feature`.
fn forwarded<'a>(user: &'a Crate, key: &'a str) -> impl Iterator<Item = &'a str> {
    let implied = user.features.iter().filter_map(|it| user.package.features.get(it)).flatten();
    let requests = implied.filter_map(|it| it.split_once('/'));
    requests.filter(move |(of, _)| of.trim_end_matches('?') == key).map(|(_, feature)| feature)
}

/// All that `next` leads to from `waiting`, in any number of steps.
pub fn reachable<T: Copy + Ord>(mut waiting: Vec<T>, next: impl Fn(T) -> Vec<T>) -> BTreeSet<T> {
    let mut found = BTreeSet::new();
    while let Some(item) = waiting.pop() {
        if found.insert(item) {
            waiting.extend(next(item));
        }
    }
    found
}
