//! Stage 8: hands over nothing that the judge would refuse.

use super::{program::Program, resolve::Crate};
use crate::rustc::{code, places, Compilation, Rustc};
use crate::workspace::Judge;
use anyhow::{bail, Result};
use cargo_metadata::{diagnostic::Diagnostic, Edition};
use std::{collections::BTreeSet, fmt};

/// Where edition 2024 drops temporaries at another moment, which older editions accept silently.
const DROP_ORDER_LINTS: &[&str] = &["if_let_rescope", "tail_expr_drop_order"];
const EXCERPT: usize = 120;

/// The compiler refused the program.
#[derive(Debug)]
pub struct DoesNotCompile(pub String);

impl fmt::Display for DoesNotCompile {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for DoesNotCompile {}

pub fn check(program: &mut Program, crates: &[Crate], rustc: &Rustc) -> Result<Compilation> {
    let mut compilation = rustc.build(&program.text())?;
    if allow_foreign_lints(program, crates, &compilation) {
        compilation = rustc.build(&program.text())?;
    }
    if !compilation.succeeded {
        return Err(diagnose(&compilation, program, crates, rustc));
    }
    check_size(program, crates, &rustc.judge)?;
    check_drop_order(program, crates, rustc)?;
    Ok(compilation)
}

/// Cargo hides the lints in other crates and in their macros' output. One file cannot tell those
/// apart, so any that appear are allowed throughout. Returns whether there were any.
fn allow_foreign_lints(program: &mut Program, crates: &[Crate], compilation: &Compilation) -> bool {
    let is_foreign = |lint: &&Diagnostic| {
        let in_macro = lint.spans.iter().any(|span| span.expansion.is_some());
        in_macro || places(lint).any(|place| !crates[program.section_at(place.start)].is_own())
    };
    let codes = compilation.diagnostics.iter().filter(is_foreign).map(code);
    let lints: BTreeSet<&str> = codes.filter(|code| code.starts_with(char::is_lowercase)).collect();
    if !lints.is_empty() {
        let list = lints.iter().copied().collect::<Vec<_>>().join(", ");
        program.sections[0] = program.sections[0].replacen(
            "\n\n",
            &format!("\n\n#![allow(unknown_lints, {list})]\n"),
            1,
        );
    }
    !lints.is_empty()
}

/// Blames the crate that holds the first error.
pub fn diagnose(
    compilation: &Compilation,
    program: &Program,
    crates: &[Crate],
    rustc: &Rustc,
) -> anyhow::Error {
    let first = compilation.errors().flat_map(places).next();
    let krate = &crates[first.map_or(0, |place| program.section_at(place.start))];
    let mut message = format!("cannot bundle `{krate}`: it does not compile in one file");
    if krate.target.edition != rustc.judge.edition {
        message += &format!(" ({})", edition_gap(krate, &rustc.judge));
    }
    let text = program.text();
    for error in compilation.errors().filter(|error| !error.message.starts_with("aborting")).take(3)
    {
        message += &format!("\n  {}", error.message);
        if let Some(place) = places(error).next() {
            let start = text[..place.start].rfind([';', '{', '}', '\n']).map_or(0, |end| end + 1);
            let line = text[start..].lines().next().unwrap_or_default().trim();
            message += &format!("\n    at: {}", line.chars().take(EXCERPT).collect::<String>());
        }
    }
    DoesNotCompile(message).into()
}

fn edition_gap(krate: &Crate, judge: &Judge) -> String {
    format!(
        "it is written in edition {}, and {} compiles edition {}",
        krate.target.edition, judge.name, judge.edition
    )
}

fn check_size(program: &Program, crates: &[Crate], judge: &Judge) -> Result<()> {
    let total = program.text().len();
    if total <= judge.source_limit {
        return Ok(());
    }
    let mut sizes: Vec<_> = program.sections.iter().map(String::len).zip(crates).collect();
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let row = |(size, krate): &(usize, &Crate)| {
        format!("\n{size:>9}  {krate}{}", if krate.target.is_bin() { " (binary)" } else { "" })
    };
    let rows: String = sizes.iter().filter(|(size, _)| *size > 0).map(row).collect();
    bail!("the bundle takes {total} bytes, and {} allows {}:{rows}", judge.name, judge.source_limit)
}

fn check_drop_order(program: &Program, crates: &[Crate], rustc: &Rustc) -> Result<()> {
    let is_newer = |krate: &&Crate| {
        krate.target.edition >= Edition::E2024 && rustc.judge.edition < Edition::E2024
    };
    if !crates.iter().any(|krate| is_newer(&krate)) {
        return Ok(());
    }
    for warning in
        &rustc.probe(&program.text(), rustc.judge.edition, DROP_ORDER_LINTS, &[])?.diagnostics
    {
        if let Some(krate) =
            places(warning).map(|place| &crates[program.section_at(place.start)]).find(is_newer)
        {
            bail!(
                "cannot bundle `{krate}`: {}, where it would behave differently:\n  {}",
                edition_gap(krate, &rustc.judge),
                warning.message
            );
        }
    }
    Ok(())
}
