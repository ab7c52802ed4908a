//! Repairs the few errors that linking itself can cause, at the places that the compiler names.

use super::names::Names;
use crate::bundle::{failure::failure, krate::Crate};
use crate::rustc::{english, forcing, primary_ranges, Compilation, DoesNotCompile, Rustc};
use crate::source::tokens::{self, starts_with};
use crate::source::{report::render, Edits, Text};
use anyhow::{bail, Result};
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const DEPS_GLOB: &str = "_deps::*";
/// One repair can uncover the next, but not for long.
const MAX_ROUNDS: usize = 8;

/// Compiles `text` with `flags` and repairs it, until it compiles. Returns that last compilation.
pub fn settle_clashes(
    text: &mut Text,
    names: &Names,
    crates: &[Crate],
    rustc: &Rustc,
    flags: &[String],
) -> Result<Compilation> {
    let flags = [flags, &forcing(["ambiguous_glob_imports"])].concat();
    let mut compilation = rustc.probe(text, &flags)?;
    for _ in 0..MAX_ROUNDS {
        let edits = repairs(&compilation, text, names, rustc)?;
        if edits.is_empty() {
            break;
        }
        text.apply(edits);
        compilation = rustc.probe(text, &flags)?;
    }
    if !compilation.succeeded {
        return Err(failure(&compilation, text, crates, rustc));
    }
    // This is only a warning, but the compiler may have chosen differently than under Cargo.
    if let Some(clash) = compilation.diagnostics.iter().find(|it| involves_deps(it, text)) {
        bail!(DoesNotCompile(render(clash, text)));
    }
    Ok(compilation)
}

fn repairs(compilation: &Compilation, text: &Text, names: &Names, rustc: &Rustc) -> Result<Edits> {
    // The names that each glob must also import one by one, by the end of the glob.
    let mut winners: BTreeMap<usize, BTreeSet<&str>> = BTreeMap::new();
    // Where a dependency's name needs its full path.
    let mut bare_names = BTreeSet::new();
    let is_crate = |range: &Range<usize>| {
        let name = text[range.clone()].split(' ').next().unwrap_or_default();
        names.is_crate(text.crate_at(range.start), name)
    };

    // Under Cargo, a glob of the user's outranks a dependency, and `#[macro_use]` outranks `std`.
    // The judge's crates are not in scope there, so any glob outranks those.
    for clash in &compilation.diagnostics {
        let Some(name) = english::ambiguous_name(clash) else { continue };
        if !involves_deps(clash, text) && !rustc.judge.names_in_scope.contains(name) {
            continue;
        }
        let is_ours = |glob: &Range<usize>| text[glob.clone()].ends_with(DEPS_GLOB);
        let Some(winner) = globs(clash, text).min_by_key(is_ours) else { continue };
        // `use name;` cannot stand beside a second import of that name.
        let is_whole_import = |it: &Range<usize>| text[it.end..].starts_with([';', ',', '}']);
        match primary_ranges(clash).next() {
            Some(range) if is_ours(&winner) && is_crate(&range) && is_whole_import(&range) => {
                bare_names.insert(range.start)
            }
            _ => winners.entry(winner.end).or_default().insert(name),
        };
    }

    // `pub use name;` cannot re-export what a private glob, or a macro's import, brought in.
    let private = compilation.named("E0364").chain(compilation.named("E0365"));
    let (of_crates, of_macros): (Vec<_>, Vec<_>) =
        private.filter_map(|error| primary_ranges(error).next()).partition(is_crate);
    bare_names.extend(of_crates.iter().map(|range| range.start));

    let mut edits = Edits::default();
    for (end, names) in winners {
        edits.replace(end - 1..end, format!("{{*, {}}}", Vec::from_iter(names).join(", ")));
    }
    for start in bare_names {
        edits.insert(start, format!("{}::", names.deps(text.crate_at(start))));
    }
    if !of_macros.is_empty() {
        // In one crate, `pub(crate)` reaches as far as `pub`.
        let tokens = tokens::parse(text)?;
        let places = tokens::places(&tokens);
        let exports = places.iter().filter(|place| starts_with(place.rest, "pub use"));
        exports.for_each(|export| edits.insert(export.token().range.end, "(crate)"));
    }
    Ok(edits)
}

/// Whether one of the meanings that a message lists comes from a glob of ours.
fn involves_deps(diagnostic: &Diagnostic, text: &str) -> bool {
    globs(diagnostic, text).any(|glob| text[glob].ends_with(DEPS_GLOB))
}

fn globs<'a>(clash: &'a Diagnostic, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let candidates = clash.children.iter().filter_map(|note| primary_ranges(note).next());
    candidates.filter(|range| text[range.clone()].ends_with('*'))
}
