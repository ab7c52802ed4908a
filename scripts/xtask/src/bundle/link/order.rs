//! Puts the binary's own text at the top of the file, where a reader looks first.
//!
//! A macro is in scope in all the text after its definition. So the libraries stay above the
//! binary if one of its macros could take the place of a macro that they invoke.

use super::{macros::STD_MACROS, names::Names};
use crate::source::tokens::{self, extent, Kind, Place};
use crate::{bundle::krate::Crate, source::Edits, source::Text};
use anyhow::Result;
use std::collections::HashSet;

pub fn put_binary_first(text: &Text, names: &Names, crates: &[Crate]) -> Result<Text> {
    let (tokens, wrapper) = (tokens::parse(text)?, format!("mod {}", names.wrapper));
    let Some(start) = tokens::level(&tokens).find(|it| it.starts(&wrapper)) else {
        return Ok(text.clone());
    };
    let (places, module) = (tokens::places(&tokens), extent(&start.rest[..3]));
    let is_library = |place: &Place| module.contains(&place.range.start);
    let defined = names_at(&places, &|place| {
        place.follows("macro_rules !") && (!is_library(place) || place.is_in_macro())
    });
    let mut invoked = names_at(&Vec::from_iter(places.iter().copied().filter(is_library)), &|it| {
        tokens::invocation(it.rest).is_some() && !it.follows("::")
            || it.follows("use") && it.starts("_ as")
    });
    // The text of the judge's macros is not known.
    if crates[1..].iter().flat_map(|it| it.supplied.values()).any(|it| it.outside.is_none()) {
        invoked.extend(STD_MACROS.split(' '));
    }
    let (mut edits, lines) = (Edits::default(), module.start - 1..module.end + 1);
    if defined.is_disjoint(&invoked) {
        edits.splice(text.len()..text.len(), text.part(lines.clone()));
        edits.remove(lines);
    }
    Ok(text.edited(edits))
}

/// The words where `is_it`. If one is a macro's variable, any argument of a macro may be its value.
fn names_at<'a>(places: &[Place<'a>], is_it: &dyn Fn(&Place) -> bool) -> HashSet<&'a str> {
    let is_open = places.iter().any(|it| it.kind == Kind::Variable && is_it(it));
    let is_value = |it: &Place| is_open && it.argument_of.is_some() && !it.starts("_ !");
    let found = places.iter().filter(|it| it.kind == Kind::Word && (is_it(it) || is_value(it)));
    found.map(|place| place.text.trim_start_matches("r#")).collect()
}
