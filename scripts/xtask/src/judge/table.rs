//! The table of verdicts.

use super::cases::{CaseKind, Row};
use super::{job::Verdict, runner::Run};
use console::{measure_text_width, pad_str, Alignment};
use itertools::Itertools;
use std::collections::HashMap;

/// What is printed about one problem.
pub struct Report {
    pub text: String,
    pub is_accepted: bool,
}

#[derive(Default)]
pub struct Table(HashMap<(CaseKind, String), Tally>);

/// The cases of one row, with their worst figures.
#[derive(Default)]
struct Tally {
    expected: usize,
    verdicts: Vec<Verdict>,
    milliseconds: f64,
    peak_kb: u64,
}

impl Table {
    /// Counts cases that may or may not be run.
    pub fn expect(&mut self, row: Row, count: usize) {
        self.tally(row).expected += count;
    }

    pub fn add(&mut self, row: Row, run: &Run) {
        let tally = self.tally(row);
        tally.verdicts.push(run.verdict);
        tally.milliseconds = tally.milliseconds.max(run.usage.milliseconds);
        tally.peak_kb = tally.peak_kb.max(run.usage.peak_kb);
    }

    pub fn runs(&self) -> usize {
        self.0.values().map(|tally| tally.verdicts.len()).sum()
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.0.values().flat_map(|tally| &tally.verdicts).filter(|&&it| it == verdict).count()
    }

    pub fn render(&self, keeps_going: bool) -> String {
        let sorted = self.0.iter().sorted_by(|((kind, name), _), ((other_kind, other), _)| {
            kind.cmp(other_kind).then_with(|| alphanumeric_sort::compare_str(name, other))
        });
        let rows = sorted.filter_map(|((_, name), tally)| tally.cells(name)).collect();
        let total: usize = self.0.values().map(|tally| tally.expected).sum();
        let mut summary = format!("{} of {total} cases passed", self.count(Verdict::Accepted));
        if let unchecked @ 1.. = self.count(Verdict::Unchecked) {
            summary += &format!("; {unchecked} kept the limits, but had no answer to compare with");
        }
        if let skipped @ 1.. = total - self.runs() {
            summary += &format!("; {skipped} not run");
            if !keeps_going {
                summary += " (use --keep-going to run them)";
            }
        }
        format!("{}{summary}\n", aligned(["case", "passed", "verdict", "time", "memory"], rows))
    }

    fn tally(&mut self, (kind, name): Row) -> &mut Tally {
        self.0.entry((kind, name.to_owned())).or_default()
    }
}

impl Tally {
    /// `None` if none of its cases has run.
    fn cells(&self, name: &str) -> Option<[String; 5]> {
        let worst = self.verdicts.iter().find(|it| it.is_failure()).or(self.verdicts.first())?;
        let passed = self.verdicts.iter().filter(|verdict| !verdict.is_failure()).count();
        Some([
            name.to_owned(),
            format!("{passed}/{}", self.expected),
            worst.styled().to_string(),
            time(self.milliseconds),
            memory(self.peak_kb),
        ])
    }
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
