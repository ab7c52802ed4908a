//! Adds the header and the notices, and takes the space out of downloaded crates.

mod licence;
mod spacing;

use super::krate::Crate;
use crate::source::{Edits, Text};
use crate::{rustc::Rustc, workspace::Problem};
use anyhow::Result;
use licence::Notices;
use spacing::Spacing;

/// How much of the user's own layout is given up. Downloaded crates are always compacted.
#[derive(Clone, Copy, PartialEq)]
pub enum Squeeze {
    Nothing,
    /// The comments and the indentation.
    Comments,
    /// Those, and the libraries are compacted too.
    Libraries,
}

pub fn lay_out(
    text: &Text,
    squeeze: Squeeze,
    crates: &[Crate],
    problem: &Problem,
    rustc: &Rustc,
) -> Result<Text> {
    let spacing = |krate: &Crate| match squeeze {
        _ if !krate.is_own() => Spacing::Compact,
        Squeeze::Nothing => Spacing::AsWritten,
        Squeeze::Libraries if !krate.target.is_bin() => Spacing::Compact,
        _ => Spacing::Lines,
    };
    let mut text = text.clone();
    text.apply(spacing::respace(&text, &crates.iter().map(spacing).collect::<Vec<_>>())?);

    let (mut edits, mut notices) = (Edits::default(), Notices::default());
    let mut lacks_notice: Vec<bool> = crates.iter().map(|krate| !krate.is_own()).collect();
    for (range, index) in text.shares().filter(|(range, _)| !text[range.clone()].trim().is_empty())
    {
        if std::mem::take(&mut lacks_notice[index]) {
            let notice = format!("\n{}", notices.of(&crates[index])?);
            edits.insert(range.start, notice);
        }
    }
    text.apply(edits);
    Ok(text.wrapped(&header(problem, rustc), ""))
}

fn header(problem: &Problem, rustc: &Rustc) -> String {
    let title = problem.settings.problem.iter().flat_map(|title| title.lines());
    let title: String = title.map(|line| format!("// Problem: {line}\n")).collect();
    format!("{title}// Crate:   {}\n// Compile: {}\n\n", problem.name, rustc.command_line())
}
