//! Code that would behave differently at the judge, and has no fix.

use super::lints::{remedy, DROP_ORDER};
use crate::bundle::{failure::edition_gap, krate::Crate, program::Program};
use crate::rustc::{code, english, primary_ranges, trail, SOURCE_FILE};
use crate::source::tokens::{self, attributes_before, Place, Token};
use crate::source::{Origin, Text};
use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use cargo_metadata::Edition::E2024;

pub struct Hazard {
    origin: Origin,
    what: String,
    remedy: &'static str,
    /// It matters only if the user has a type with a destructor.
    needs_own_drop: bool,
    /// Or if the program has a writer, which may hide behind `impl Trait` or a type parameter.
    may_flush_twice: bool,
}

impl Hazard {
    pub fn new(lint: &Diagnostic, text: &Text, places: &[Place]) -> Option<Self> {
        // The order shows if a destructor is the program's own, or if two of them flush output.
        let flushes = |span: &&DiagnosticSpan| {
            let is_here = |it: &Place| trail(span).any(|at| at.contains(&it.range.start));
            span.file_name.ends_with("bufwriter.rs")
                || places.iter().any(|it| is_here(it) && only_flushes(it))
        };
        let destructors = lint.children.iter().flat_map(|note| &note.spans);
        let (flushing, others): (Vec<_>, Vec<_>) = destructors.partition(flushes);
        let may_show = flushing.len() > 1 || others.iter().any(|it| it.file_name == SOURCE_FILE);
        Some(Self {
            origin: text.origin(primary_ranges(lint).next()?.start),
            what: lint.message.clone(),
            remedy: remedy(lint)?,
            needs_own_drop: code(lint) == DROP_ORDER && !may_show,
            may_flush_twice: flushing.len() + english::opaque_values(lint) > 1,
        })
    }

    /// For code that the lints cannot check.
    pub fn unchecked(origin: Origin, needs_own_drop: bool) -> Self {
        let what = "rustc cannot check this code for the newer edition".into();
        let remedy = "move its crate to the newer edition";
        Self { origin, what, remedy, needs_own_drop, may_flush_twice: false }
    }
}

/// Whether `place` is in the header of an impl that allows the lint on drop order. By that, its
/// author says that it is like a `BufWriter`.
fn only_flushes(Place { before, .. }: &Place) -> bool {
    let start = before.iter().rposition(|it| it.is("impl") || it.is_block());
    let start = start.filter(|&at| before[at].is("impl")).unwrap_or(0);
    let (attributes, _) = attributes_before(&before[..start]);
    attributes.iter().flat_map(|it| tokens::places(it.content)).any(|it| it.is(DROP_ORDER))
}

/// In `f({ Loud.get() })`, edition 2024 drops `Loud` before the call. The lint is silent, because it
/// compares only destructors. This finds such blocks, also in a macro that is used as a value.
fn lone_temporaries(all: &[Place], text: &Text) -> Vec<Origin> {
    let drops = all.iter().filter(|it| it.starts("Drop for _") && !only_flushes(it));
    let mut loud = Vec::from_iter(drops.map(|it| it.rest[2].text));
    let makes_one = |function: &&Place| {
        let header = function.rest.iter().take_while(|it| !it.is_block() && !it.is(";"));
        header.skip_while(|it| !it.is("-")).any(|it| loud.iter().any(|name| it.text.contains(name)))
    };
    let makers = all.iter().filter(|it| it.follows("fn")).filter(makes_one).map(|it| it.text);
    loud.extend(Vec::from_iter(makers));
    let is_value = |name: &Token| {
        let mut calls = all.iter().filter(|it| it.is(name.text) && it.starts("_ !"));
        calls.any(|call| call.rest.get(3).is_none_or(|next| !next.is(";")))
    };
    let is_hazard = |block: &&Place| {
        let before = text[..block.range.start].trim_end();
        let is_operand = before.ends_with(['(', '[', ','])
            || before.ends_with('{') && block.definition.is_some_and(is_value);
        let last = block.inner.rsplit(|it| it.is(";")).next().unwrap_or_default();
        is_operand && last.iter().skip_while(|it| !loud.contains(&it.text)).any(|it| it.is("."))
    };
    let blocks = all.iter().filter(|it| it.is_block());
    blocks.filter(is_hazard).map(|it| text.origin(it.range.start)).collect()
}

/// Fails on the first of `hazards` that is still in the bundle.
pub fn refuse(mut hazards: Vec<Hazard>, text: &Text, program: &Program) -> Result<()> {
    let Program { crates, rustc, .. } = program;
    let is_moved = |it: &Crate| it.target.edition < E2024 && rustc.edition >= E2024;
    let is_clear = hazards.is_empty() && !crates.iter().any(is_moved);
    let tokens = if is_clear { Vec::new() } else { tokens::parse(text)? };
    let places = tokens::places(&tokens);
    let lone = lone_temporaries(&places, text).into_iter();
    let lone = lone.filter(|origin| is_moved(&crates[origin.file.krate]));
    hazards.extend(lone.map(|origin| Hazard::unchecked(origin, false)));
    let own = places.iter().filter(|it| crates[text.crate_at(it.range.start)].is_own());
    let has_own_drop = own.clone().any(|it| it.starts("Drop for") && !only_flushes(it));
    let hides_a_type = |it: &Place| {
        let is_bound = [": Write", "+ Write", "impl Write"].iter().any(|bound| it.starts(bound));
        it.starts("- > impl") || is_bound && crates[text.crate_at(it.range.start)].is_home
    };
    let hides_a_writer = text.contains("Writer") && own.clone().any(hides_a_type);
    let matters = |it: &&Hazard| {
        text.holds(&it.origin)
            && (has_own_drop || !it.needs_own_drop || it.may_flush_twice && hides_a_writer)
    };
    let Some(Hazard { origin, what, remedy, .. }) = hazards.iter().find(matters) else {
        return Ok(());
    };
    let krate = &crates[origin.file.krate];
    let gap = edition_gap(krate, rustc);
    Err(krate.refusal(format!(
        "{gap}, where it would behave differently:\n{origin}: {what}\n\
         To make it behave the same in both editions, {remedy}."
    )))
}
