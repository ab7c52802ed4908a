//! Chooses the bundle's edition, and keeps the meaning of the crates that are older than it.
//!
//! An older crate gets the compiler's own fixes, as with `cargo fix --edition`. Code that has no fix
//! is refused, unless pruning removes it (`hazards`). The lints miss some changes, so `verify`
//! compares the finished bundle with its crates as they were written. There are no fixes in the
//! other direction, so a newer crate only gets a warning.

mod drops;
mod fixes;
mod hazards;
mod lints;
mod loud;
mod macros;
mod verify;

use super::apart::Apart;
use super::program::{failure::failure, Crate, Program, Setback};
use crate::{settings::Judge, source::Text};
use cargo_metadata::Edition::{self, E2021, E2024};
use fixes::{fix, mark_unsafe_items};
pub use hazards::Hazards;
use itertools::Itertools;
pub use macros::migrate_macros;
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
    let has_a_choice = rustc.judge.editions.len() > 1;
    warnings.chain((has_a_choice && edition != E2021).then_some(choose)).collect()
}

/// The crates in their own editions, with the lints on what the bundle's edition changes.
pub fn as_written<'a>(texts: &[Text], program: &'a Program) -> Apart<'a> {
    let new = program.rustc.edition;
    Apart::new(texts, program, |krate| {
        let old = krate.target.edition.min(new);
        (old, lints::flags(old, new))
    })
}

/// Applies the fixes to each older crate, until none is left.
pub fn migrate(
    texts: &mut [Text],
    as_written: &Apart,
    program: &Program,
) -> Result<Hazards, Setback> {
    let new = program.rustc.edition;
    let mut hazards = Hazards::default();
    let older = program.crates.iter().positions(|it| program.is_moved(it)).collect_vec();
    for (&index, compilation) in older.iter().zip(as_written.compile(&older)?) {
        let text = &mut texts[index];
        let mut is_done = fix(text, &compilation.diagnostics, program, &mut hazards)?;
        for round in 1.. {
            if is_done {
                break;
            } else if round == MAX_ROUNDS {
                let reason = format!("rustc's fixes for edition {new} do not end");
                return Err(program.crates[index].refusal(reason).into());
            }
            let rustc = as_written.rustc_for(index)?;
            let again = rustc.probe(text, &lints::flags(rustc.edition, new))?;
            if !again.succeeded {
                return Err(failure(&again, text, &program.in_edition(rustc.edition)).into());
            }
            is_done = fix(text, &again.diagnostics, program, &mut hazards)?;
        }
        if new >= E2024 {
            mark_unsafe_items(text)?;
        }
    }
    Ok(hazards)
}
