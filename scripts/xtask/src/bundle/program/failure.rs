//! Explains why a program does not compile, at the files that the user wrote.

use super::{Crate, Program};
use crate::rustc::{primary_ranges, Compilation, DoesNotCompile, Rustc};
use crate::source::{report::render, Text};
use anyhow::Error;
use cargo_metadata::diagnostic::Diagnostic;
use itertools::Itertools;
use std::iter::successors;

/// Starts the message of each `compile_error!` that stands for a file or a variable.
pub const NOT_EMBEDDED: &str = "not embedded: ";
const SHOWN_ERRORS: usize = 5;

/// The program expands a macro that reads a file or a variable which the bundle cannot hold.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NotEmbedded(String);

pub fn failure(compilation: &Compilation, text: &Text, program: &Program) -> Error {
    failure_of(&Vec::from_iter(compilation.errors()), text, program)
}

pub fn failure_of(errors: &[&Diagnostic], text: &Text, program: &Program) -> Error {
    let Program { crates, rustc, .. } = program;
    // These causes explain the compiler's other errors.
    let cause =
        |it| not_embedded(it, text, program).or_else(|| procedural_macro(it, text, program));
    if let Some(refusal) = errors.iter().copied().find_map(cause) {
        return refusal;
    }
    let first = errors.iter().copied().flat_map(primary_ranges).next();
    let krate = &crates[first.map_or(0, |range| text.crate_at(range.start))];
    let mut message = "it does not compile".to_owned();
    if rustc.judge.rust_minor() == Some(rustc.toolchain.minor) {
        message += &format!(" on {}'s Rust 1.{}", rustc.judge.name, rustc.toolchain.minor);
    }
    if krate.target.edition != rustc.edition {
        message += &format!(" ({})", edition_gap(krate, rustc));
    }
    message.extend([listed(errors, text)].into_iter().chain(stand_in_hint(rustc)));
    // A download compiles under Cargo, so an error in it is the tool's failure and not the user's.
    match krate.is_own() {
        true => Error::new(DoesNotCompile(message)).context(krate.culprit()),
        false => krate.refusal(message),
    }
}

/// The first errors, each after a blank line.
pub fn listed(errors: &[&Diagnostic], text: &Text) -> String {
    let shown = errors.iter().take(SHOWN_ERRORS);
    let list: String = shown.map(|it| format!("\n\n{}", render(it, text).trim_end())).collect();
    match errors.len().saturating_sub(SHOWN_ERRORS) {
        0 => list,
        more => format!("{list}\n\nand {more} more errors"),
    }
}

pub fn edition_gap(krate: &Crate, Rustc { judge, edition, .. }: &Rustc) -> String {
    let (own, judge) = (krate.target.edition, &judge.name);
    format!("it is written in edition {own}, and the bundle for {judge} is in edition {edition}")
}

/// A last paragraph for an error, if this machine's system stood in for the judge's.
pub fn stand_in_hint(rustc: &Rustc) -> Option<String> {
    let (ours, theirs) = (&rustc.target, &rustc.judge.target);
    let advice = format!("For the judge's own system, run `rustup target add {theirs}`.");
    rustc.stands_in().then(|| format!("\n\nThis was compiled for {ours}. {advice}"))
}

/// The refusal, if `error` is a `compile_error!` that stands for a file or a variable.
fn not_embedded(error: &Diagnostic, text: &Text, program: &Program) -> Option<Error> {
    let origin = text.origin(primary_ranges(error).next()?.start);
    let reason = error.message.strip_prefix(NOT_EMBEDDED)?;
    let error = Error::new(NotEmbedded(format!("{origin}: {reason}")));
    Some(error.context(program.crates[origin.file.krate].culprit()))
}

/// The refusal, if `error` comes from using the stand-in for a procedural macro.
fn procedural_macro(error: &Diagnostic, text: &Text, program: &Program) -> Option<Error> {
    let Program { crates, rustc, .. } = program;
    let (start, name, owner) = primary_ranges(error).find_map(|range| {
        let path = text.get(range.clone())?.split('!').next()?;
        let written = path.rsplit("::").next()?.trim();
        // An import may have given it another name.
        let is_it = |it: &&String| *it == written || text.contains(&format!("{it} as {written}"));
        let mut owners = crates.iter();
        owners.find_map(|it| Some((range.start, it.procedural_macros.iter().find(is_it)?, it)))
    })?;
    let way = successors(Some(owner), |krate| crates.iter().find(|it| Some(it.id) == krate.user));
    let way = way.map(|it| &it.package.name).dedup().collect_vec().iter().rev().join(" -> ");
    let user = Crate { id: owner.id, ..crates[text.crate_at(start)].clone() };
    Some(user.refusal(format!(
        "{}: `{name}` is a procedural macro, which has to run inside the compiler. It comes from \
         {way}. Write the code without this macro, or use a crate that {} supplies, if there is one.",
        text.origin(start),
        rustc.judge.name
    )))
}
