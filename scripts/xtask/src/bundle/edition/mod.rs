//! Chooses the bundle's edition, and keeps the meaning of the crates that are older than it.
//!
//! An older crate gets the compiler's own fixes, as with `cargo fix --edition`. Code that has no fix
//! is refused, unless pruning removes it (`hazards`). The lints miss some changes, so the finished
//! bundle is also compiled in the editions that it was written in (`mixed`), and `verify` compares
//! the two. There are no fixes in the other direction, so a newer crate only gets a warning.

mod facts;
mod fixes;
mod hazards;
mod lints;
mod loud;
mod macros;
mod mixed;
mod verify;

use super::program::{failure::failure, Crate, Program};
use crate::rustc::{Compilation, Rustc};
use crate::{settings::Judge, source::Text};
use anyhow::{ensure, Result};
use cargo_metadata::Edition::{self, E2021, E2024};
use fixes::{fix, mark_unsafe_items};
pub use hazards::Hazards;
use itertools::Itertools;
pub use macros::migrate_macros;
pub use mixed::Mixed;
use std::collections::BTreeMap;
pub use verify::verify;

/// Fixes that overlap take one run of the compiler each. Real code nests only a few.
const MAX_ROUNDS: usize = 32;

/// The oldest edition on offer that no crate exceeds. If older crates must be moved up to it, a
/// second choice follows, in case they cannot be.
pub fn choices<'a>(
    crates: impl Iterator<Item = &'a Crate> + Clone,
    judge: &Judge,
) -> (Edition, Option<Edition>) {
    let editions = crates.map(|krate| krate.target.edition);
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

/// Compiles each older crate by itself, in its own edition, and applies the fixes.
pub fn migrate(texts: &mut [Text], program: &Program) -> Result<Hazards> {
    let (mut compiled, mut hazards) = (BTreeMap::new(), Hazards::default());
    let mut waiting = program.crates.iter().positions(|it| program.is_moved(it)).collect_vec();
    while let Some(index) = waiting.pop() {
        let mut dependencies = program.crates[index].externs.values();
        if let Some(&used) = dependencies.find(|used| !compiled.contains_key(*used)) {
            waiting.extend([index, used]);
        } else if !compiled.contains_key(&index) {
            let alone = alone(index, &compiled, program);
            compiled.insert(index, move_up(&mut texts[index], &alone, program, &mut hazards)?);
        }
    }
    Ok(hazards)
}

/// The settings under which crate `index` compiles as a library, on those that are `compiled`.
fn alone<'a>(
    index: usize,
    compiled: &BTreeMap<usize, Compilation>,
    program: &Program<'a>,
) -> Program<'a> {
    let name_of = |index: usize| program.crates[index].target.name.replace('-', "_");
    let krate = &program.crates[index];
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
    alone
}

/// Compiles `text` as `old` does and applies the fixes for the `new` edition, until none is left.
fn move_up(
    text: &mut Text,
    old: &Program,
    new: &Program,
    hazards: &mut Hazards,
) -> Result<Compilation> {
    let edition = new.rustc.edition;
    for _ in 0..MAX_ROUNDS {
        let compilation = old.rustc.probe(text, &lints::flags(old.rustc.edition, edition))?;
        ensure!(compilation.succeeded, failure(&compilation, text, old));
        if fix(text, &compilation.diagnostics, new, hazards)? {
            if edition >= E2024 {
                mark_unsafe_items(text)?;
            }
            return Ok(compilation);
        }
    }
    let reason = format!("rustc's fixes for edition {edition} do not end");
    Err(old.crates[text.crate_at(0)].refusal(reason))
}
