//! Chooses the bundle's edition, and keeps the meaning of the crates that are older than it.
//!
//! An older crate gets the compiler's own fixes, as with `cargo fix --edition`. Where code would
//! behave differently and there is no fix, it is refused, unless pruning removes it first. There
//! are no fixes in the other direction, so a newer crate only gets a warning.

mod fixes;
mod hazards;
mod lints;
mod macros;

use super::{failure::failure, krate::Crate, program::Program};
use crate::rustc::{Compilation, Rustc};
use crate::{settings::Judge, source::Text};
use anyhow::{ensure, Result};
use cargo_metadata::Edition::{self, E2018, E2021, E2024};
use fixes::{fix, mark_extern_blocks};
use hazards::Hazard;
use itertools::Itertools;
use lints::{meaning_lints, syntax_lints};
use std::collections::BTreeMap;

/// Fixes that overlap take one run of the compiler each. Real code nests only a few.
const MAX_ROUNDS: usize = 32;

/// The oldest edition on offer that no crate exceeds. If older crates must be moved up to it, a
/// second choice follows, in case they cannot be.
pub fn choices(crates: &[Crate], judge: &Judge) -> (Edition, Option<Edition>) {
    let editions = crates.iter().map(|krate| krate.target.edition);
    let best = judge.edition_for(editions.clone().max().unwrap_or(E2021));
    (best, judge.editions.range(..best).last().copied().filter(|_| editions.min() < Some(best)))
}

/// What the user has to know about the edition.
pub fn notes(Program { crates, rustc, .. }: &Program) -> Vec<String> {
    let (edition, judge) = (rustc.edition, &rustc.judge.name);
    let newer = crates.iter().filter(|krate| krate.target.edition > edition);
    let warnings = newer.map(|krate| {
        format!(
            "warning: `{krate}` is written in edition {}, but the bundle is in edition {edition}, \
             where it may behave differently. For example, `if let` holds a borrow or a lock \
             through its `else`. Set `edition = \"{edition}\"` in that crate and test it again, \
             or use a judge with the newer edition.",
            krate.target.edition
        )
    });
    let choose = format!("note: choose Rust edition {edition} on the submission form of {judge}");
    warnings.chain((edition != E2021).then_some(choose)).collect()
}

/// The edition to link and prune in. Crates that share an older edition stay in it until then, so
/// that one run of the compiler moves them all, and only the code that is left.
pub fn for_linking(Program { crates, rustc, .. }: &Program) -> Edition {
    let is_shared = |it: &Edition| crates.iter().all(|krate| krate.target.edition == *it);
    [E2018, E2021].into_iter().find(is_shared).unwrap_or(rustc.edition).min(rustc.edition)
}

/// Compiles each older crate by itself, in its own edition, and applies the fixes.
pub fn migrate(texts: &mut [Text], program: &Program) -> Result<Vec<Hazard>> {
    let Program { crates, rustc, .. } = program;
    let (mut compiled, mut hazards) = (BTreeMap::<usize, Compilation>::new(), Vec::new());
    let name_of = |index: usize| crates[index].target.name.replace('-', "_");
    let mut waiting = crates.iter().positions(|it| it.target.edition < rustc.edition).collect_vec();
    while let Some(index) = waiting.pop() {
        let krate = &crates[index];
        if let Some(&used) = krate.externs.values().find(|used| !compiled.contains_key(used)) {
            waiting.extend([index, used]);
        } else if !compiled.contains_key(&index) {
            let mut alone = program.in_edition(krate.target.edition);
            let Rustc { libraries, library_folders, judge, .. } = &mut alone.rustc;
            let copies = krate.supplied.iter().map(|(name, it)| (name, it.library()));
            *libraries = copies.map(|(name, it)| (name.clone(), libraries[&it].clone())).collect();
            for (name, &used) in &krate.externs {
                let file = format!("lib{}.rmeta", name_of(used));
                libraries.insert(name.clone(), vec![compiled[&used].folder.path().join(file)]);
            }
            library_folders.extend(compiled.values().map(|it| it.folder.path().into()));
            judge.flags.extend(["--crate-type=lib", "--crate-name"].map(String::from));
            judge.flags.extend([name_of(index), format!("-Cmetadata={index}")]);
            let (compilation, found) = move_up(&mut texts[index], &alone, rustc.edition)?;
            hazards.extend(found);
            compiled.insert(index, compilation);
        }
    }
    Ok(hazards)
}

/// Compiles `text` as `old` does and applies the fixes for the `new` edition, until none is left.
fn move_up(text: &mut Text, old: &Program, new: Edition) -> Result<(Compilation, Vec<Hazard>)> {
    let mut hazards = Vec::new();
    let flags = [syntax_lints, meaning_lints].map(|lints| lints(old.rustc.edition, new)).concat();
    for _ in 0..MAX_ROUNDS {
        let compilation = old.rustc.probe(text, &flags)?;
        ensure!(compilation.succeeded, failure(&compilation, text, old));
        if fix(text, &compilation.diagnostics, &mut hazards)? {
            if new >= E2024 {
                mark_extern_blocks(text)?;
            }
            return Ok((compilation, hazards));
        }
    }
    Err(old.crates[text.crate_at(0)].refusal(format!("rustc's fixes for edition {new} do not end")))
}

/// Moves up what [`migrate`] has left: all of `text` if it was linked in an `old` edition, or else
/// what an older crate's macros expand to in other crates. Then fails if a hazard is still there.
pub fn finish(text: &mut Text, mut found: Vec<Hazard>, old: &Program, new: &Program) -> Result<()> {
    if old.rustc.edition < new.rustc.edition {
        found.extend(move_up(text, old, new.rustc.edition)?.1);
    } else {
        macros::move_up(text, new, &mut found)?;
    }
    hazards::refuse(found, text, new)
}
