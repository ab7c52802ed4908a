//! Repairs the few errors that linking itself can cause, at the places that the compiler names.

use super::names::{macro_import, Names, MACRO_IMPORT};
use crate::bundle::{failure::failure, krate::Crate};
use crate::rustc::{english, forcing, primary_ranges, trail, Compilation, Rustc};
use crate::source::tokens::{self, starts_with, Token};
use crate::source::{report::render, Edits, Text};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};
use std::{cell::LazyCell, ops::Range};

const DEPS_GLOB: &str = "_deps::*";
/// One repair can uncover the next, but not for long.
const MAX_ROUNDS: usize = 16;

/// The flags under which the compiler reports every clash.
pub fn flags() -> Vec<String> {
    forcing(["ambiguous_glob_imports"])
}

/// Whether there is nothing to repair.
pub fn is_sound(compilation: &Compilation, text: &Text) -> bool {
    let is_clash =
        |it: &Diagnostic| english::ambiguous_name(it).is_some() || involves_deps(it, text);
    compilation.succeeded && !compilation.diagnostics.iter().any(is_clash)
}

/// Compiles `text` with `flags` and repairs it, until it compiles. Returns that last compilation.
pub fn repair_clashes(
    text: &mut Text,
    names: &Names,
    crates: &[Crate],
    rustc: &Rustc,
    flags: &[String],
) -> Result<Compilation> {
    let (mut compilation, mut guessed) = (rustc.probe(text, flags)?, BTreeSet::new());
    for _ in 0..MAX_ROUNDS {
        // A wrong guess causes clashes that are not real, so guesses come first.
        let guesses = Some(guess_macros(&compilation, text, names, &mut guessed));
        let edits = guesses
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| repairs(&compilation, text, names, rustc));
        if edits.is_empty() {
            break;
        }
        text.apply(edits);
        compilation = rustc.probe(text, flags)?;
    }
    if !compilation.succeeded {
        return Err(failure(&compilation, text, crates, rustc));
    }
    // This is only a warning, but the compiler may have chosen differently than under Cargo.
    if let Some(clash) = compilation.diagnostics.iter().find(|it| involves_deps(it, text)) {
        return Err(crates[0].refusal(render(clash, text)));
    }
    Ok(compilation)
}

fn repairs(compilation: &Compilation, text: &Text, names: &Names, rustc: &Rustc) -> Edits {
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
    let tokens = LazyCell::new(|| tokens::parse(text).unwrap_or_default());
    let places = LazyCell::new(|| tokens::places(&tokens));
    // In `name::{self}`, the error is at `self`.
    let whole_name = |range: Range<usize>| {
        let holds_it = |list: &Token| {
            list.inner.iter().any(|it| it.is("self") && it.range.start == range.start)
        };
        let mut lists =
            places.iter().filter(|it| starts_with(it.rest, "_ :: _") && holds_it(&it.rest[2]));
        lists.next().map_or(range.clone(), |it| it.token().range.clone())
    };
    let (of_crates, of_macros): (Vec<_>, Vec<_>) = private
        .filter_map(|error| primary_ranges(error).next())
        .map(whole_name)
        .partition(is_crate);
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
        let exports = places.iter().filter(|place| starts_with(place.rest, "pub use"));
        exports.for_each(|export| edits.insert(export.token().range.end, "(crate)"));
    }
    edits
}

/// Looks for a missing macro in the crates of `#[macro_use]`, once. Removes each such import that
/// finds nothing. Of two that find the same name, the later one wins, as it does under Cargo.
fn guess_macros(
    compilation: &Compilation,
    text: &Text,
    names: &Names,
    guessed: &mut BTreeSet<(usize, String)>,
) -> Edits {
    let mut edits = Edits::default();
    for error in compilation.errors() {
        let Some(first) =
            error.spans.iter().flat_map(|it| trail(it).last()).map(|it| it.start).min()
        else {
            continue;
        };
        let user = text.crate_at(first);
        let heading = names.deps_heading(user);
        let Some(start) = text.find(&heading).map(|start| start + heading.len()) else { continue };
        let line = text[..first].rfind('\n').map_or(0, |end| end + 1);
        if let Some(name) = english::missing_macro(error) {
            if guessed.insert((user, name.to_owned())) {
                let imports = names.macro_sources[user]
                    .iter()
                    .map(|it| macro_import(&format!("{it}::{name}")));
                imports.for_each(|import| edits.insert(start, format!("    {import}\n")));
            }
        } else if line >= start
            && !text[start..line].contains('}')
            && text[line..].trim_start().starts_with(MACRO_IMPORT)
        {
            edits.remove(line..line + text[line..].find('\n').map_or(0, |end| end + 1));
        }
    }
    edits
}

/// Whether one of the meanings that a message lists comes from a glob of ours.
fn involves_deps(diagnostic: &Diagnostic, text: &str) -> bool {
    globs(diagnostic, text).any(|glob| text[glob].ends_with(DEPS_GLOB))
}

fn globs<'a>(clash: &'a Diagnostic, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let candidates = clash.children.iter().filter_map(|note| primary_ranges(note).next());
    candidates.filter(|range| text[range.clone()].ends_with('*'))
}
