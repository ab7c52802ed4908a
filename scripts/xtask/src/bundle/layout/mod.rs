//! Adds the header and the notices, and takes out space until the bundle fits the judge's limit.

mod licence;
mod spacing;

use super::{failure::stand_in_hint, krate::Crate};
use crate::source::{Edits, Text};
use crate::{rustc::Rustc, settings::Judge, workspace::Problem};
use anyhow::{Error, Result};
use licence::Notices;
use spacing::Spacing;

/// What is given up, in this order. Each step includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Squeeze {
    /// Only the comments of downloaded crates.
    Least,
    /// The comments and the indentation of the crates outside the problem's package.
    LibraryComments,
    /// Their line breaks.
    LibraryLines,
    /// The comments and the indentation of the problem's package.
    HomeComments,
    /// The line breaks of its library.
    HomeLibraryLines,
}

use Squeeze::*;
pub const STEPS: [Squeeze; 5] =
    [Least, LibraryComments, LibraryLines, HomeComments, HomeLibraryLines];

impl Squeeze {
    fn spacing(self, krate: &Crate) -> Spacing {
        match (krate.is_home, self) {
            (true, HomeLibraryLines) if !krate.target.is_bin() => Spacing::Compact,
            (true, HomeComments | HomeLibraryLines) | (false, LibraryComments) => Spacing::Lines,
            (false, Least) if !krate.is_own() => Spacing::Indented,
            (true, _) | (false, Least) => Spacing::AsWritten,
            (false, _) => Spacing::Compact,
        }
    }

    /// What the user has to know. `size` is that of the bundle at the first step.
    pub fn notes(self, size: usize, text: &Text, crates: &[Crate], judge: &Judge) -> Vec<String> {
        let Judge { name, source_limit, .. } = judge;
        let whose = if self >= HomeComments { "your" } else { "the libraries'" };
        let comments = format!(
            "note: {whose} comments and indentation are left out, since with them the bundle \
             takes {size} bytes, and {name} allows {source_limit}"
        );
        let mut compacted =
            "note: your libraries are compacted too, which is hard to read".to_owned();
        if judge.forbids_obfuscation {
            compacted += &format!("; {name} forbids obfuscated code, and this may count as that");
        }
        let is_compact = |(_, index): (_, usize)| self.spacing(&crates[index]) == Spacing::Compact;
        let notes = [(self > Least, comments), (text.shares().any(is_compact), compacted)];
        notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
    }
}

pub fn lay_out(
    text: &Text,
    squeeze: Squeeze,
    crates: &[Crate],
    problem: &Problem,
    rustc: &Rustc,
) -> Result<Text> {
    let (mut text, spacings) = (text.clone(), crates.iter().map(|krate| squeeze.spacing(krate)));
    text.apply(spacing::respace(&text, &Vec::from_iter(spacings))?);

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

/// The error for a bundle that is over the limit, with the share of each crate.
pub fn too_large(text: &Text, crates: &[Crate], rustc: &Rustc) -> Error {
    let Judge { name, source_limit, .. } = &rustc.judge;
    let mut sizes: Vec<(usize, &Crate)> = crates.iter().map(|krate| (0, krate)).collect();
    text.shares().for_each(|(range, krate)| sizes[krate].0 += range.len());
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let row = |(size, krate): &(usize, &Crate)| {
        format!("\n{size:>9}  {krate}{}", if krate.target.is_bin() { " (binary)" } else { "" })
    };
    let rows: String = sizes.iter().filter(|(size, _)| *size > 0).map(row).collect();
    let hint = stand_in_hint(rustc);
    sizes[0].1.refusal(format!(
        "the bundle takes {} bytes, and {name} allows {source_limit}:{rows}{hint}",
        text.len()
    ))
}

fn header(problem: &Problem, rustc: &Rustc) -> String {
    let title = problem.settings.problem.iter().flat_map(|title| title.lines());
    let title: String = title.map(|line| format!("// Problem: {line}\n")).collect();
    format!("{title}// Crate:   {}\n// Compile: {}\n\n", problem.name, rustc.command_line())
}
