//! The lints that Cargo turns off and a judge does not.

use super::{krate::Crate, program::Program};
use crate::rustc::{code, primary_ranges, Compilation};
use crate::source::Text;
use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::{collections::BTreeSet, fs, path::Path};
use toml::{Table, Value};

/// The lints that appear here but do not stop Cargo. Those are the lints in other people's crates
/// and their macros, those of later editions, and the errors that `[lints]` turns into warnings.
pub fn hidden(compilation: &Compilation, text: &Text, program: &Program) -> Result<Vec<String>> {
    let Program { crates, rustc, .. } = program;
    let softened = crates.iter().map(|it| at_level("warn", it)).collect::<Result<Vec<_>>>()?;
    let is_hidden = |lint: &&Diagnostic| {
        let involved = BTreeSet::from_iter(primary_ranges(lint).map(|it| text.crate_at(it.start)));
        let hides = |&index: &usize| {
            !crates[index].is_own()
                || crates[index].target.edition < rustc.edition
                || lint.level == DiagnosticLevel::Error
                    && softened[index].iter().any(|name| name == code(lint))
        };
        involved.len() > 1 || involved.iter().any(hides)
    };
    let names = compilation.diagnostics.iter().filter(is_hidden).map(name);
    Ok(names.filter(|name| name.starts_with(char::is_lowercase)).map(str::to_owned).collect())
}

pub fn name(lint: &Diagnostic) -> &str {
    match (code(lint), lint.level) {
        // This one goes by the code of the error that it softens.
        ("E0133", DiagnosticLevel::Warning) => "unsafe_op_in_unsafe_fn",
        (code, _) => code,
    }
}

/// The attribute that allows what `[lints]` allows. It is empty if there is nothing to allow.
pub fn allow_attribute(krate: &Crate) -> Result<String> {
    let allowed = at_level("allow", krate)?.join(", ");
    Ok(if allowed.is_empty() { allowed } else { format!("#![allow({allowed})]\n") })
}

/// The lints that have this level in one of the user's own crates.
fn at_level(level: &str, krate: &Crate) -> Result<Vec<String>> {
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
