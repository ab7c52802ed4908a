//! Chooses the bundle's edition, and keeps the meaning of the crates that are older than it.
//!
//! An older crate gets the compiler's own fixes, as with `cargo fix --edition`. Where code would
//! behave differently and there is no fix, it is refused, unless pruning removes it first. There
//! are no fixes in the other direction, so a newer crate only gets a warning.

mod fixes;
mod hazards;
mod lints;

use super::{failure::failure, krate::Crate, link::EXPORT};
use crate::rustc::{primary_ranges, Compilation, Rustc};
use crate::{settings::Judge, source::Text};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::Edition::{self, E2018, E2021};
use fixes::fix;
pub use hazards::Hazard;
use lints::{meaning_lints, remedy, syntax_lints};
use std::collections::{BTreeMap, BTreeSet};

/// Fixes that overlap take one run of the compiler each. Real code nests only a few.
const MAX_ROUNDS: usize = 32;

/// The oldest edition on offer that no crate exceeds. If older crates must be moved up to it, a
/// second choice follows, in case they cannot be.
pub fn choices(crates: &[Crate], judge: &Judge) -> (Edition, Option<Edition>) {
    let editions = crates.iter().map(|krate| krate.target.edition);
    let best = judge.edition_for(editions.clone().max().unwrap_or(E2021));
    (best, judge.edition_before(best).filter(|_| editions.min() < Some(best)))
}

/// What the user has to know about the edition.
pub fn notes(crates: &[Crate], rustc: &Rustc) -> Vec<String> {
    let (edition, judge) = (rustc.edition, &rustc.judge.name);
    let newer = crates.iter().filter(|krate| krate.target.edition > edition);
    let mut notes = Vec::from_iter(newer.map(|krate| {
        format!(
            "warning: `{krate}` is written in edition {}, but the bundle is in edition {edition}, \
             where it may behave differently. For example, `if let` holds a borrow or a lock \
             through its `else`. Set `edition = \"{edition}\"` in that crate and test it again, \
             or use a judge with the newer edition.",
            krate.target.edition
        )
    }));
    if edition != E2021 {
        notes
            .push(format!("note: choose Rust edition {edition} on the submission form of {judge}"));
    }
    notes
}

/// The edition to link and prune in. Crates that share an older edition stay in it until then, so
/// that one run of the compiler moves them all, and only the code that is left.
pub fn for_linking(crates: &[Crate], rustc: &Rustc) -> Edition {
    let first = crates[0].target.edition;
    let is_shared = first >= E2018 && crates.iter().all(|krate| krate.target.edition == first);
    if is_shared {
        first.min(rustc.edition)
    } else {
        rustc.edition
    }
}

/// Compiles each older crate by itself, in its own edition, and applies the fixes.
pub fn migrate(texts: &mut [Text], crates: &[Crate], rustc: &Rustc) -> Result<Vec<Hazard>> {
    let mut migration = Migration { crates, rustc, compiled: BTreeMap::new(), hazards: Vec::new() };
    for index in (0..crates.len()).filter(|&at| crates[at].target.edition < rustc.edition) {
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
        let (crates, krate) = (self.crates, &self.crates[index]);
        let name_of = |index: usize| crates[index].target.name.replace('-', "_");
        let mut alone = self.rustc.in_edition(krate.target.edition);
        let supplied = krate.supplied.iter();
        alone.libraries = supplied
            .map(|(name, copy)| (name.clone(), self.rustc.libraries[&copy.library()].clone()))
            .collect();
        for (name, &used) in &krate.externs {
            self.compile(texts, used)?;
            let file = format!("lib{}.rmeta", name_of(used));
            alone
                .libraries
                .insert(name.clone(), vec![self.compiled[&used].folder.path().join(file)]);
        }
        alone.library_folders.extend(self.compiled.values().map(|it| it.folder.path().into()));

        let flags = [
            "--crate-type=lib".to_owned(),
            format!("--crate-name={}", name_of(index)),
            format!("-Cmetadata={index}"),
        ];
        let (text, new) = (&mut texts[index], self.rustc.edition);
        self.compiled.insert(index, move_up(text, &alone, new, &flags, crates, &mut self.hazards)?);
        Ok(())
    }
}

/// Compiles `text` with `old` and applies the fixes for the `new` edition, until none is left.
fn move_up(
    text: &mut Text,
    old: &Rustc,
    new: Edition,
    flags: &[String],
    crates: &[Crate],
    hazards: &mut Vec<Hazard>,
) -> Result<Compilation> {
    let flags = [flags, &syntax_lints(old.edition, new), &meaning_lints(old.edition, new)].concat();
    for _ in 0..MAX_ROUNDS {
        let compilation = old.probe(text, &flags)?;
        if !compilation.succeeded {
            return Err(failure(&compilation, text, crates, old));
        } else if fix(text, &compilation.diagnostics, hazards)? {
            return Ok(compilation);
        }
    }
    Err(crates[text.crate_at(0)].refusal(format!("rustc's fixes for edition {new} do not end")))
}

/// Moves up what [`migrate`] has left: the whole `text` if it was linked in an older edition, or else
/// what an older crate's macros expand to in other crates. Then fails if a hazard is still there.
pub fn finish(
    text: &mut Text,
    mut hazards: Vec<Hazard>,
    crates: &[Crate],
    rustc: &Rustc,
) -> Result<()> {
    let linked_in = for_linking(crates, rustc);
    if linked_in < rustc.edition {
        move_up(text, &rustc.in_edition(linked_in), rustc.edition, &[], crates, &mut hazards)?;
        return hazards::refuse(&hazards, text, crates, rustc);
    }
    let edition_at = |text: &Text, at: usize| crates[text.crate_at(at)].target.edition.max(E2018);
    let exporters = text.match_indices(EXPORT).map(|(at, _)| edition_at(text, at));
    for edition in BTreeSet::from_iter(exporters.filter(|&it| it < rustc.edition)) {
        let compilation =
            rustc.in_edition(edition).probe(text, &meaning_lints(edition, rustc.edition))?;
        let is_in_old_macro = |lint: &&Diagnostic| {
            let first = remedy(lint).and(primary_ranges(lint).next());
            first.is_some_and(|range| edition_at(text, range.start) == edition)
        };
        let lints: Vec<_> = compilation.diagnostics.iter().filter(is_in_old_macro).collect();
        fix(text, lints, &mut hazards)?;
    }
    hazards::refuse(&hazards, text, crates, rustc)
}
