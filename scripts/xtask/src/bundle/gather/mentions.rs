//! Which words of a crate may be the names of other crates. In doubt, a word counts.

use crate::source::tokens::{self, ends_with, starts_with, Kind, Place};
use crate::source::Text;
use anyhow::Result;
use std::collections::HashSet;

#[derive(Default)]
pub struct Mentions {
    /// The words that start a path, or stand in an import.
    in_paths: HashSet<String>,
    /// The words in a macro's arguments, each with the macro's name. It may make paths of them.
    in_arguments: HashSet<(String, String)>,
    /// The paths in its macros. They are looked up in the crate that invokes the macro.
    in_macros: HashSet<String>,
    /// The names of its macros, if any of them starts a path or an import with an argument.
    path_makers: HashSet<String>,
}

impl Mentions {
    pub fn new(text: &Text) -> Result<Self> {
        let tokens = tokens::parse(text)?;
        let (mut mentions, mut end_of_import, mut makes_paths) = (Self::default(), 0, false);
        let mut inside_import = 0..0;
        for place in tokens::places(&tokens) {
            let (token, word) = (place.token(), place.token().text.trim_start_matches("r#"));
            if token.is("use") || starts_with(place.rest, "extern crate") {
                let import = place.rest.iter().take_while(|token| !token.is(";"));
                end_of_import = import.last().map_or(0, |last| last.range.end);
                // In `use std::{io, num}`, only the first word can be a crate.
                if starts_with(place.rest, "use _ ::") && !place.rest[1].is("::") {
                    inside_import = place.rest[2].range.end..end_of_import;
                }
            }
            let is_in_path = token.range.start < end_of_import || starts_with(place.rest, "_ ::");
            if inside_import.contains(&token.range.start) || is_inside_a_path(&place) {
                continue;
            } else if token.kind == Kind::Variable {
                makes_paths |= is_in_path && !token.is("$crate");
            } else if token.kind != Kind::Word {
                continue;
            } else if ends_with(place.before, "macro_rules !") {
                mentions.path_makers.insert(word.to_owned());
            } else if is_in_path {
                mentions.in_paths.insert(word.to_owned());
                mentions.in_macros.extend(place.definition.map(|_| word.to_owned()));
            } else if let Some(name) = place.argument_of {
                mentions.in_arguments.insert((word.to_owned(), name.to_owned()));
            }
        }
        mentions.path_makers.retain(|_| makes_paths);
        Ok(mentions)
    }

    /// For a procedural macro, any of whose paths may be written into its caller's code.
    pub fn of_generator(source: &Text) -> Result<Self> {
        Ok(Self { in_macros: Self::new(source)?.in_paths, ..Self::default() })
    }

    /// `libraries` are this crate and those below it, whose macros it can invoke.
    pub fn names_crate(&self, name: &str, libraries: &[&Self]) -> bool {
        let makes_paths = |called: &str| libraries.iter().any(|it| it.path_makers.contains(called));
        self.in_paths.contains(name)
            || libraries.iter().any(|library| library.in_macros.contains(name))
            || self.in_arguments.iter().any(|(word, called)| word == name && makes_paths(called))
    }
}

/// Like `num` in `std::num::Wrapping`.
fn is_inside_a_path(place: &Place) -> bool {
    matches!(place.before, [.., root, colons] if colons.is("::") && root.kind == Kind::Word && root.is_name())
}
