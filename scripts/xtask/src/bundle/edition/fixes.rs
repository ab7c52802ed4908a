//! Applies the fixes that come with the lints.

use super::hazards::Hazards;
use super::lints::{IF_LET, PATTERN};
use crate::bundle::program::Program;
use crate::rustc::{code, primary_ranges, SOURCE_FILE};
use crate::source::tokens::{self, ends_with, extent, starts_with, Place, Token};
use crate::source::{Edits, Text};
use anyhow::Result;
use cargo_metadata::diagnostic::{Applicability, Diagnostic};
use std::collections::BTreeSet;

/// The start, the end and the new text of each part that one fix replaces.
type Fix = BTreeSet<(usize, usize, String)>;

/// Returns false if some fixes overlapped others, and have to be asked for again.
pub fn fix(
    text: &mut Text,
    lints: &[Diagnostic],
    program: &Program,
    hazards: &mut Hazards,
) -> Result<bool> {
    // Only the fix of an `if let` needs the tokens, and a large crate takes long to parse.
    let has_if_let = lints.iter().any(|lint| code(lint) == IF_LET);
    let tokens = if has_if_let { tokens::parse(text)? } else { Vec::new() };
    let all = tokens::places(&tokens);
    let mut accepted = Fix::new();
    let mut is_complete = true;
    for lint in lints {
        let Some(fix) = suggested(lint).or_else(|| as_match(lint, &all, text)) else {
            hazards.add_lint(lint, text, program);
            continue;
        };
        // The accepted parts do not overlap, so only the last one before `end` can reach `start`.
        let overlaps = |&(start, end, _): &(usize, usize, String)| {
            let mut earlier = accepted.range(..(end + 1, 0, String::new()));
            earlier.next_back().is_some_and(|old| start <= old.1)
        };
        if fix.iter().filter(|part| !accepted.contains(part)).any(overlaps) {
            is_complete = false;
        } else {
            accepted.extend(fix);
        }
    }
    let mut edits = Edits::default();
    accepted.into_iter().for_each(|(start, end, new)| edits.replace(start..end, new));
    text.apply(edits);
    Ok(is_complete)
}

/// The lints do not see the code for other systems, but edition 2024 needs `unsafe` there too.
pub fn mark_unsafe_items(text: &mut Text) -> Result<()> {
    let (tokens, mut edits) = (tokens::parse(text)?, Edits::default());
    for place in tokens::places(&tokens).iter().filter(|it| it.argument_of.is_none()) {
        if place.starts_extern_block() && !place.follows("unsafe") {
            edits.insert(place.range.start, "unsafe ");
        }
        if let Some(attribute) = tokens::attribute(place.rest) {
            mark_unsafe_attribute(attribute.content, &mut edits);
        }
    }
    text.apply(edits);
    Ok(())
}

/// Turns `no_mangle` into `unsafe(no_mangle)`, also inside `cfg_attr`.
fn mark_unsafe_attribute(content: &[Token], edits: &mut Edits) {
    match content {
        [name, ..] if name.is_among("export_name link_section no_mangle") => {
            let range = extent(content);
            edits.insert(range.start, "unsafe(");
            edits.insert(range.end, ")");
        }
        [name, arguments] if name.is("cfg_attr") => {
            let after_condition = arguments.inner.split(|token| token.is(",")).skip(1);
            after_condition.for_each(|inner| mark_unsafe_attribute(inner, edits));
        }
        _ => {}
    }
}

fn suggested(lint: &Diagnostic) -> Option<Fix> {
    lint.children.iter().filter(|hint| !hint.spans.is_empty()).find_map(|hint| {
        let parts = hint.spans.iter().map(|span| {
            // In a macro, rustc is unsure of a pattern's fix only because it may not compile.
            let is_sure = span.suggestion_applicability == Some(Applicability::MachineApplicable)
                || code(lint) == PATTERN;
            let new = span.suggested_replacement.clone()?;
            let part = (span.byte_start as usize, span.byte_end as usize, new);
            (is_sure && span.file_name == SOURCE_FILE).then_some(part)
        });
        parts.collect()
    })
}

/// An `if let` as a `match`, which the compiler suggests everywhere but in a macro.
fn as_match(lint: &Diagnostic, all: &[Place], text: &str) -> Option<Fix> {
    let within = primary_ranges(lint).next().filter(|_| code(lint) == IF_LET)?.start;
    let starts = all.iter().filter(|place| place.starts("if let"));
    let Place { before, rest, .. } = starts.take_while(|it| it.range.start <= within).last()?;
    let equals = (2..rest.len()).find(|&at| rest[at].is("=") && !rest[at - 1].is("."))?;
    let body = (equals..rest.len()).find(|&at| rest[at].is_block())?;
    let otherwise = rest.get(body + 1).filter(|next| next.is("else"))?;
    let is_last = |at: usize| rest[at].is_block() && !starts_with(&rest[at + 1..], "else");
    let end = rest[(body + 1..rest.len()).find(|&at| is_last(at))?].range.end;
    let (open, close) = if ends_with(before, "else") { ("{ ", " }") } else { ("", "") };
    let (pattern, body) = (&text[extent(&rest[2..equals])], rest[body].range.start);
    Some(Fix::from([
        (rest[0].range.start, rest[equals].range.end, format!("{open}match")),
        (body, body, format!("{{ {pattern} => ")),
        (otherwise.range.start, otherwise.range.end, "_ =>".to_owned()),
        (end, end, format!(" }}{close}")),
    ]))
}
