//! The table of verdicts.

use super::{cases::Case, job::Verdict, runner::Run};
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
    let mut rows = Vec::new();
    for ((_, _, name), runs) in groups {
        let verdicts = runs.iter().map(|run| run.verdict);
        let worst = verdicts.clone().find(|it| it.is_failure()).unwrap_or(runs[0].verdict);
        let total = cases.iter().filter(|case| case.row() == name).count();
        rows.push([
            name.to_owned(),
            format!("{}/{total}", verdicts.filter(|it| !it.is_failure()).count()),
            worst.styled().to_string(),
            time(runs.iter().map(|run| run.usage.milliseconds).fold(0.0, f64::max)),
            memory(runs.iter().map(|run| run.usage.peak_kb).max().unwrap_or(0)),
        ]);
    }
    let count = |verdict: Verdict| runs.iter().filter(|run| run.verdict == verdict).count();
    let mut summary = format!("{} of {} cases passed", count(Verdict::Accepted), cases.len());
    if let unchecked @ 1.. = count(Verdict::Unchecked) {
        summary += &format!("; {unchecked} kept the limits, but had no answer to compare with");
    }
    if let skipped @ 1.. = cases.len() - runs.len() {
        summary += &format!("; {skipped} not run (use --keep-going to run them)");
    }
    format!("{}{summary}\n", aligned(["case", "passed", "verdict", "time", "memory"], rows))
}

pub fn time(milliseconds: f64) -> String {
    format!("{milliseconds:.2} ms")
}

pub fn memory(kilobytes: u64) -> String {
    format!("{:.1} MB", kilobytes as f64 / 1024.0)
}

/// The first column keeps to the left, and the others to the right.
pub fn aligned<const N: usize>(heading: [&str; N], mut rows: Vec<[String; N]>) -> String {
    rows.insert(0, heading.map(String::from));
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let cell = |(column, text): (usize, &String)| {
        let side = if column == 0 { Alignment::Left } else { Alignment::Right };
        format!("  {}", pad_str(text, width(column).unwrap_or(0), side, None))
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>() + "\n").collect()
}
