//! Checks what an older crate's macros expand to in other crates.
//!
//! The lints need the whole program in the older edition, where a newer crate may not compile.
//! Let chains are then taken apart, only for the check. If that is not enough, words decide.

use super::lints::{meaning_lints, remedy};
use super::{fixes::fix, hazards::Hazard, MAX_ROUNDS};
use crate::bundle::{link::EXPORT, program::Program};
use crate::rustc::primary_ranges;
use crate::source::tokens::{self, ends_with, starts_with, Place};
use crate::source::{Edits, Text};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::Edition::{self, E2018, E2021, E2024};
use std::collections::BTreeSet;

pub fn move_up(text: &mut Text, program: &Program, found: &mut Vec<Hazard>) -> Result<()> {
    let Program { crates, rustc, .. } = program;
    let edition_at = |text: &Text, at: usize| crates[text.crate_at(at)].target.edition.max(E2018);
    let exporters = text.match_indices(EXPORT).map(|(at, _)| edition_at(text, at));
    'editions: for old in BTreeSet::from_iter(exporters.filter(|&it| it < rustc.edition)) {
        let lints_on = |text: &Text| -> Result<Option<Vec<Diagnostic>>> {
            let mut run = rustc.in_edition(old).probe(text, &meaning_lints(old, rustc.edition))?;
            run.diagnostics.retain(|lint| {
                let first = remedy(lint).and(primary_ranges(lint).next());
                first.is_some_and(|range| edition_at(text, range.start) == old)
            });
            Ok(run.succeeded.then_some(run.diagnostics))
        };
        for _ in 0..MAX_ROUNDS {
            let Some(lints) = lints_on(text)? else { break };
            if fix(text, &lints, found)? {
                continue 'editions;
            }
        }
        let plain = without_let_chains(text)?;
        let tokens = tokens::parse(&plain)?;
        let places = tokens::places(&tokens);
        if let Some(lints) = lints_on(&plain)? {
            found.extend(lints.iter().filter_map(|lint| Hazard::new(lint, &plain, &places)));
            continue;
        }
        for place in places.iter().filter(|it| edition_at(&plain, it.token().range.start) == old) {
            let is_exported = |name: &str| plain.contains(&format!("{EXPORT}{name} "));
            if place.definition.is_some_and(|name| is_exported(name.text)) {
                found.extend(suspect(place, &plain, old, rustc.edition));
            }
        }
    }
    Ok(())
}

/// Turns `if a && let b = c { .. }` into `if a { if let b = c { .. } else { loop {} } }`. That has
/// the same types.
fn without_let_chains(text: &Text) -> Result<Text> {
    let (tokens, mut edits) = (tokens::parse(text)?, Edits::default());
    for Place { rest, .. } in
        tokens::places(&tokens).iter().filter(|it| it.token().is_among("if while"))
    {
        // A block in a pattern has `=` behind it.
        let is_body = |&at: &usize| rest[at].is_block() && !starts_with(&rest[at + 1..], "=");
        let body = (1..rest.len()).find(is_body);
        let Some(body) = body.filter(|&at| rest[..at].iter().any(|it| it.is("let"))) else {
            continue;
        };
        for at in (2..body).filter(|&at| starts_with(&rest[at..], "& &")) {
            if !ends_with(&rest[..at], "=") && !ends_with(&rest[..at], "let") {
                edits.replace(rest[at].range.start..rest[at + 1].range.end, "{ if ");
                edits.insert(rest[body].range.end, " else { loop {} } }");
            }
        }
    }
    Ok(text.edited(edits))
}

/// A hazard, if the code at `place` is of a kind that changes between the two editions.
fn suspect(place: &Place, text: &Text, old: Edition, new: Edition) -> Option<Hazard> {
    let (token, crosses) = (place.token(), |edition: Edition| old < edition && edition <= new);
    let is_call =
        ends_with(place.before, ".") && token.is_among("into_iter try_into into_future poll");
    let is_if_let = starts_with(place.rest, "if let") && place.rest.iter().any(|it| it.is("else"));
    // The body of a rule is no block, but one inside it is.
    let is_block = token.is_block() && !ends_with(place.before, "= >");
    let drops = crosses(E2021) && token.is("|") || crosses(E2024) && is_block;
    let differs = is_call || crosses(E2024) && is_if_let;
    (differs || drops).then(|| Hazard::unchecked(text.origin(token.range.start), !differs))
}
