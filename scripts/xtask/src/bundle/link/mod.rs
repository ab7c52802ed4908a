//! Makes each library a module of the binary, and leaves it to the compiler to resolve names.
//!
//! ```text
//! fn main() { common::run(..) }           the binary stays the root
//! use crate::crates::main_deps::*;        every module ends with its crate's glob
//! mod crates {
//!     pub mod main_deps { pub use super::common; }
//!     pub mod common { .. }
//! }
//! ```
//!
//! A glob ranks below every local item, import and type parameter, as a dependency's name does
//! under Cargo. It ties with other globs, which is an error that [`repair_clashes`] repairs.

mod clashes;
mod macros;
mod names;
mod order;
mod paths;
mod scope;

use super::{fill_in::Callers, program::Crate, program::Program};
use crate::source::tokens::{self, attribute, extent, starts_with, Kind, Place, Token};
use crate::source::{comments::alone, Edits, Text};
use anyhow::{Context, Result};
pub use clashes::{check, flags, repair_clashes};
use itertools::Itertools;
pub use macros::{EXPORT, STD_MACROS};
pub use names::Names;
pub use order::put_binary_first;
pub use paths::Doubt;
use std::cmp::Reverse;

/// Attributes that mean nothing on a module, or something else.
const ROOT_ONLY: &str = "cfg crate_name crate_type doc macro_use no_std type_length_limit";

pub struct Linked {
    pub whole: Text,
    pub names: Names,
    pub doubts: Vec<Doubt>,
}

pub fn link(texts: &[Text], program: &Program, callers: &Callers) -> Result<Linked> {
    let crates = program.crates;
    let trees = texts.iter().map(tokens::parse).collect::<Result<Vec<_>>>()?;
    let all_places = Vec::from_iter(trees.iter().map(|tree| tokens::places(tree)));
    let names = Names::new(program, &all_places);
    let mut edited = Vec::new();
    let mut doubts = Vec::new();
    let mut recursion_limit = None;
    for (index, (text, tokens)) in texts.iter().zip(&trees).enumerate() {
        let mut edits = Edits::default();
        recursion_limit = recursion_limit.max(root_attributes(text, tokens, &mut edits));
        if index > 0 {
            macros::export(tokens, text, &names.root(index), &program.rustc, &mut edits);
        }
        let paths = paths::Paths { index, text, names: &names, callers };
        let places = &all_places[index];
        paths.relocate(places, &mut edits).with_context(|| crates[index].culprit())?;
        doubts.extend(paths.doubts(places));
        edited.push(text.edited(edits));
    }

    let binary = &edited[0];
    let mut edits = Edits::default();
    if let Some(limit) = recursion_limit {
        edits.insert(0, format!("#![recursion_limit = \"{limit}\"]\n"));
    }
    if names.has_wrapper {
        // They come first, where no macro of the binary is in scope, until `order` has looked.
        let start = end_of_inner_attributes(&tokens::parse(binary)?);
        edits.splice(start..start, libraries(&edited, crates, &names));
    }
    Ok(Linked { whole: binary.edited(edits), names, doubts })
}

/// The module that holds all libraries, the user's own first.
fn libraries(texts: &[Text], crates: &[Crate], names: &Names) -> Text {
    let origin = texts[0].origin(0);
    let alloc = if names.scopes.iter().any(|scope| scope.uses_alloc) {
        "\npub extern crate alloc;\n"
    } else {
        ""
    };
    let mut all = Text::at(origin.clone(), format!("\nmod {} {{{alloc}", names.wrapper));
    // Dependencies come before their users. In the other order, a chain of re-exports takes rustc
    // a time that is exponential in its length.
    let is_apart = |index: usize| crates[index].package.id != crates[0].package.id;
    let rank = |&index: &usize| (!crates[index].is_own(), is_apart(index), Reverse(index));
    for (index, text) in (0..texts.len()).sorted_by_key(rank).map(|it| (it, &texts[it])) {
        // Cargo, too, silences the warnings of other people's crates. The user's own library
        // may have code that only other binaries use.
        let allow = if crates[index].is_own() { "#[allow(unused)]" } else { "#[allow(warnings)]" };
        let deps = names.deps_module(index).map(|module| format!("\n{allow}\n{module}\n"));
        let deps = Text::at(text.origin(0), deps.unwrap_or_default());
        if index > 0 {
            let heading = format!("\n{allow}\npub mod {} {{\n", names.modules[index]);
            all.push(&text.wrapped(&heading, "}\n"));
        }
        all.push(&deps);
    }
    all.push(&Text::at(origin, "}\n".to_owned()));
    all
}

/// Removes what cannot stay on a crate's root, and returns its recursion limit.
fn root_attributes(text: &Text, tokens: &[Token], edits: &mut Edits) -> Option<u32> {
    let (mut limit, is_library) = (None, text.crate_at(0) > 0);
    let attributes = tokens::level(tokens).filter_map(|place| attribute(place.rest));
    for found in attributes.filter(|it| it.is_inner && !starts_with(it.content, "doc =")) {
        match found.content {
            [name, _, value] if name.is("recursion_limit") => {
                limit = value.text.trim_matches('"').parse().ok()
            }
            [name, ..] if name.is("no_std") || is_library && name.is_among(ROOT_ONLY) => {}
            _ => continue,
        }
        edits.remove(alone(text, extent(found.tokens)));
    }
    limit
}

fn end_of_inner_attributes(tokens: &[Token]) -> usize {
    let end = |it: Place| match attribute(it.rest) {
        Some(found) => found.is_inner.then(|| extent(found.tokens).end),
        None => (it.kind == Kind::DocComment && &it.text[2..3] == "!").then_some(it.range.end),
    };
    tokens::level(tokens).filter_map(end).last().unwrap_or(0)
}
