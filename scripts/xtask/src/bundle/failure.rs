//! Explains why a program does not compile, at the files that the user wrote.

use super::{embed::NOT_EMBEDDED, krate::Crate};
use crate::rustc::{primary_ranges, Compilation, DoesNotCompile, Rustc};
use crate::source::{report::render, Text};
use anyhow::Error;
use cargo_metadata::diagnostic::Diagnostic;

const SHOWN_ERRORS: usize = 5;

pub fn failure(compilation: &Compilation, text: &Text, crates: &[Crate], rustc: &Rustc) -> Error {
    let errors = Vec::from_iter(compilation.errors());
    let known = |error: &Diagnostic| {
        not_embedded(error, text, crates).or_else(|| procedural_macro(error, text, crates, rustc))
    };
    if let Some(refusal) = errors.iter().copied().find_map(known) {
        return refusal;
    }
    let first = errors.iter().flat_map(|error| primary_ranges(error)).next();
    let krate = &crates[first.map_or(0, |range| text.crate_at(range.start))];
    let mut message = "it does not compile".to_owned();
    if krate.target.edition != rustc.edition {
        message += &format!(" ({})", edition_gap(krate, rustc));
    }
    message += &(listed(compilation, text) + &stand_in_hint(rustc));
    // A download compiles under Cargo, so an error in it is the tool's failure and not the user's.
    match krate.is_own() {
        true => Error::new(DoesNotCompile(message)).context(krate.culprit()),
        false => krate.refusal(message),
    }
}

/// The first errors, each after a blank line.
pub fn listed(compilation: &Compilation, text: &Text) -> String {
    let shown = compilation.errors().take(SHOWN_ERRORS);
    let list: String = shown.map(|it| format!("\n\n{}", render(it, text).trim_end())).collect();
    match compilation.errors().skip(SHOWN_ERRORS).count() {
        0 => list,
        more => format!("{list}\n\nand {more} more errors"),
    }
}

pub fn edition_gap(krate: &Crate, rustc: &Rustc) -> String {
    format!(
        "it is written in edition {}, and the bundle for {} is in edition {}",
        krate.target.edition, rustc.judge.name, rustc.edition
    )
}

/// A last paragraph for an error, if this machine's system stood in for the judge's.
pub fn stand_in_hint(rustc: &Rustc) -> String {
    let (judges, ours) = (&rustc.judge.target, &rustc.target);
    match rustc.stands_in() {
        true => format!(
            "\n\nThis was compiled for {ours}. For the judge's own system, run `rustup target add {judges}`."
        ),
        false => String::new(),
    }
}

/// The refusal, if `error` is a `compile_error!` that stands for a file or a variable.
fn not_embedded(error: &Diagnostic, text: &Text, crates: &[Crate]) -> Option<Error> {
    let origin = text.origin(primary_ranges(error).next()?.start);
    let reason = error.message.strip_prefix(NOT_EMBEDDED)?;
    Some(crates[origin.file.krate].refusal(format!("{origin}: {reason}")))
}

/// The refusal, if `error` comes from using the stand-in for a procedural macro.
fn procedural_macro(
    error: &Diagnostic,
    text: &Text,
    crates: &[Crate],
    rustc: &Rustc,
) -> Option<Error> {
    let (range, name, owner) = primary_ranges(error).find_map(|range| {
        let path = text.get(range.clone())?.split('!').next()?;
        let written = path.rsplit("::").next()?.trim();
        // An import may have given it another name.
        let is_it =
            |name: &&String| *name == written || text.contains(&format!("{name} as {written}"));
        crates
            .iter()
            .find_map(|it| Some((range.clone(), it.procedural_macros.iter().find(is_it)?, it)))
    })?;
    let user = Crate { chain: owner.chain.clone(), ..crates[text.crate_at(range.start)].clone() };
    Some(user.refusal(format!(
        "{}: `{name}` is a procedural macro, which has to run inside the compiler. It comes from \
         {}. Write the code without this macro, or use a crate that {} supplies, if there is one.",
        text.origin(range.start),
        owner.chain,
        rustc.judge.name
    )))
}
