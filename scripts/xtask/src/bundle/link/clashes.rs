//! Repairs the few errors that linking itself can cause, at the places that the compiler names.

use super::names::{Names, MACRO_IMPORT};
use crate::bundle::fill_in::features;
use crate::bundle::program::{failure::failure, Program};
use crate::rustc::{english, forcing, primary_ranges, trail, Compilation, Rustc};
use crate::source::tokens::{self, starts_with, Token};
use crate::source::{report::render, Edits, Text};
use anyhow::{ensure, Result};
use cargo_metadata::diagnostic::Diagnostic;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

const DEPS_GLOB: &str = "_deps::*";
/// One repair can uncover the next, but not for long.
const MAX_ROUNDS: usize = 16;

/// The flags under which the compiler reports every clash, and every `cfg` that is still open.
pub fn flags() -> Vec<String> {
    let check = "--check-cfg=cfg(feature,values())".to_owned();
    [forcing(["ambiguous_glob_imports", "unexpected_cfgs"]), vec![check]].concat()
}

/// Fails unless the `compilation`, which had those flags, reads `text` as Cargo reads its crates.
pub fn check(compilation: &Compilation, text: &Text, program: &Program) -> Result<()> {
    ensure!(compilation.succeeded, failure(compilation, text, program));
    // This is only a warning, but the compiler may have chosen differently than under Cargo.
    match compilation.diagnostics.iter().find(|it| is_clash(it, text, &program.rustc)) {
        Some(clash) => Err(program.crates[0].refusal(render(clash, text))),
        None => features::refuse_open(compilation, text, program.crates),
    }
}

/// Repairs what the `compilation` of `text` reports, until no clash is left. Returns the last one.
pub fn repair_clashes(
    text: &mut Text,
    mut compilation: Compilation,
    names: &Names,
    program: &Program,
) -> Result<Compilation> {
    let mut tried = BTreeSet::new();
    for _ in 0..MAX_ROUNDS {
        // A wrong guess causes clashes that are not real, so guesses come first.
        let mut edits = guess_macros(&compilation, text, names, &mut tried)?;
        if edits.is_empty() {
            edits = repairs(&compilation, text, names, &program.rustc)?;
        }
        if edits.is_empty() {
            break;
        }
        text.apply(edits);
        compilation = program.rustc.probe(text, &flags())?;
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
    for clash in compilation.diagnostics.iter().filter(|it| is_clash(it, text, rustc)) {
        let Some(name) = english::ambiguous_name(clash) else { continue };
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
    let private = Vec::from_iter(compilation.named("E0364").chain(compilation.named("E0365")));
    let tokens = if private.is_empty() { Vec::new() } else { tokens::parse(text)? };
    let places = tokens::places(&tokens);
    // In `name::{self}`, the error is at `self`.
    let start_of_name = |range: Range<usize>| {
        let is_self = |it: &Token| it.is("self") && it.range.start == range.start;
        let mut paths = places.iter().map(|it| it.rest).filter(|it| starts_with(it, "_ :: _"));
        paths.find(|it| it[2].inner.iter().any(is_self)).map_or(&range, |it| &it[0].range).start
    };
    let mut has_private_macro = false;
    for error in private {
        let Some(at) = primary_ranges(error).next().map(start_of_name) else { continue };
        // In a macro, the name may be written as a variable.
        match english::first_quoted(error) {
            Some(name) if names.is_crate(text.crate_at(at), name) => _ = bare_names.insert(at),
            _ => has_private_macro = true,
        }
    }

    let mut edits = Edits::default();
    for (end, names) in winners {
        edits.replace(end - 1..end, format!("{{*, {}}}", Vec::from_iter(names).join(", ")));
    }
    for start in bare_names {
        edits.insert(start, format!("{}::", names.deps(text.crate_at(start))));
    }
    if has_private_macro {
        // In one crate, `pub(crate)` reaches as far as `pub`.
        let exports = places.iter().filter(|place| place.starts("pub use"));
        exports.for_each(|export| edits.insert(export.range.end, "(crate)"));
    }
    Ok(edits)
}

/// Looks for a missing macro in the crates of `#[macro_use]`, once. Removes each such import that
/// finds nothing. Of two that find the same name, the later one wins, as it does under Cargo.
fn guess_macros(
    run: &Compilation,
    text: &Text,
    names: &Names,
    tried: &mut BTreeSet<String>,
) -> Result<Edits> {
    let mut edits = Edits::default();
    for error in run.errors() {
        let calls = error.spans.iter().flat_map(|span| trail(span).last());
        let Some(first) = calls.map(|call| call.start).min() else { continue };
        let (user, line) = (text.crate_at(first), text[..first].rfind('\n').map_or(0, |it| it + 1));
        let heading = names.deps_heading(user);
        let Some(start) = text.find(&heading).map(|start| start + heading.len()) else { continue };
        let is_in_module = text.get(start..line).is_some_and(|above| !above.contains('}'));
        let missing = english::missing_macro(error);
        if let Some(name) = missing.filter(|name| tried.insert(format!("{user} {name}"))) {
            for source in &names.scopes[user].macro_sources {
                edits.insert(start, format!("    {MACRO_IMPORT}{source}::{name};\n"));
            }
        } else if is_in_module && text[line..].trim_start().starts_with(MACRO_IMPORT) {
            ensure!(
                !english::is_private_macro(error)
                    || globs(error, text).any(|it| text[it].ends_with(DEPS_GLOB)),
                "{}: `#[macro_use]` would bring in `{}`, which the other crate imports only for \
                 itself; make that import `pub use`, or import the macros that you need by name",
                text.origin(first),
                english::first_quoted(error).unwrap_or_default()
            );
            edits.remove(line..line + text[line..].find('\n').map_or(0, |end| end + 1));
        }
    }
    Ok(edits)
}

/// Whether one of the meanings that a message lists comes from a glob of ours, or is a crate of the
/// judge's. Those are not in scope under Cargo, so any glob outranks them.
fn is_clash(diagnostic: &Diagnostic, text: &str, rustc: &Rustc) -> bool {
    globs(diagnostic, text).any(|glob| text[glob].ends_with(DEPS_GLOB))
        || english::ambiguous_name(diagnostic)
            .is_some_and(|it| rustc.judge.names_in_scope.contains(it))
}

fn globs<'a>(clash: &'a Diagnostic, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let candidates = clash.children.iter().filter_map(|note| primary_ranges(note).next());
    candidates.filter(|range| text[range.clone()].ends_with('*'))
}
