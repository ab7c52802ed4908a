//! Checks what an older crate's macros expand to in other crates. The lints need the whole program
//! in the older edition. If it does not compile there, the words of each macro decide.

use super::lints::{meaning_lints, remedy};
use super::{fixes::fix, hazards::Hazard, MAX_ROUNDS};
use crate::bundle::{link::EXPORT, program::Program};
use crate::source::tokens;
use crate::{rustc::primary_ranges, source::Text};
use anyhow::Result;
use cargo_metadata::Edition::{E2018, E2021};
use std::collections::BTreeSet;

pub fn move_up(text: &mut Text, program: &Program, found: &mut Vec<Hazard>) -> Result<()> {
    let Program { crates, rustc, .. } = program;
    let edition_at = |text: &Text, at: usize| crates[text.crate_at(at)].target.edition.max(E2018);
    let exporters = text.match_indices(EXPORT).map(|(at, _)| edition_at(text, at));
    'editions: for old in BTreeSet::from_iter(exporters.filter(|&it| it < rustc.edition)) {
        for _ in 0..MAX_ROUNDS {
            let mut run = rustc.in_edition(old).probe(text, &meaning_lints(old, rustc.edition))?;
            run.diagnostics.retain(|lint| {
                let first = remedy(lint).and(primary_ranges(lint).next());
                first.is_some_and(|range| edition_at(text, range.start) == old)
            });
            if !run.succeeded {
                break;
            } else if fix(text, &run.diagnostics, found)? {
                continue 'editions;
            }
        }
        // Edition 2021 changes these calls, and 2024 changes `into_iter` only on a boxed slice.
        let has_boxes = text.contains("boxed") || text.contains("Box<[");
        let changes_calls = old < E2021 || has_boxes;
        for place in tokens::places(&tokens::parse(text)?) {
            let Some(name) = place.definition else { continue };
            let is_call = place.follows(".") && place.is_among("into_iter try_into");
            // In a block, a closure or an `if let`, values may be dropped at another time.
            let is_block = place.is_block() && !place.follows("= >");
            let drops = is_block || place.is("|") || place.starts("if let");
            let is_old = edition_at(text, place.range.start) == old;
            let is_exported = || text.contains(&format!("{EXPORT}{} ", name.text));
            if is_old && (drops || is_call && changes_calls) && is_exported() {
                found.push(Hazard::unchecked(text.origin(place.range.start), drops));
            }
        }
    }
    Ok(())
}
