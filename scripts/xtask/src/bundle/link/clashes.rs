//! Repairs the few errors that linking itself can cause, at the places that the compiler names.

use super::names::Names;
use crate::rustc::{forcing, places, Rustc};
use crate::source::tokens::{self, starts_with};
use crate::source::{Edits, Text};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use std::{collections::BTreeSet, ops::Range};

const DEPS_GLOB: &str = "_deps::*";

/// Returns whether anything was repaired.
pub fn settle_clashes(text: &mut Text, names: &Names, rustc: &Rustc) -> Result<bool> {
    let mut is_repaired = false;
    loop {
        let lints = forcing(["ambiguous_glob_imports"]);
        let compilation = rustc.probe(text, rustc.judge.edition, &lints)?;
        let mut edits = Edits::default();

        // Under Cargo, a glob of the user's outranks a dependency, and `#[macro_use]` outranks `std`.
        let mut winners = BTreeSet::new();
        for clash in compilation.diagnostics.iter().filter(|it| involves_deps(it, text)) {
            let winner =
                globs(clash, text).min_by_key(|glob| text[glob.clone()].ends_with(DEPS_GLOB));
            winners.extend(
                winner.zip(clash.message.split('`').nth(1)).map(|(glob, name)| (glob.end, name)),
            );
        }
        for group in Vec::from_iter(winners).chunk_by(|a, b| a.0 == b.0) {
            let names: Vec<&str> = group.iter().map(|&(_, name)| name).collect();
            edits.replace(group[0].0 - 1..group[0].0, format!("{{*, {}}}", names.join(", ")));
        }

        // `pub use name;` cannot re-export what a private glob, or a macro's import, brought in.
        let mut exports_a_macro = false;
        for error in compilation.named("E0364").chain(compilation.named("E0365")) {
            let Some(place) = places(error).next() else { continue };
            let (krate, name) = (text.crate_at(place.start), text[place.clone()].split(' ').next());
            match name.is_some_and(|name| names.is_crate(krate, name)) {
                true => edits.insert(place.start, format!("{}::", names.deps(krate))),
                false => exports_a_macro = true,
            }
        }
        if exports_a_macro {
            // In one crate, `pub(crate)` reaches as far as `pub`.
            let tokens = tokens::parse(text)?;
            let places = tokens::places(&tokens);
            let exports = places.iter().filter(|place| starts_with(place.rest, "pub use"));
            exports.for_each(|export| edits.insert(export.token().range.end, "(crate)"));
        }
        if edits.is_empty() {
            return Ok(is_repaired);
        }
        text.apply(edits);
        is_repaired = true;
    }
}

/// Whether it is about an ambiguous name, of which one meaning comes from a glob of ours.
pub fn involves_deps(diagnostic: &Diagnostic, text: &str) -> bool {
    diagnostic.message.ends_with("is ambiguous")
        && globs(diagnostic, text).any(|glob| text[glob].ends_with(DEPS_GLOB))
}

fn globs<'a>(clash: &'a Diagnostic, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let candidates = clash.children.iter().filter_map(|note| places(note).next());
    candidates.filter(|place| text[place.clone()].ends_with('*'))
}
