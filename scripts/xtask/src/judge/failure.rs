//! Describes a case that failed.

use super::contestant::{Contestant, Source};
use super::{cases::Case, compare::around, runner::Run};
use anyhow::Result;
use itertools::Itertools;
use std::{fs, path::Path};

const SHOWN_LINES: usize = 12;
const SHOWN_WARNINGS: usize = 5;
const SHOWN_BYTES: usize = 120;
/// As much of stderr as is searched for its last lines.
const STDERR_BYTES: usize = 16 << 10;

pub fn summary(case: &Case, run: &Run) -> String {
    format!("{} on {}: {}\n", run.verdict.styled(), case.name, run.reason)
}

/// `run` must be the last one. If the case `is_alone`, people are debugging, and it shows more.
pub fn describe(case: &Case, run: &Run, contestant: &Contestant, is_alone: bool) -> Result<String> {
    let mut text = summary(case, run);
    let mut show = |title: &str, path: &Path, focus: usize| {
        fs::read(path).map(|bytes| text += &format!("\n{title}:\n{}", excerpt(&bytes, focus)))
    };
    show("Input", &case.input, 0)?;
    case.answer.iter().try_for_each(|answer| show("Expected", answer, run.offsets[0]))?;
    match run.job.interactor {
        Some(_) => text += &dialogue(run)?,
        None => show("Got", &run.job.stdout, run.offsets[1])?,
    }
    text += &stderr(run, &contestant.source, if is_alone { usize::MAX } else { SHOWN_LINES });
    let warnings = match &contestant.source {
        Source::Bundle(bundle) => bundle.own_warnings()?,
        _ => contestant.warnings.clone(),
    };
    text.extend(warnings.iter().take(SHOWN_WARNINGS).map(|it| format!("\n{}\n", it.trim_end())));
    if let more @ 1.. = warnings.len().saturating_sub(SHOWN_WARNINGS) {
        text += &format!("\nand {more} more warnings\n");
    }
    Ok(text)
}

/// The end of the last run's dialogue, since that is where it went wrong.
pub fn dialogue(run: &Run) -> Result<String> {
    let bytes = fs::read(run.job.dialogue())?;
    let lines = Vec::from_iter(bytes.split_inclusive(|&byte| byte == b'\n'));
    let skipped = lines.len().saturating_sub(SHOWN_LINES);
    let start = if skipped > 0 { format!("    after {skipped} lines\n") } else { String::new() };
    Ok(format!("\nDialogue:\n{start}{}", excerpt(&lines[skipped..].concat(), 0)))
}

/// The last `lines` of the last run's stderr, if there are any.
pub fn stderr(run: &Run, source: &Source, lines: usize) -> String {
    let end = source.relocate(&run.job.complaint(STDERR_BYTES));
    // Longer, since a path and a line number stand at the end.
    let last = end.lines().tail(lines).map(|it| show(it.as_ref(), 0, 2 * SHOWN_BYTES)).join("");
    if end.is_empty() {
        last
    } else {
        format!("\nThe end of stderr:\n{last}")
    }
}

/// The first lines of `bytes`, or else those around the offset `focus`.
pub fn excerpt(bytes: &[u8], focus: usize) -> String {
    let is_break = |byte: &u8| *byte == b'\n';
    let lines =
        bytes.split_inclusive(is_break).map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    let row = bytes[..focus].iter().filter(|byte| is_break(byte)).count();
    let column = bytes[..focus].iter().rev().take_while(|byte| !is_break(byte)).count();
    let skipped = if row < SHOWN_LINES { 0 } else { row - SHOWN_LINES / 2 };

    let mut text = if skipped > 0 { format!("    after {skipped} lines\n") } else { String::new() };
    for (index, line) in lines.clone().enumerate().skip(skipped).take(SHOWN_LINES) {
        text += &match index == row && column > SHOWN_BYTES / 2 && line.len() > SHOWN_BYTES {
            true => show(line, column, SHOWN_BYTES / 2),
            false => show(line, 0, SHOWN_BYTES),
        };
    }
    match lines.count().saturating_sub(skipped + SHOWN_LINES) {
        _ if bytes.is_empty() => "    (nothing)\n".to_owned(),
        0 => text,
        more => format!("{text}    and {more} more lines\n"),
    }
}

fn show(line: &[u8], column: usize, context: usize) -> String {
    format!("    {}\n", around(line, column, context, ""))
}
