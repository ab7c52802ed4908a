//! Adds the header and the notices, and takes out space until the bundle fits the judge's limit.

pub mod header;
mod licence;
mod spacing;

use super::{check, failure::stand_in_hint, finished::Bundle, krate::Crate, program::Program};
use crate::settings::Judge;
use crate::source::{Edits, Text};
use anyhow::{Error, Result};
use licence::Notices;
use spacing::Spacing::{self, AsWritten, Compact, Indented, Lines};

/// What is given up, in this order. The columns are: a download, another library of the user's,
/// the library of the problem's own package, and the binary.
const STEPS: [[Spacing; 4]; 5] = [
    [Indented, AsWritten, AsWritten, AsWritten],
    [Lines, Lines, AsWritten, AsWritten],
    [Compact, Compact, AsWritten, AsWritten],
    [Compact, Compact, Lines, Lines],
    [Compact, Compact, Compact, Lines],
];

/// Builds the bundle at the first step that fits.
pub fn fit(text: &Text, program: &Program) -> Result<Bundle> {
    let judge @ Judge { name, source_limit, forbids_obfuscation, .. } = &program.rustc.judge;
    let column = |it: &Crate| {
        [it.is_own(), it.is_home, it.target.is_bin()].map(usize::from).iter().sum::<usize>()
    };
    let (mut laid_out, mut first_size) = (Text::default(), None);
    for step in STEPS {
        let spacings = Vec::from_iter(program.crates.iter().map(|krate| step[column(krate)]));
        laid_out = with_notices(text.edited(spacing::respace(text, &spacings)?), program)?;
        let whose = if step[3] == AsWritten { "the libraries'" } else { "your" };
        let loss = format!("note: {whose} comments and indentation are left out, since with them");
        let mut notes = Vec::from_iter(first_size.map(|it| loss + " " + &excess(it, judge)));
        if laid_out.shares().any(|(_, krate)| spacings[krate] == Compact) {
            let rule = format!("; {name} forbids obfuscated code, and this may count as that");
            let rule = if *forbids_obfuscation { &rule } else { "" };
            let loss = "note: your libraries are compacted too, which is hard to read";
            notes.push(format!("{loss}{rule}"));
        }
        if laid_out.len() <= *source_limit {
            // Building can add an attribute, so the size is checked again.
            match check::build(&laid_out, program, notes)? {
                bundle if bundle.text.len() <= *source_limit => return Ok(bundle),
                bundle => laid_out = bundle.text,
            }
        }
        first_size.get_or_insert(laid_out.len());
    }
    Err(too_large(&laid_out, program))
}

fn with_notices(text: Text, program @ Program { crates, .. }: &Program) -> Result<Text> {
    let (mut edits, mut notices) = (Edits::default(), Notices::default());
    let mut lacks_notice: Vec<bool> = crates.iter().map(|krate| !krate.is_home).collect();
    for (range, index) in text.shares() {
        if !text[range.clone()].trim().is_empty() && std::mem::take(&mut lacks_notice[index]) {
            edits.insert(range.start, notices.of(&crates[index])?);
        }
    }
    Ok(text.edited(edits).wrapped(&header::of(program), ""))
}

/// The error for a bundle that is over the limit, with the share of each crate.
fn too_large(text: &Text, Program { crates, rustc, .. }: &Program) -> Error {
    let mut sizes: Vec<(usize, &Crate)> = crates.iter().map(|krate| (0, krate)).collect();
    text.shares().for_each(|(range, krate)| sizes[krate].0 += range.len());
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let row = |(size, krate): &(usize, &Crate)| {
        format!("\n{size:>9}  {krate}{}", if krate.target.is_bin() { " (binary)" } else { "" })
    };
    let rows = sizes.iter().filter(|(size, _)| *size > 0).map(row).chain(stand_in_hint(rustc));
    sizes[0].1.refusal(excess(text.len(), &rustc.judge) + ":" + &rows.collect::<String>())
}

fn excess(size: usize, Judge { name, source_limit, .. }: &Judge) -> String {
    format!("the bundle takes {size} bytes, and {name} allows {source_limit}")
}
