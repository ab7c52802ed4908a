//! Explains why a program does not compile, at the files that the user wrote.

use super::krate::Crate;
use crate::rustc::{english, primary_ranges, Compilation, DoesNotCompile, Rustc};
use crate::source::{report::render, Text};
use cargo_metadata::diagnostic::Diagnostic;

const SHOWN_ERRORS: usize = 5;

pub fn failure(
    compilation: &Compilation,
    text: &Text,
    crates: &[Crate],
    rustc: &Rustc,
) -> anyhow::Error {
    let errors = Vec::from_iter(compilation.errors().filter(|it| !english::is_summary(it)));
    if let Some(refusal) = errors.iter().find_map(|it| procedural_macro(it, text, crates, rustc)) {
        return anyhow::Error::msg(refusal);
    }
    let first = errors.iter().flat_map(|error| primary_ranges(error)).next();
    let krate = &crates[first.map_or(0, |range| text.crate_at(range.start))];
    let mut message = format!("cannot bundle `{krate}`: it does not compile");
    if krate.target.edition != rustc.edition {
        message += &format!(" ({})", edition_gap(krate, rustc));
    }
    for error in errors.iter().take(SHOWN_ERRORS) {
        message += &format!("\n\n{}", render(error, text).trim_end());
    }
    if errors.len() > SHOWN_ERRORS {
        message += &format!("\n\nand {} more errors", errors.len() - SHOWN_ERRORS);
    }
    DoesNotCompile(message + &stand_in_hint(rustc)).into()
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

/// The refusal, if `error` comes from using the stand-in for a procedural macro.
fn procedural_macro(
    error: &Diagnostic,
    text: &Text,
    crates: &[Crate],
    rustc: &Rustc,
) -> Option<String> {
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
    Some(format!(
        "cannot bundle `{}`: {}: `{name}` is a procedural macro, which has to run inside the \
         compiler. It comes from {}. Write the code without this macro, or use a version of the \
         crate that {} supplies, if there is one.",
        crates[text.crate_at(range.start)],
        text.origin(range.start),
        owner.chain,
        rustc.judge.name
    ))
}
