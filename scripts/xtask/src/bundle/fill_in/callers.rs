//! The macros that libraries export, and who invokes them.
//!
//! In such a macro, `crate` and `feature = "x"` mean those of the crate that invokes it. A bundle
//! is one crate, so they can be given only one meaning.

use crate::source::tokens::{Kind, Place, Token};
use std::collections::{BTreeMap, BTreeSet};

/// A crate, and the name of a macro that it exports.
type Export = (usize, String);

pub struct Callers(BTreeMap<Export, BTreeSet<usize>>);

impl Callers {
    /// This goes by name, so it may find too many, which at worst leads to a refusal.
    pub fn new(all: &[Vec<Place>]) -> Self {
        let places = || (0..).zip(all).flat_map(|(at, all)| all.iter().map(move |one| (at, one)));
        let exports = places().filter(|(_, place)| place.starts_exported_macro());
        let exports = exports.map(|(at, place)| ((at, place.rest[2].text.into()), [].into()));
        let mut callers = Self(exports.collect());

        let names: BTreeSet<String> = callers.0.keys().map(|(_, name)| name.clone()).collect();
        // A new name for a macro counts as a call, unless nothing can call it by that name.
        let may_call = |it: &Place| {
            (it.starts("_ !") && !it.follows("std ::"))
                || it.starts("_ as")
                || it.argument_of.is_some()
        };
        let called = BTreeSet::from_iter(places().filter(|it| may_call(it.1)).map(|it| it.1.text));
        let is_used = |it: &Place| {
            let is_invoked = |name: &Token| called.contains(name.text) || name.kind != Kind::Word;
            it.starts("_ !") || it.starts("_ as _") && is_invoked(&it.rest[2])
        };
        let uses =
            Vec::from_iter(places().filter(|(_, it)| names.contains(it.text) && is_used(it)));
        // One exported macro passes its callers on to those that it invokes.
        loop {
            let before = callers.0.clone();
            for (krate, place) in &uses {
                let found = callers.known(*krate, place);
                let named = callers.0.iter_mut().filter(|(export, _)| place.is(&export.1));
                named.for_each(|(_, callers)| callers.extend(&found));
            }
            if callers.0 == before {
                return callers;
            }
        }
    }

    /// The crates in which the code at `place` of `krate` ends up. There is at least one.
    pub fn of(&self, krate: usize, place: &Place) -> BTreeSet<usize> {
        Some(self.known(krate, place)).filter(|found| !found.is_empty()).unwrap_or([krate].into())
    }

    fn known(&self, krate: usize, place: &Place) -> BTreeSet<usize> {
        let callers = place.definition.and_then(|name| self.0.get(&(krate, name.text.to_owned())));
        callers.cloned().unwrap_or([krate].into())
    }
}
