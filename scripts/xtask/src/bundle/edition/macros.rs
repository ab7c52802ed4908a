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
        move_up(text, old, names, program, hazards)?;
    }
    Ok(())
}

/// Fixes the crates of the `old` edition, if the whole program compiles in that.
fn move_up(
    text: &mut Text,
    old: Edition,
    names: &Names,
    program: &Program,
    hazards: &mut Hazards,
) -> Result<()> {
    let older = program.in_edition(old);
    let flags = [flags(old, program.rustc.edition), link::flags()].concat();
    for _ in 0..MAX_ROUNDS {
        let mut run = older.rustc.probe(text, &flags)?;
        if !run.succeeded {
            // The cause may be only a clash of names.
            let mut repaired = text.clone();
            if !link::repair_clashes(&mut repaired, run, names, &older).is_ok_and(|it| it.succeeded)
            {
                break;
            }
            *text = repaired;
            continue;
        }
        run.diagnostics.retain(|lint| {
            let first = primary_ranges(lint).next();
            first.is_some_and(|range| edition_at(text, range.start, program) == old)
        });
        if fix(text, &run.diagnostics, program, hazards)? {
            break;
        }
    }
    Ok(())
}

/// The paths of edition 2015 have been fixed by now.
fn edition_at(text: &Text, offset: usize, program: &Program) -> Edition {
    program.crates[text.crate_at(offset)].target.edition.max(E2018)
}
