//! Describes a case that failed.

use super::contestant::{Contestant, Source};
use super::excerpt::{self, SHOWN_BYTES, SHOWN_LINES};
use super::{cases::Case, runner::Run};
use anyhow::Result;
use itertools::Itertools;
use std::path::Path;

const SHOWN_WARNINGS: usize = 5;
/// As much of stderr as is searched for its last lines.
const STDERR_BYTES: u64 = 16 << 10;

pub fn summary(case: &Case, run: &Run) -> String {
    format!("{} on {}: {}\n", run.verdict.styled(), case.name, run.reason)
}

/// `run` must be the last one. If the case `is_alone`, people are debugging, and it shows more.
pub fn describe(case: &Case, run: &Run, contestant: &Contestant, is_alone: bool) -> Result<String> {
    let mut text = summary(case, run);
    let mut show = |title: &str, path: &Path, focus: u64| {
        excerpt::around_offset(path, focus).map(|lines| text += &format!("\n{title}:\n{lines}"))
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
    Ok(format!("\nDialogue:\n{}", excerpt::end(&run.job.dialogue())?))
}

/// The last `lines` of the last run's stderr, if there are any.
pub fn stderr(run: &Run, source: &Source, lines: usize) -> String {
    let end = source.relocate(&run.job.complaint(STDERR_BYTES));
    // Longer, since a path and a line number stand at the end.
    let last =
        end.lines().tail(lines).map(|it| excerpt::line(it.as_ref(), 0, 2 * SHOWN_BYTES)).join("");
    if end.is_empty() {
        last
    } else {
        format!("\nThe end of stderr:\n{last}")
    }
}
