//! Compiles the bundle with the judge's command.

use super::{failure::failure, krate::Crate, lints};
use crate::rustc::{Compilation, Rustc};
use crate::source::{report::render, Edits, Text};
use anyhow::Result;
use std::collections::BTreeSet;

/// Returns the compilation and its warnings. The lints that Cargo would hide are allowed in `text`.
pub fn build(
    text: &mut Text,
    crates: &[Crate],
    rustc: &Rustc,
) -> Result<(Compilation, Vec<String>)> {
    let (plain, mut allowed) = (text.clone(), BTreeSet::new());
    // An error stops the compiler before its later lints, so a second run can find more.
    loop {
        let (compilation, known) = (rustc.build(&**text)?, allowed.len());
        allowed.extend(lints::hidden_by_cargo(&compilation, text, crates, rustc)?);
        if !compilation.succeeded && allowed.len() == known {
            return Err(failure(&compilation, text, crates, rustc));
        }
        let warnings = compilation.diagnostics.iter().filter(|it| !it.spans.is_empty());
        let warnings = warnings.filter(|warning| !allowed.contains(lints::name(warning)));
        let warnings = warnings.map(|warning| render(warning, text)).collect();
        *text = allowing(&allowed, &plain);
        if compilation.succeeded {
            return Ok((compilation, warnings));
        }
    }
}

/// The attribute goes on the blank line after the header. No line moves, so a program that is
/// already built is still the program of this text.
fn allowing(lints: &BTreeSet<String>, text: &Text) -> Text {
    let (mut text, mut edits) = (text.clone(), Edits::default());
    if let Some(end_of_header) = text.find("\n\n").filter(|_| !lints.is_empty()) {
        let list = Vec::from_iter(lints.iter().cloned()).join(", ");
        edits.insert(end_of_header + 1, format!("#![allow(unknown_lints, {list})]"));
    }
    text.apply(edits);
    text
}
