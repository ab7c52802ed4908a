//! Which words of a crate may be the names of other crates. In doubt, a word counts.

use super::tokens::{self, Kind, Place};
use super::Text;
use anyhow::Result;
use std::collections::HashSet;

#[derive(Default)]
pub struct Mentions {
    /// The words that start a path, or stand in an import.
    pub in_paths: HashSet<String>,
    /// The words in `use name as _`, which asks for nothing but the crate itself.
    pub linked: HashSet<String>,
    /// The words in a macro's arguments, each with the macro's name. It may make paths of them.
    in_arguments: HashSet<(String, String)>,
    /// Both kinds of words in its macros. They are looked up in the crate that invokes the macro.
    in_macros: HashSet<String>,
    /// The names that it may give to macros.
    macro_names: HashSet<String>,
}

impl Mentions {
    /// A file that cannot be read as tokens is passed over.
    pub fn of(files: &[Text], is_procedural: bool) -> Self {
        let mut mentions = Self::default();
        files.iter().for_each(|text| _ = mentions.add(text, is_procedural));
        mentions
    }

    /// Any path of a procedural macro may be written into its caller's code.
    pub fn add(&mut self, text: &Text, is_procedural: bool) -> Result<()> {
        let (tokens, mut end_of_import, mut inside_import) = (tokens::parse(text)?, 0, 0..0);
        for place in tokens::places(&tokens).iter().filter(|it| it.kind == Kind::Word) {
            let word = || place.text.replace("r#", "");
            if place.is("use") || place.is("crate") && place.follows("extern") {
                let import = place.rest.iter().take_while(|token| !token.is(";"));
                end_of_import = import.last().map_or(0, |last| last.range.end);
                // In `use std::{io, num}`, only the first word can be a crate.
                if place.starts("use _ ::") && !place.rest[1].is("::") {
                    inside_import = place.rest[2].range.end..end_of_import;
                }
            }
            if place.follows("macro_rules !") || place.follows("as") {
                self.macro_names.insert(word());
            }
            if inside_import.contains(&place.range.start) || is_inside_a_path(place) {
                continue;
            } else if place.range.start < end_of_import || place.starts("_ ::") {
                self.in_paths.insert(word());
                self.linked.extend(place.rest.get(2).is_some_and(|it| it.is("_")).then(word));
            } else if let Some(name) = place.argument_of {
                self.in_arguments.insert((word(), name.to_owned()));
            } else {
                continue;
            }
            self.in_macros.extend((is_procedural || place.definition.is_some()).then(word));
        }
        Ok(())
    }

    /// `libraries` are this crate and those below it, whose macros it can invoke.
    pub fn may_name(&self, name: &str, libraries: &[&Self]) -> bool {
        let is_defined = |called: &str| libraries.iter().any(|it| it.macro_names.contains(called));
        self.in_paths.contains(name)
            || libraries.iter().any(|library| library.in_macros.contains(name))
            || self.in_arguments.iter().any(|(word, called)| word == name && is_defined(called))
    }
}

/// Like `num` in `std::num::Wrapping`.
fn is_inside_a_path(place: &Place) -> bool {
    matches!(place.before, [.., root, colons] if colons.is("::") && root.kind == Kind::Word && root.is_name())
}
