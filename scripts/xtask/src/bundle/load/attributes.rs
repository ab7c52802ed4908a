//! Removes what `#[cfg]` and `#[test]` turn off, and the attributes that would do harm in a bundle.
//! Outside the problem's own package, doc comments go too.

use super::extents::Extents;
use crate::bundle::program::Crate;
use crate::source::cfg::{split, Cfgs};
use crate::source::tokens::{self, attribute, attributes_before, extent, starts_with};
use crate::source::tokens::{Attribute, Kind, Place, Token};
use crate::source::{comments::alone, comments::Comments, Edits, Text};
use anyhow::Result;
use itertools::Itertools;
use std::{cell::LazyCell, ops::Range};

/// Stricter lint levels would spread to other crates, or fail on an older or newer compiler.
const STRICTER: &str = "deny forbid warn";
const FOR_READERS: &str = "doc allow expect must_use deprecated rustfmt clippy diagnostic";

pub fn evaluate(text: &Text, cfgs: Cfgs, krate: &Crate) -> Result<Edits> {
    let tokens = tokens::parse(text)?;
    let places = tokens::places(&tokens);
    let comments = Comments::new(text, &tokens);
    let extents = LazyCell::new(|| Extents::new(text, &places));
    let mut edits = Edits::default();
    for place in places.iter().filter(|place| place.argument_of.is_none()) {
        if place.kind == Kind::DocComment && !krate.is_home {
            edits.remove(alone(text, place.range.clone()));
        }
        let Some(attribute) = attribute(place.rest) else { continue };
        let range = extent(attribute.tokens);
        // What holds in a macro depends on who invokes it, and its variables must all stay.
        let is_fixed = !text[range.clone()].contains('$');
        let cfgs = (!place.is_in_macro()).then_some(cfgs);
        let Some(mut applied) = apply(attribute.content, cfgs) else {
            if let Some(owner) = owner(place, &attribute, &extents) {
                edits.remove(comments.around(owner));
            }
            continue;
        };
        applied.retain(|content| !(is_fixed && is_unwanted(content, krate.is_own())));
        let start = if attribute.is_inner { "#!" } else { "#" };
        let write = |content: &&[Token]| match content {
            // `expect` is newer than some judges, and pruning can leave it unfulfilled.
            [name, lints] if name.is("expect") => format!("{start}[allow{}]", lints.text),
            _ => format!("{start}[{}]", &text[extent(content)]),
        };
        match applied[..] {
            [] => edits.remove(alone(text, range)),
            [same] if std::ptr::eq(same, attribute.content) && !starts_with(same, "expect") => {}
            _ => edits.replace(range, applied.iter().map(write).join(" ")),
        }
    }
    Ok(edits)
}

/// The attributes that `content` comes to, or `None` if it turns its owner off.
fn apply<'a>(content: &'a [Token<'a>], cfgs: Option<Cfgs>) -> Option<Vec<&'a [Token<'a>]>> {
    match (content, cfgs) {
        ([name], Some(_)) if name.is_among("test bench") => None,
        ([name, condition], Some(cfgs)) if name.is("cfg") => match cfgs.holds(&condition.inner) {
            Some(holds) => holds.then(Vec::new),
            None => Some(vec![content]),
        },
        ([name, list], Some(mut cfgs)) if name.is("cfg_attr") => {
            // A module can have only one file, so a condition on its `path` must be decided now.
            cfgs.leaves_system &= !split(&list.inner).any(|part| starts_with(part, "path ="));
            match cfgs.holds(&list.inner) {
                Some(true) => {
                    let parts = split(&list.inner).skip(1).map(|part| apply(part, Some(cfgs)));
                    Some(parts.collect::<Option<Vec<_>>>()?.concat())
                }
                Some(false) => Some(Vec::new()),
                None => Some(vec![content]),
            }
        }
        _ => Some(vec![content]),
    }
}

fn is_unwanted(content: &[Token], is_own: bool) -> bool {
    let reads_a_file = starts_with(content, "doc =") && content.len() > 3;
    let named = |names: &str| content.first().is_some_and(|name| name.is_among(names));
    reads_a_file || named(STRICTER) || !is_own && named(FOR_READERS)
}

/// What an inactive attribute turns off. Where that is not known, it stays for the compiler.
fn owner(place: &Place, attribute: &Attribute, extents: &Extents) -> Option<Range<usize>> {
    if attribute.is_inner {
        let rest = &place.rest[attribute.tokens.len()..];
        return (!rest.is_empty()).then(|| extent(rest));
    }
    let first = place.before.get(attributes_before(place.before).1).unwrap_or(place);
    let end = *extents.0.get(&first.range.start)?;
    let comma = place.rest.iter().find(|next| next.range.start >= end).filter(|next| next.is(","));
    Some(first.range.start..comma.map_or(end, |comma| comma.range.end))
}
