//! Puts the binary's own text at the top of the file, where a reader looks first.
//!
//! A macro is in scope in all the text after its definition. So the libraries stay above the
//! binary if one of its macros could take the place of a macro that they invoke.

use super::{macros::STD_MACROS, names::Names};
use crate::source::tokens::{self, extent, invocation, Kind, Place};
use crate::{bundle::program::Crate, source::Edits, source::Text};
use anyhow::Result;
use std::collections::HashSet;

pub fn put_binary_first(text: &Text, names: &Names, crates: &[Crate]) -> Result<Text> {
    let (tokens, heading) = (tokens::parse(text)?, format!("mod {}", names.wrapper));
    let Some(wrapper) = tokens::level(&tokens).find(|it| it.starts(&heading)) else {
        return Ok(text.clone());
    };
    let libraries = extent(&wrapper.rest[..3]);
    let is_library = |place: &Place| libraries.contains(&place.range.start);
    let places = tokens::places(&tokens);
    // A library's macro can define another one in the binary.
    let is_defined_in_binary = |place: &Place| {
        place.follows("macro_rules !") && (!is_library(place) || place.is_in_macro())
    };
    let defined = macro_names(&places, is_defined_in_binary);
    let invoked =
        invoked_by_libraries(&Vec::from_iter(places.into_iter().filter(is_library)), crates);
    if !defined.is_disjoint(&invoked) {
        return Ok(text.clone());
    }
    let (mut edits, with_line_breaks) = (Edits::default(), libraries.start - 1..libraries.end + 1);
    edits.splice(text.len()..text.len(), text.part(with_line_breaks.clone()));
    edits.remove(with_line_breaks);
    Ok(text.edited(edits))
}

/// The macros that the libraries look up by a bare name.
fn invoked_by_libraries<'a>(places: &[Place<'a>], crates: &[Crate]) -> HashSet<&'a str> {
    let is_call = |place: &Place| invocation(place.rest).is_some() && !place.follows("::");
    let is_renamed = |place: &Place| place.follows("use") && place.starts("_ as");
    let mut invoked = macro_names(places, |place| is_call(place) || is_renamed(place));
    // The text of the judge's macros is not known, so they may invoke any of std's.
    let mut supplied = crates[1..].iter().flat_map(|krate| krate.supplied.values());
    if supplied.any(|copy| copy.outside.is_none()) {
        invoked.extend(STD_MACROS.split(' '));
    }
    invoked
}

/// The words that stand where `is_name` holds.
fn macro_names<'a>(places: &[Place<'a>], is_name: impl Fn(&Place) -> bool) -> HashSet<&'a str> {
    // If a macro's variable stands there, any argument of a macro may be its value.
    let has_variable = places.iter().any(|place| place.kind == Kind::Variable && is_name(place));
    let may_be_value = |it: &Place| has_variable && it.argument_of.is_some() && !it.starts("_ !");
    let words = places.iter().filter(|place| place.kind == Kind::Word);
    let found = words.filter(|place| is_name(place) || may_be_value(place));
    found.map(|place| place.text.trim_start_matches("r#")).collect()
}
