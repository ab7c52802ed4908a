//! Reads the table `[lints]` of a manifest, which a judge does not have.

use crate::bundle::program::Crate;
use anyhow::Result;
use std::{fs, path::Path};
use toml::{Table, Value};

/// The attribute that allows what `[lints]` allows. It is empty if there is nothing to allow.
pub fn allow_attribute(krate: &Crate) -> Result<String> {
    let allowed = at_level("allow", krate)?.join(", ");
    Ok(if allowed.is_empty() { allowed } else { format!("#![allow({allowed})]\n") })
}

/// The lints that have this level in one of the user's own crates.
pub fn at_level(level: &str, krate: &Crate) -> Result<Vec<String>> {
    if !krate.is_own() {
        return Ok(Vec::new());
    }
    let folder = krate.folder();
    let mut lints = manifest_in(&folder)?.remove("lints");
    if lints.as_ref().is_some_and(|lints| lints.get("workspace").is_some()) {
        let root = folder.ancestors().find_map(|it| manifest_in(it).ok()?.remove("workspace"));
        lints = root.and_then(|workspace| workspace.get("lints").cloned());
    }
    let table = lints.as_ref().and_then(|lints| lints.get("rust")?.as_table());
    let has_level = |value: &Value| value.get("level").unwrap_or(value).as_str() == Some(level);
    let found = table.into_iter().flatten().filter(|(_, value)| has_level(value));
    Ok(found.map(|(name, _)| name.replace('-', "_")).collect())
}

fn manifest_in(folder: &Path) -> Result<Table> {
    Ok(fs::read_to_string(folder.join("Cargo.toml"))?.parse()?)
}
