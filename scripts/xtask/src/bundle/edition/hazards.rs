//! Code that would behave differently at the judge, and has no fix.

use super::lints::{change, DROP_ORDER};
use crate::bundle::{check::edition_gap, krate::Crate};
use crate::rustc::{code, places, Compilation, Rustc, SOURCE_FILE};
use crate::source::tokens::{self, invocation, starts_with, Place, Token};
use crate::source::{Origin, Text};
use anyhow::{bail, Result};
use cargo_metadata::{diagnostic::Diagnostic, Edition};
use std::collections::BTreeSet;

pub struct Hazard {
    origin: Origin,
    what: String,
    remedy: &'static str,
    /// It matters only if the user has a type with a destructor.
    needs_own_drop: bool,
}

impl Hazard {
    pub fn new(lint: &Diagnostic, text: &Text) -> Option<Self> {
        // The order of two destructors shows if one is the program's, or if both flush output.
        let destructors = lint.children.iter().flat_map(|note| &note.spans);
        let count =
            |file: &str| destructors.clone().filter(|it| it.file_name.ends_with(file)).count();
        let shows = count(SOURCE_FILE) > 0 || count("bufwriter.rs") > 1;
        Some(Self {
            origin: text.origin(places(lint).next()?.start),
            what: lint.message.clone(),
            remedy: change(lint)?.1,
            needs_own_drop: code(lint) == DROP_ORDER && !shows,
        })
    }
}

/// Takes the lints on changes of meaning out of `compilation`, and returns those in newer crates.
pub fn in_newer_crates(
    compilation: &mut Compilation,
    text: &Text,
    crates: &[Crate],
    rustc: &Rustc,
) -> Result<Vec<Hazard>> {
    let is_since = |edition: Edition, at: usize| {
        rustc.judge.edition < edition && edition <= crates[text.crate_at(at)].target.edition
    };
    let is_in_newer = |lint: &Diagnostic| {
        change(lint).zip(places(lint).next()).is_some_and(|(it, place)| is_since(it.0, place.start))
    };
    let lints = compilation.diagnostics.extract_if(.., |lint| change(lint).is_some());
    let mut hazards =
        Vec::from_iter(lints.filter(is_in_newer).filter_map(|it| Hazard::new(&it, text)));

    // No lint tells whether a macro's `expr` was meant to match `_` or `const {..}`, as from 2024.
    let tokens = tokens::parse(text)?;
    let all = tokens::places(&tokens);
    let takes_expr = |it: &&Place| {
        starts_with(it.rest, ": expr") && is_since(Edition::E2024, it.token().range.start)
    };
    let macros = BTreeSet::from_iter(all.iter().filter(takes_expr).filter_map(|it| it.argument_of));
    for (_, list) in
        all.iter().filter_map(|it| invocation(it.rest)).filter(|it| macros.contains(it.0))
    {
        let arguments = list.inner.split(|token| token.is(",") || token.is(";"));
        let is_new = |it: &&[Token]| match it {
            [only] => only.is("_"),
            [keyword, block, ..] => keyword.is("const") && block.is_block(),
            [] => false,
        };
        hazards.extend(arguments.filter(is_new).map(|argument| Hazard {
            origin: text.origin(argument[0].range.start),
            what: "`expr` matches this only from edition 2024".to_owned(),
            remedy: "put it in parentheses, or write `expr_2021` in the macro",
            needs_own_drop: false,
        }));
    }
    Ok(hazards)
}

/// Fails on the first of `hazards` that is still in the bundle.
pub fn refuse(hazards: &[Hazard], text: &Text, crates: &[Crate], rustc: &Rustc) -> Result<()> {
    let has_own_drop =
        text.match_indices("Drop for").any(|it| crates[text.crate_at(it.0)].is_own());
    let matters = |it: &&Hazard| text.holds(&it.origin) && (has_own_drop || !it.needs_own_drop);
    let Some(Hazard { origin, what, remedy, .. }) = hazards.iter().find(matters) else {
        return Ok(());
    };
    let krate = &crates[origin.file.krate];
    let gap = edition_gap(krate, &rustc.judge);
    bail!(
        "cannot bundle `{krate}`: {gap}, where it would behave differently:\n{origin}: {what}\n\
         To mean the same in both, {remedy}."
    )
}
