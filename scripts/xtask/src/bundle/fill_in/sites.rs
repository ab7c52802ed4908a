//! Where code ends up. What a macro holds is expanded where the outermost macro is invoked, and
//! `env!` and `include_str!` read the variables and the folder of that place.

use crate::source::tokens::Place;
use crate::{source::Text, workspace::folder_of};
use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Site {
    pub krate: usize,
    /// The folder of the source file.
    pub folder: PathBuf,
}

/// The text and the places of each crate.
#[derive(Clone, Copy)]
pub struct Sites<'a> {
    pub texts: &'a [Text],
    pub places: &'a [Vec<Place<'a>>],
}

impl Sites<'_> {
    /// There is at least one. This goes by name, so it may find too many.
    pub fn of(self, krate: usize, place: &Place) -> BTreeSet<Site> {
        let Some(definition) = place.definition else { return [self.site(krate, place)].into() };
        let (mut sites, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut macros = vec![(definition.text, self.reach(krate, definition.text))];
        while let Some((name, crates)) = macros.pop() {
            for user in crates.into_iter().filter(|&user| seen.insert((name, user))) {
                for mention in self.places[user].iter().filter(|it| it.is(name)) {
                    if mention.starts("_ as _") {
                        macros.push((mention.rest[2].text, (0..self.texts.len()).collect()));
                    } else if !mention.starts("_ !") && mention.argument_of.is_none() {
                        continue;
                    } else if let Some(outer) = mention.definition {
                        macros.push((outer.text, self.reach(user, outer.text)));
                    } else {
                        sites.insert(self.site(user, mention));
                    }
                }
            }
        }
        if sites.is_empty() {
            sites.insert(self.site(krate, place));
        }
        sites
    }

    /// The crates that can invoke the macro `name` of `krate`.
    fn reach(self, krate: usize, name: &str) -> Vec<usize> {
        match self.places[krate].iter().any(|it| it.starts_exported_macro() && it.rest[2].is(name))
        {
            true => (0..self.texts.len()).collect(),
            false => vec![krate],
        }
    }

    fn site(self, krate: usize, place: &Place) -> Site {
        Site { krate, folder: folder_of(&self.texts[krate].origin(place.range.start).file.path) }
    }
}
