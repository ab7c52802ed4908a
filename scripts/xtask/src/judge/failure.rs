//! Describes a case that failed.

use super::contestant::{Contestant, Source};
use super::runner::{Run, Runner};
use super::{cases::Case, compare::around, options::Options};
use anyhow::Result;
use std::fs;

const SHOWN_LINES: usize = 12;
const SHOWN_WARNINGS: usize = 5;
const SHOWN_BYTES: usize = 120;
/// As much of stderr as is searched for its last lines.
const STDERR_BYTES: usize = 16 << 10;

/// Describes the runner's last run.
pub fn describe(
    case: &Case,
    run: &Run,
    runner: &Runner,
    contestant: &Contestant,
    options: &Options,
) -> Result<String> {
    let mut text = format!("{} on {}: {}\n", run.verdict.styled(), case.name, run.reason);
    let [in_answer, in_output] = run.offsets.unwrap_or_default();
    let files = [
        ("Input", Some(&case.input), 0),
        ("Expected", case.answer.as_ref(), in_answer),
        ("Got", Some(&runner.stdout), in_output),
    ];
    for (title, path, focus) in files.into_iter().filter_map(|it| Some((it.0, it.1?, it.2))) {
        text += &format!("\n{title}:\n{}", excerpt(&fs::read(path)?, focus));
    }
    // People debug with `--case`, so it shows more.
    let lines = if options.case.is_some() { usize::MAX } else { SHOWN_LINES };
    text += &stderr(runner, &contestant.source, lines)?;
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

/// The last `lines` of the last run's stderr, if there are any.
pub fn stderr(runner: &Runner, source: &Source, lines: usize) -> Result<String> {
    let all = fs::read(&runner.stderr)?;
    let end =
        source.relocate(&String::from_utf8_lossy(&all[all.len().saturating_sub(STDERR_BYTES)..]));
    let last = Vec::from_iter(end.lines().rev().take(lines));
    // Longer, since a path and a line number stand at the end.
    let last: String = last.iter().rev().map(|it| show(it.as_ref(), 0, 2 * SHOWN_BYTES)).collect();
    Ok(if all.is_empty() { last } else { format!("\nThe end of stderr:\n{last}") })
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
