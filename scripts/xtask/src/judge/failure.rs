//! The account of a failing case.

use super::runner::{Run, Runner};
use super::{cases::Case, compare::visible, Options};
use anyhow::Result;
use std::path::Path;
use std::{env, fs};

const SHOWN_LINES: usize = 12;
const SHOWN_BYTES: usize = 120;

/// Describes the runner's last run, and saves its case in `folder`.
pub fn describe(
    case: &Case,
    run: &Run,
    runner: &Runner,
    folder: &Path,
    game: &str,
    options: &Options,
) -> Result<String> {
    let [input, expected, got, stderr] =
        [&case.input, &case.answer(), &runner.stdout, &runner.stderr].map(fs::read);
    let (input, expected, got, stderr) = (input?, expected?, got?, stderr?);
    let mut text = format!("{} on {}: {}\n", run.verdict.styled(), case.name, run.reason);
    for (title, bytes) in [("Input", &input), ("Expected", &expected), ("Got", &got)] {
        let lines = lines(bytes);
        let left_out = lines.clone().count().saturating_sub(SHOWN_LINES);
        text += &excerpt(title, lines.take(SHOWN_LINES));
        if left_out > 0 {
            text += &format!("    and {left_out} more lines\n");
        }
    }
    if !stderr.is_empty() {
        let last: Vec<&[u8]> = lines(&stderr).rev().take(SHOWN_LINES).collect();
        text += &excerpt("The end of stderr", last.into_iter().rev());
    }

    let saved = folder.join(format!("{}.in", case.name.replace('/', "-")));
    fs::write(&saved, input)?;
    fs::write(saved.with_extension("out"), expected)?;
    let saved = saved.strip_prefix(env::current_dir()?).unwrap_or(&saved);
    Ok(format!(
        "{text}\nSaved as {}. To run it again:\n    {}\n",
        saved.display(),
        rerun(game, saved, options)?
    ))
}

fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    bytes
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
}

fn excerpt<'a>(title: &str, lines: impl Iterator<Item = &'a [u8]>) -> String {
    let show = |line: &[u8]| {
        let dots = if line.len() > SHOWN_BYTES { " ..." } else { "" };
        format!("    {}{dots}\n", visible(&line[..line.len().min(SHOWN_BYTES)]))
    };
    let body: String = lines.map(show).collect();
    format!("\n{title}:\n{}", if body.is_empty() { "    (nothing)\n" } else { &body })
}

fn rerun(game: &str, case: &Path, options: &Options) -> Result<String> {
    let text = |path: &Path| path.display().to_string();
    let flags = [
        ("--program", options.program.clone()),
        ("--source", options.source.as_deref().map(text)),
        ("--time-limit", options.time_limit.map(|limit| limit.to_string())),
        ("--judge", options.judge.clone()),
        ("--rustc", options.rustc.as_deref().map(text)),
        ("--case", Some(text(case))),
    ];
    let flags = flags.iter().filter_map(|(flag, value)| Some([*flag, value.as_deref()?])).flatten();
    Ok(shlex::try_join(["cargo", "xtask", "judge", game].into_iter().chain(flags))?)
}
