//! The first lines of a bundle. Every release has written them in this form.

use crate::{bundle::program::Program, rustc::SOURCE_FILE};
use cargo_metadata::Edition;

pub fn of(Program { problem, rustc, .. }: &Program) -> String {
    let title = problem.settings.problem.iter().flat_map(|title| title.lines());
    let title: String = title.map(|line| format!("// Problem: {line}\n")).collect();
    let (edition, flags) = (rustc.edition, rustc.judge.flags.join(" "));
    let command = format!("rustc --edition {edition} {flags} -o Main {SOURCE_FILE}");
    format!("{title}// Crate:   {}\n// Compile: {command}\n\n", problem.name)
}

/// The edition that `file` names, if it is a bundle. PowerShell may have saved it as UTF-16.
pub fn edition_in(file: &[u8]) -> Option<Edition> {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    let mut lines = text.lines().skip_while(|line| line.starts_with("// Problem:"));
    lines.next()?.strip_prefix("// Crate: ")?;
    let year = lines.next()?.strip_prefix("// Compile: rustc --edition ")?.get(..4)?;
    serde_json::from_value(year.into()).ok()
}
