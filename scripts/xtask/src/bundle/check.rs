//! Checks that the judge will compile the bundle, read it as Cargo does, and accept its size.

use super::failure::{failure, stand_in_hint};
use super::{krate::Crate, lints};
use crate::rustc::{code, english, forcing, primary_ranges, Compilation, Rustc};
use crate::settings::Judge;
use crate::source::{Edits, Text};
use anyhow::{anyhow, bail, Result};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_platform::Cfg;
use std::collections::BTreeSet;

/// Compiles with the judge's command.
pub fn build(text: &mut Text, crates: &[Crate], rustc: &Rustc) -> Result<Compilation> {
    let mut compilation = rustc.build(&**text, &[])?;
    // An error stops the compiler before its later lints, so a second run can find more.
    for _ in 0..3 {
        if !allow_hidden_lints(text, &compilation, crates, rustc)? {
            break;
        }
        compilation = rustc.build(&**text, &[])?;
    }
    match compilation.succeeded {
        true => Ok(compilation),
        false => Err(failure(&compilation, text, crates, rustc)),
    }
}

/// The flags under which [`refuse_open_cfgs`] learns what it needs.
pub fn cfg_flags() -> Vec<String> {
    [forcing(["unexpected_cfgs"]), vec!["--check-cfg=cfg(feature,values())".to_owned()]].concat()
}

/// Fails where the compiler has evaluated a condition that only Cargo would have set.
pub fn refuse_open_cfgs(compilation: &Compilation, text: &Text, crates: &[Crate]) -> Result<()> {
    for lint in compilation.named("unexpected_cfgs") {
        let is_meant = |cfg: &&Cfg| match cfg {
            Cfg::Name(key) => english::is_about_cfg(lint, key.as_str()),
            Cfg::KeyPair(key, value) => {
                english::is_about_cfg(lint, key.as_str()) || english::is_about_cfg(lint, value)
            }
        };
        for origin in primary_ranges(lint).map(|range| text.origin(range.start)) {
            let krate = &crates[origin.file.krate];
            if let Some(cfg) = krate.cfgs.iter().find(is_meant) {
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

/// Allows, in the whole bundle, the lints that appear here but do not stop Cargo. Those are the
/// lints in other people's crates and their macros, the lints of later editions, and the errors
/// that a `[lints]` table turns into warnings. Returns whether there were any.
fn allow_hidden_lints(
    text: &mut Text,
    compilation: &Compilation,
    crates: &[Crate],
    rustc: &Rustc,
) -> Result<bool> {
    let softened =
        crates.iter().map(|it| lints::at_level("warn", it)).collect::<Result<Vec<_>>>()?;
    let is_hidden = |lint: &&Diagnostic| {
        let involved = BTreeSet::from_iter(primary_ranges(lint).map(|it| text.crate_at(it.start)));
        let hides = |&index: &usize| {
            !crates[index].is_own()
                || crates[index].target.edition < rustc.edition
                || lint.level == DiagnosticLevel::Error
                    && softened[index].iter().any(|name| name == code(lint))
        };
        involved.len() > 1 || involved.iter().any(hides)
    };
    let names = compilation.diagnostics.iter().filter(is_hidden).map(lint_name);
    let lints = BTreeSet::from_iter(names.filter(|name| name.starts_with(char::is_lowercase)));
    let list = Vec::from_iter(lints).join(", ");
    if !list.is_empty() {
        let mut edits = Edits::default();
        let end_of_header = text.find("\n\n").map_or(0, |blank| blank + 2);
        edits.insert(end_of_header, format!("#![allow(unknown_lints, {list})]\n"));
        text.apply(edits);
    }
    Ok(!list.is_empty())
}

fn lint_name(diagnostic: &Diagnostic) -> &str {
    match (code(diagnostic), diagnostic.level) {
        // This one goes by the code of the error that it softens.
        ("E0133", DiagnosticLevel::Warning) => "unsafe_op_in_unsafe_fn",
        (code, _) => code,
    }
}

/// The error for a bundle that is over the limit, with the share of each crate.
pub fn too_large(text: &Text, crates: &[Crate], rustc: &Rustc) -> anyhow::Error {
    let Judge { name, source_limit, .. } = &rustc.judge;
    let mut sizes: Vec<(usize, &Crate)> = crates.iter().map(|krate| (0, krate)).collect();
    text.shares().for_each(|(range, krate)| sizes[krate].0 += range.len());
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let row = |(size, krate): &(usize, &Crate)| {
        format!("\n{size:>9}  {krate}{}", if krate.target.is_bin() { " (binary)" } else { "" })
    };
    let rows: String = sizes.iter().filter(|(size, _)| *size > 0).map(row).collect();
    let hint = stand_in_hint(rustc);
    anyhow!("the bundle takes {} bytes, and {name} allows {source_limit}:{rows}{hint}", text.len())
}
