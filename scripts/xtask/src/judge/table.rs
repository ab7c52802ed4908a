//! The table of verdicts.

use super::cases::Case;
use super::runner::{Run, Verdict};
use console::{measure_text_width, pad_str, Alignment};
use std::collections::BTreeMap;

/// What is printed about one problem.
pub struct Report {
    pub text: String,
    pub is_accepted: bool,
}

/// `runs` belong to the first of `cases`. A row of several cases shows their worst figures.
pub fn verdicts(cases: &[Case], runs: &[Run]) -> String {
    let mut groups: BTreeMap<_, Vec<&Run>> = BTreeMap::new();
    for (case, run) in cases.iter().zip(runs) {
        groups.entry((!case.is_sample(), case.is_full_size(), case.row())).or_default().push(run);
    }
    let mut rows =
        vec![["case", "passed", "verdict", "time", "memory"].map(str::to_owned).to_vec()];
    for ((_, _, name), runs) in groups {
        let failures: Vec<Verdict> =
            runs.iter().map(|run| run.verdict).filter(|&v| v != Verdict::Accepted).collect();
        let total = cases.iter().filter(|case| case.row() == name).count();
        rows.push(vec![
            name.to_owned(),
            format!("{}/{total}", runs.len() - failures.len()),
            failures.first().unwrap_or(&Verdict::Accepted).styled().to_string(),
            time(runs.iter().map(|run| run.usage.milliseconds).fold(0.0, f64::max)),
            memory(runs.iter().map(|run| run.usage.peak_kb).max().unwrap_or(0)),
        ]);
    }
    let passed = runs.iter().filter(|run| run.verdict == Verdict::Accepted).count();
    let skipped = match cases.len() - runs.len() {
        0 => String::new(),
        count => format!("; {count} not run (use --keep-going to run them)"),
    };
    format!("{}{passed} of {} cases passed{skipped}\n", aligned(&rows), cases.len())
}

pub fn time(milliseconds: f64) -> String {
    format!("{milliseconds:.2} ms")
}

pub fn memory(kilobytes: u64) -> String {
    format!("{:.1} MB", kilobytes as f64 / 1024.0)
}

/// The first column keeps to the left, and the others to the right.
pub fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| measure_text_width(cell)).max()
    };
    let cell = |(column, text): (usize, &String)| {
        let side = if column == 0 { Alignment::Left } else { Alignment::Right };
        format!("  {}", pad_str(text, width(column).unwrap_or(0), side, None))
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>() + "\n").collect()
}
