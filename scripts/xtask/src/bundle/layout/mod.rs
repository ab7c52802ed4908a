//! Adds the header and the notices, and takes out space until the bundle fits the judge's limit.

pub mod header;
mod licence;
mod spacing;

use super::program::{failure::stand_in_hint, Crate, Program};
use crate::settings::Judge;
use crate::source::{Edits, Text};
use anyhow::{Error, Result};
use licence::Notices;
use spacing::Spacing::{self, AsWritten, Compact, Indented, Lines, Summarised};

/// How each kind of crate is laid out.
struct Step {
    download: Spacing,
    /// Another package of the user's.
    library: Spacing,
    /// The library of the problem's own package.
    home_library: Spacing,
    binary: Spacing,
}

/// What is given up, in this order.
const STEPS: [Step; 6] = [
    Step { download: Indented, library: AsWritten, home_library: AsWritten, binary: AsWritten },
    Step { download: Lines, library: Lines, home_library: AsWritten, binary: AsWritten },
    Step { download: Lines, library: Lines, home_library: Summarised, binary: AsWritten },
    Step { download: Compact, library: Compact, home_library: Summarised, binary: AsWritten },
    Step { download: Compact, library: Compact, home_library: Lines, binary: Lines },
    Step { download: Compact, library: Compact, home_library: Compact, binary: Lines },
];

pub struct Layout {
    pub text: Text,
    /// They say what was given up.
    pub notes: Vec<String>,
}

/// The layout at the first step that leaves `reserved` bytes of the judge's limit free.
pub fn fit(text: &Text, reserved: usize, program: &Program) -> Result<Layout> {
    let judge = &program.rustc.judge;
    let (mut laid_out, mut full_size) = (Text::default(), None);
    for step in STEPS {
        let spacings = Vec::from_iter(program.crates.iter().map(|krate| step.spacing_of(krate)));
        laid_out = with_notices(text.edited(spacing::respace(text, &spacings)?), program)?;
        let size = laid_out.len() + reserved;
        if size <= judge.source_limit {
            let mut notes =
                Vec::from_iter(full_size.map(|size| step.note_on_comments(size, judge)));
            if laid_out.shares().any(|(_, krate)| spacings[krate] == Compact) {
                notes.push(note_on_compacting(judge));
            }
            return Ok(Layout { text: laid_out, notes });
        }
        full_size.get_or_insert(size);
    }
    Err(too_large(&laid_out, reserved, program))
}

impl Step {
    fn spacing_of(&self, krate: &Crate) -> Spacing {
        match krate {
            _ if krate.target.is_bin() => self.binary,
            _ if krate.is_home => self.home_library,
            _ if krate.is_own() => self.library,
            _ => self.download,
        }
    }

    fn note_on_comments(&self, full_size: usize, judge: &Judge) -> String {
        let whose = if self.binary == AsWritten { "the libraries'" } else { "your" };
        let reason = excess(full_size, judge);
        format!("note: {whose} comments and indentation are left out, since with them {reason}")
    }
}

fn note_on_compacting(judge: &Judge) -> String {
    let loss = "note: your libraries are compacted too, which is hard to read";
    match judge.forbids_obfuscation {
        true => {
            format!("{loss}; {} forbids obfuscated code, and this may count as that", judge.name)
        }
        false => loss.to_owned(),
    }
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
fn too_large(text: &Text, reserved: usize, Program { crates, rustc, .. }: &Program) -> Error {
    let mut sizes: Vec<(usize, &Crate)> = crates.iter().map(|krate| (0, krate)).collect();
    text.shares().for_each(|(range, krate)| sizes[krate].0 += range.len());
    sizes.sort_by_key(|&(size, _)| std::cmp::Reverse(size));
    let row = |(size, krate): &(usize, &Crate)| {
        format!("\n{size:>9}  {krate}{}", if krate.target.is_bin() { " (binary)" } else { "" })
    };
    let rows = sizes.iter().filter(|(size, _)| *size > 0).map(row).chain(stand_in_hint(rustc));
    sizes[0]
        .1
        .refusal(excess(text.len() + reserved, &rustc.judge) + ":" + &rows.collect::<String>())
}

fn excess(size: usize, Judge { name, source_limit, .. }: &Judge) -> String {
    format!("the bundle takes {size} bytes, and {name} allows {source_limit}")
}
