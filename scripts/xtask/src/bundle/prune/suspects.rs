//! What the earlier prunings have shown to be missing.

use crate::rustc::{primary_ranges, Compilation};
use std::collections::{BTreeSet, HashSet};

#[derive(Default)]
pub struct Suspects {
    /// An item with such a name stays, with all that it may need.
    pub(super) words: HashSet<String>,
    /// The words were not enough, so every impl of a trait and every macro call stays.
    pub(super) keeps_all_impls: bool,
}

impl Suspects {
    /// Suspects every word in the errors, and in the first line of the code that they point at.
    /// Returns whether the next pruning can keep more.
    pub fn add_errors(&mut self, compilation: &Compilation, text: &str) -> bool {
        let messages = compilation.errors().flat_map(|error| error.children.iter().chain([error]));
        self.add(messages.flat_map(|message| {
            let code = primary_ranges(message).filter_map(|range| text.get(range)?.lines().next());
            code.chain([message.message.as_str()])
        }))
    }

    /// The same for the full names of some functions.
    pub fn add_functions(&mut self, names: &BTreeSet<String>) -> bool {
        // In `a::b::<c::D>`, the words `a` and `c` are only modules on the way.
        let paths = names.iter().flat_map(|name| name.split(|it| !is_in_word(it) && it != ':'));
        self.add(paths.filter_map(|path| path.trim_end_matches(':').rsplit(':').next()))
    }

    fn add<'a>(&mut self, texts: impl Iterator<Item = &'a str>) -> bool {
        let known = self.words.len();
        let words = texts.flat_map(|text| text.split(|it| !is_in_word(it)));
        self.words.extend(words.filter(|word| !word.is_empty()).map(str::to_owned));
        let may_keep_more = self.words.len() > known || !self.keeps_all_impls;
        self.keeps_all_impls |= self.words.len() == known;
        may_keep_more
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
