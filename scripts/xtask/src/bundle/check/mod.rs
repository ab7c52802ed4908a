//! Compiles the bundle with the judge's command.

mod finished;
mod lints;
pub mod system;

use super::layout::header;
use super::program::{failure::failure, Program, Purpose};
use crate::rustc::{primary_ranges, Compilation, SOURCE_FILE};
use crate::source::{report::render, Edits, Text};
use anyhow::{ensure, Result};
pub use finished::Bundle;
use std::{collections::BTreeSet, ops::Range};

/// The lints that Cargo would hide are allowed in the result.
pub fn build(plain: &Text, program: &Program, notes: Vec<String>) -> Result<Bundle> {
    let program = &program.as_at_the_judge();
    let (mut text, mut allowed) = (plain.clone(), BTreeSet::new());
    // An error stops the compiler before its later lints, so a second run can find more.
    loop {
        let (rustc, known) = (program.rustc.clone(), allowed.len());
        let compilation = compile(&text, program)?;
        allowed.extend(lints::hidden(&compilation, &text, program)?);
        let may_succeed = compilation.succeeded || allowed.len() > known;
        ensure!(may_succeed, failure(&compilation, &text, program));
        let is_own = |at: Range<usize>| program.crates[text.crate_at(at.start)].is_own();
        let warnings = compilation.diagnostics.iter().filter(|it| primary_ranges(it).any(is_own));
        let is_shown = |name: &str| program.purpose == Purpose::Run || !allowed.contains(name);
        let warnings = warnings.filter(|warning| is_shown(lints::name(warning)));
        let warnings = warnings.map(|warning| render(warning, &text)).collect();

        // This goes on the blank line after the header. No line moves, so a program that is
        // already built is still the program of this text.
        let (mut edits, list) = (Edits::default(), Vec::from_iter(allowed.clone()).join(", "));
        if let Some(end_of_header) = plain.find("\n\n").filter(|_| !list.is_empty()) {
            edits.insert(end_of_header + 1, format!("#![allow(unknown_lints, {list})]"));
        }
        text = plain.edited(edits);
        if compilation.succeeded {
            header::seal(&mut text);
            let supplied = program.supplied.clone();
            return Ok(Bundle { text, compilation, notes, warnings, rustc, supplied });
        }
    }
}

/// Optimising takes most of the time and finds no errors, so it is left out if nothing will run.
/// Only a success counts, because the optimiser can remove a call that does not link.
fn compile(text: &Text, Program { rustc, purpose, .. }: &Program) -> Result<Compilation> {
    if *purpose != Purpose::Run {
        let compilation = rustc.unoptimised().build(text.as_bytes(), SOURCE_FILE)?;
        if compilation.succeeded {
            return Ok(compilation);
        }
    }
    rustc.build(text.as_bytes(), SOURCE_FILE)
}
