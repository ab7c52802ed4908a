//! Fixes what an older crate's macros expand to in other crates. The lints need the whole program
//! in the older edition. If it does not compile there, `verify` still finds what changes.

use super::lints::flags;
use super::{fixes::fix, hazards::Hazards, MAX_ROUNDS};
use crate::bundle::link::{self, Names, EXPORT};
use crate::bundle::program::Program;
use crate::{rustc::primary_ranges, source::Text};
use anyhow::Result;
use cargo_metadata::Edition::{self, E2018};
use std::collections::BTreeSet;

pub fn migrate_macros(
    text: &mut Text,
    names: &Names,
    program: &Program,
    hazards: &mut Hazards,
) -> Result<()> {
    let exporters = text.match_indices(EXPORT).map(|(at, _)| edition_at(text, at, program));
    for old in BTreeSet::from_iter(exporters.filter(|&it| it < program.rustc.edition)) {
        if move_up(text, old, program, hazards)? {
            continue;
        }
        // It may have failed only because of a clash of names.
        let (mut repaired, older) = (text.clone(), program.in_edition(old));
        if link::repair_clashes(&mut repaired, names, &older).is_ok_and(|run| run.succeeded) {
            *text = repaired;
            move_up(text, old, program, hazards)?;
        }
    }
    Ok(())
}

/// Fixes the crates of the `old` edition. Returns whether the program compiles in it.
fn move_up(
    text: &mut Text,
    old: Edition,
    program: &Program,
    hazards: &mut Hazards,
) -> Result<bool> {
    let rustc = &program.rustc;
    for _ in 0..MAX_ROUNDS {
        let mut run = rustc.in_edition(old).probe(text, &flags(old, rustc.edition))?;
        if !run.succeeded {
            return Ok(false);
        }
        run.diagnostics.retain(|lint| {
            let first = primary_ranges(lint).next();
            first.is_some_and(|range| edition_at(text, range.start, program) == old)
        });
        if fix(text, &run.diagnostics, program, hazards)? {
            break;
        }
    }
    Ok(true)
}

/// The paths of edition 2015 have been fixed by now.
fn edition_at(text: &Text, offset: usize, program: &Program) -> Edition {
    program.crates[text.crate_at(offset)].target.edition.max(E2018)
}
