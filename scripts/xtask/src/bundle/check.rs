//! Hands over nothing that the judge would refuse, or would read differently than Cargo does.

use super::{krate::Crate, link::involves_deps};
use crate::rustc::{code, forcing, places, Compilation, DoesNotCompile, Rustc};
use crate::settings::Judge;
use crate::source::{report::render, Edits, Text};
use anyhow::{bail, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_platform::Cfg;
use std::collections::BTreeSet;

const SHOWN_ERRORS: usize = 5;
const GUARDS: [&str; 2] = ["ambiguous_glob_imports", "unexpected_cfgs"];

/// Compiles with the judge's command, and with `lints` forced.
pub fn build(
    text: &mut Text,
    lints: &[String],
    crates: &[Crate],
    rustc: &Rustc,
) -> Result<Compilation> {
    let flags = [lints, &guard_flags()].concat();
    let mut compilation = rustc.build(&**text, &flags)?;
    guard(&mut compilation, text, crates)?;
    if allow_foreign_lints(text, &compilation, &flags, crates, rustc) {
        compilation = rustc.build(&**text, &flags)?;
        guard(&mut compilation, text, crates)?;
    }
    match compilation.succeeded {
        true => Ok(compilation),
        false => Err(failure(&compilation, text, crates, rustc)),
    }
}

/// The flags under which [`guard`] learns what it needs.
pub fn guard_flags() -> Vec<String> {
    [forcing(GUARDS), vec!["--check-cfg=cfg(feature,values())".to_owned()]].concat()
}

/// Fails where the compiler would quietly choose otherwise than under Cargo.
pub fn guard(compilation: &mut Compilation, text: &Text, crates: &[Crate]) -> Result<()> {
    for lint in compilation.diagnostics.extract_if(.., |lint| GUARDS.contains(&code(lint))) {
        if involves_deps(&lint, text) {
            bail!(DoesNotCompile(render(&lint, text)));
        }
        let name = lint.message.rsplit('`').nth(1).filter(|_| code(&lint) == "unexpected_cfgs");
        let is_meant = |cfg: &Cfg| match cfg {
            Cfg::Name(key) => name == Some(key.as_str()),
            Cfg::KeyPair(key, value) => name == Some(key.as_str()) || name == Some(value),
        };
        for origin in places(&lint).map(|place| text.origin(place.start)) {
            let krate = &crates[origin.file.krate];
            if let Some(cfg) = krate.cfgs.iter().find(|cfg| is_meant(cfg)) {
                bail!(
                    "cannot bundle `{krate}`: {origin}: a macro takes a condition or the name of a \
                     feature as an argument, and only Cargo can evaluate `{cfg}`; write the \
                     `#[cfg]` out in full"
                );
            }
        }
    }
    Ok(())
}

/// Cargo hides the lints in other crates and in their macros' output, and those of later editions.
/// One file cannot tell them apart, so any that appear are allowed throughout. Returns whether any did.
fn allow_foreign_lints(
    text: &mut Text,
    compilation: &Compilation,
    forced: &[String],
    crates: &[Crate],
    rustc: &Rustc,
) -> bool {
    let is_hidden = |index: usize| {
        !crates[index].is_own() || crates[index].target.edition < rustc.judge.edition
    };
    let is_foreign = |lint: &&Diagnostic| {
        let involved: BTreeSet<usize> =
            places(lint).map(|place| text.crate_at(place.start)).collect();
        involved.len() > 1 || involved.into_iter().any(is_hidden)
    };
    let is_lint = |code: &&str| {
        code.starts_with(char::is_lowercase) && !forced.contains(&forcing([*code])[0])
    };
    let lints: BTreeSet<&str> =
        compilation.diagnostics.iter().filter(is_foreign).map(lint_name).filter(is_lint).collect();
    let list = Vec::from_iter(lints).join(", ");
    if !list.is_empty() {
        let mut edits = Edits::default();
        let end_of_header = text.find("\n\n").map_or(0, |blank| blank + 2);
        edits.insert(end_of_header, format!("#![allow(unknown_lints, {list})]\n"));
        text.apply(edits);
    }
    !list.is_empty()
}

fn lint_name(diagnostic: &Diagnostic) -> &str {
    match (code(diagnostic), diagnostic.level) {
        // This one goes by the code of the error that it softens.
        ("E0133", DiagnosticLevel::Warning) => "unsafe_op_in_unsafe_fn",
        (code, _) => code,
    }
}

/// The compiler's errors, at the files that they are about.
pub fn failure(
    compilation: &Compilation,
    text: &Text,
    crates: &[Crate],
    rustc: &Rustc,
) -> anyhow::Error {
    let errors =
        Vec::from_iter(compilation.errors().filter(|it| !it.message.starts_with("aborting")));
    let first = errors.iter().flat_map(|error| places(error)).next();
    let krate = &crates[first.map_or(0, |place| text.crate_at(place.start))];
    let mut message = format!("cannot bundle `{krate}`: it does not compile");
    if krate.target.edition != rustc.judge.edition {
        message += &format!(" ({})", edition_gap(krate, &rustc.judge));
    }
    for error in errors.iter().take(SHOWN_ERRORS) {
        message += &format!("\n\n{}", render(error, text).trim_end());
    }
    if errors.len() > SHOWN_ERRORS {
        message += &format!("\n\nand {} more errors", errors.len() - SHOWN_ERRORS);
    }
    if rustc.stands_in() {
        let (judges, ours) = (&rustc.judge.target, &rustc.target);
        message += &format!("\n\nThis was compiled for {ours}. For the judge's own system, run `rustup target add {judges}`.");
    }
    DoesNotCompile(message).into()
}

pub fn edition_gap(krate: &Crate, judge: &Judge) -> String {
    format!(
        "it is written in edition {}, and {} compiles edition {}",
        krate.target.edition, judge.name, judge.edition
    )
}

pub fn size(text: &Text, crates: &[Crate], judge: &Judge) -> Result<()> {
    if text.len() <= judge.source_limit {
        return Ok(());
    }
    let mut sizes: Vec<(usize, &Crate)> = crates.iter().map(|krate| (0, krate)).collect();
    text.shares().for_each(|(range, krate)| sizes[krate].0 += range.len());
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let row = |(size, krate): &(usize, &Crate)| {
        format!("\n{size:>9}  {krate}{}", if krate.target.is_bin() { " (binary)" } else { "" })
    };
    let rows: String = sizes.iter().filter(|(size, _)| *size > 0).map(row).collect();
    bail!(
        "the bundle takes {} bytes, and {} allows {}:{rows}",
        text.len(),
        judge.name,
        judge.source_limit
    )
}
