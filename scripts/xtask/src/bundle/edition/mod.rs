//! Keeps the meaning of crates whose edition is not the judge's.
//!
//! An older crate gets the compiler's own fixes, as with `cargo fix --edition`. Where code would
//! behave differently and there is no fix, it is refused, unless pruning removes it first.

mod fixes;
mod hazards;
mod lints;

use super::{check, krate::Crate, link::EXPORT};
use crate::rustc::{places, Compilation, Rustc};
use crate::source::Text;
use anyhow::Result;
use cargo_metadata::{diagnostic::Diagnostic, Edition::E2018};
use fixes::fix;
use hazards::Hazard;
pub use hazards::{in_newer_crates, refuse};
use lints::{change, meaning_lints, syntax_lints};
use std::collections::{BTreeMap, BTreeSet};

/// Compiles each older crate by itself, in its own edition, and applies the fixes.
pub fn migrate(texts: &mut [Text], crates: &[Crate], rustc: &Rustc) -> Result<Vec<Hazard>> {
    let mut migration = Migration { crates, rustc, compiled: BTreeMap::new(), hazards: Vec::new() };
    for index in (0..crates.len()).filter(|&at| crates[at].target.edition < rustc.judge.edition) {
        migration.compile(texts, index)?;
    }
    Ok(migration.hazards)
}

struct Migration<'a> {
    crates: &'a [Crate],
    rustc: &'a Rustc,
    compiled: BTreeMap<usize, Compilation>,
    hazards: Vec<Hazard>,
}

impl Migration<'_> {
    fn compile(&mut self, texts: &mut [Text], index: usize) -> Result<()> {
        if self.compiled.contains_key(&index) {
            return Ok(());
        }
        let (krate, judge) = (&self.crates[index], &self.rustc.judge);
        let (crates, edition) = (self.crates, krate.target.edition);
        let name_of = |index: usize| crates[index].target.name.replace('-', "_");
        let mut flags = syntax_lints(edition, judge.edition);
        flags.extend(meaning_lints(edition, judge.edition));
        flags.extend([
            "--crate-type=lib".to_owned(),
            format!("--crate-name={}", name_of(index)),
            format!("-Cmetadata={index}"),
        ]);
        for (name, &used) in &krate.externs {
            self.compile(texts, used)?;
            let file =
                self.compiled[&used].folder.path().join(format!("lib{}.rmeta", name_of(used)));
            flags.push(format!("--extern={name}={}", file.display()));
        }
        let folders = self.compiled.values().map(|other| other.folder.path().display());
        flags.extend(folders.map(|folder| format!("-Ldependency={folder}")));
        loop {
            let compilation = self.rustc.probe(&texts[index], edition, &flags)?;
            if !compilation.succeeded {
                return Err(check::failure(&compilation, &texts[index], self.crates, self.rustc));
            }
            if fix(&mut texts[index], &compilation.diagnostics, &mut self.hazards)? {
                self.compiled.insert(index, compilation);
                return Ok(());
            }
        }
    }
}

/// Does the same for what an older crate's macros expand to in other crates, which only the
/// bundle shows, and only if all of it compiles in that edition.
pub fn migrate_macros(text: &mut Text, crates: &[Crate], rustc: &Rustc) -> Result<Vec<Hazard>> {
    let edition_at = |text: &Text, at: usize| crates[text.crate_at(at)].target.edition.max(E2018);
    let exporters = text.match_indices(EXPORT).map(|(at, _)| edition_at(text, at));
    let mut hazards = Vec::new();
    for edition in BTreeSet::from_iter(exporters.filter(|&it| it < rustc.judge.edition)) {
        let flags = meaning_lints(edition, rustc.judge.edition);
        let compilation = rustc.probe(text, edition, &flags)?;
        let is_in_old_macro = |lint: &&Diagnostic| {
            change(lint)
                .and(places(lint).next())
                .is_some_and(|place| edition_at(text, place.start) == edition)
        };
        let lints: Vec<_> = compilation.diagnostics.iter().filter(is_in_old_macro).collect();
        fix(text, lints, &mut hazards)?;
    }
    Ok(hazards)
}

/// The flags under which the judge's edition shows where newer crates would change their meaning.
pub fn newer_lints(crates: &[Crate], rustc: &Rustc) -> Vec<String> {
    let newest = crates.iter().map(|krate| krate.target.edition).max().unwrap_or(E2018);
    meaning_lints(rustc.judge.edition, newest)
}
