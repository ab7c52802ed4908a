//! One message of the compiler: its code, and the places that it points at.

use anyhow::{Context, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};
use serde::Deserialize;
use std::ops::Range;

pub const SOURCE_FILE: &str = "Main.rs";

pub fn parse(line: &[u8]) -> Result<Diagnostic> {
    let mut json = serde_json::Deserializer::from_slice(line);
    // Each macro call on the way to a message adds two levels.
    json.disable_recursion_limit();
    let mut diagnostic =
        Diagnostic::deserialize(&mut json).context("cannot understand a message from rustc")?;
    diagnostic.spans.iter_mut().for_each(forget_source_lines);
    Ok(diagnostic)
}

/// Every span quotes its lines in full. The tool has them already, and they can be very long.
fn forget_source_lines(span: &mut DiagnosticSpan) {
    span.text = Vec::new();
    if let Some(expansion) = &mut span.expansion {
        expansion.def_site_span = None;
        forget_source_lines(&mut expansion.span);
    }
}

/// The name of the lint or error.
pub fn code(diagnostic: &Diagnostic) -> &str {
    diagnostic.code.as_ref().map_or("", |code| &code.code)
}

/// Where in the source `span` was written, then each macro call that led there, from the inside out.
pub fn trail(span: &DiagnosticSpan) -> impl Iterator<Item = Range<usize>> + '_ {
    std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
        .filter(|span| span.file_name == SOURCE_FILE)
        .map(|span| span.byte_start as usize..span.byte_end as usize)
}

/// The trails of a diagnostic's primary spans.
pub fn primary_ranges(diagnostic: &Diagnostic) -> impl Iterator<Item = Range<usize>> + '_ {
    diagnostic.spans.iter().filter(|span| span.is_primary).flat_map(trail)
}
