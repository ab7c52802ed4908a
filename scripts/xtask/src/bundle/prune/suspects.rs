//! What the earlier prunings have shown to be missing.

use crate::rustc::{english::first_quoted, primary_ranges, Compilation};
use std::collections::{BTreeSet, HashSet};

#[derive(Default)]
pub struct Suspects {
    /// An item with such a name stays, with all that it may need.
    pub(super) words: HashSet<String>,
    /// The words were not enough, so every impl of a trait, every macro call, and every member of
    /// a needed trait stays.
    pub(super) keeps_all_impls: bool,
}

impl Suspects {
    /// Suspects the first name that each error quotes. If those are not new, it takes every word
    /// of the errors and of their code. Returns whether the next pruning can keep more.
    pub fn add_errors(&mut self, compilation: &Compilation, text: &str) -> bool {
        let quoted = compilation.errors().filter_map(first_quoted).flat_map(last_segments);
        let messages = compilation.errors().flat_map(|error| error.children.iter().chain([error]));
        let texts = messages.flat_map(|message| {
            let code = primary_ranges(message).filter_map(|range| text.get(range)?.lines().next());
            code.chain([message.message.as_str()])
        });
        let words = texts.flat_map(|text| text.split(|it| !is_in_word(it)));
        self.add(quoted) || self.add(words) || self.give_up_on_words()
    }

    /// The same for the full names of some functions.
    pub fn add_functions(&mut self, names: &BTreeSet<String>) -> bool {
        self.add(names.iter().flat_map(|name| last_segments(name))) || self.give_up_on_words()
    }

    /// Returns whether one of `words` is new.
    fn add<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> bool {
        let known = self.words.len();
        self.words.extend(words.filter(|word| !word.is_empty()).map(str::to_owned));
        self.words.len() > known
    }

    /// Returns false if that has been tried already.
    fn give_up_on_words(&mut self) -> bool {
        !std::mem::replace(&mut self.keeps_all_impls, true)
    }
}

/// `b` and `D` for `a::b::<c::D>`. The other words are only modules on the way.
fn last_segments(text: &str) -> impl Iterator<Item = &str> {
    let paths = text.split(|it| !is_in_word(it) && it != ':');
    paths.filter_map(|path| path.trim_end_matches(':').rsplit(':').next())
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
