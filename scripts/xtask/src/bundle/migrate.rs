//! Stage 5: brings crates of the edition before the judge's up to it, as `cargo fix` would.
//!
//! Some differences, like `array.into_iter()` and what closures capture, would still compile.

use super::{program::Program, resolve::Crate};
use crate::rustc::{Rustc, SOURCE_FILE};
use anyhow::Result;
use cargo_metadata::diagnostic::{Applicability, DiagnosticLevel};
use cargo_metadata::Edition;
use std::collections::BTreeSet;

pub fn migrate(program: &mut Program, crates: &[Crate], rustc: &Rustc) -> Result<()> {
    let (previous, lints) = match rustc.judge.edition {
        Edition::E2021 => (Edition::E2018, "rust-2021-compatibility"),
        Edition::E2024 => (Edition::E2021, "rust-2024-compatibility"),
        _ => return Ok(()),
    };
    let is_old = |index: usize| crates[index].target.edition == previous;
    let mut needed: Vec<usize> = (0..crates.len()).filter(|&index| is_old(index)).collect();
    if needed.is_empty() {
        return Ok(());
    }
    // Newer crates may not compile under the old edition, so only those that it takes come along.
    let mut part = Program { sections: vec![String::new(); crates.len()] };
    part.sections[0] = "extern crate alloc; fn main() {}".to_owned();
    while let Some(index) = needed.pop() {
        part.sections[index].clone_from(&program.sections[index]);
        needed
            .extend(crates[index].externs.values().filter(|&&used| part.sections[used].is_empty()));
    }

    let compilation = rustc.probe(&part.text(), previous, &[lints], &[])?;
    let warnings =
        compilation.diagnostics.iter().filter(|found| found.level == DiagnosticLevel::Warning);
    let hints = warnings.flat_map(|diagnostic| &diagnostic.children);
    let fixes: BTreeSet<(usize, usize, &String)> = hints
        .flat_map(|hint| &hint.spans)
        .filter(|span| span.file_name == SOURCE_FILE)
        .filter(|span| span.suggestion_applicability == Some(Applicability::MachineApplicable))
        .filter_map(|span| {
            Some((
                span.byte_start as usize,
                span.byte_end as usize,
                span.suggested_replacement.as_ref()?,
            ))
        })
        .collect();
    // From the back, so that the offsets still to come stay valid.
    let mut untouched = usize::MAX;
    for &(start, end, replacement) in fixes.iter().rev() {
        let section = part.section_at(start);
        if is_old(section) && end <= untouched {
            let base = part.range(section).start;
            program.sections[section]
                .replace_range(start - base..end - base, &format!(" {replacement} "));
            untouched = start;
        }
    }
    Ok(())
}
