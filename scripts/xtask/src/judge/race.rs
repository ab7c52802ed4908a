//! Times two programs against each other.

use super::runner::Runner;
use super::table::{aligned, memory, time, Report};
use super::{cases::Case, contestant::Contestant, failure::summary, job::Usage};
use crate::print;
use anyhow::{ensure, Result};
use itertools::Itertools;

const SIDES: [&str; 2] = ["submission", "rival"];

/// The two take turns, so that a change in the machine's speed affects both. The order is random
/// in each round, because a fixed order favours one side by up to 7%.
pub fn race(runner: &Runner, sides: [&Contestant; 2], cases: &[Case], runs: u32) -> Result<Report> {
    let name = &runner.problem.name;
    ensure!(!cases.is_empty(), "`{name}` generates no full-size cases; choose a case with --case");
    let progress = print::progress(name);
    let (mut rows, mut slowest) = (Vec::new(), [0.0f64; 2]);
    for case in cases {
        let mut usages: [Vec<Usage>; 2] = Default::default();
        for round in 1..=runs {
            progress.set_message(format!("{}, run {round} of {runs}", case.name));
            for side in if fastrand::bool() { [0, 1] } else { [1, 0] } {
                let run = runner.run(sides[side], case)?;
                if run.verdict.is_failure() {
                    let text = format!("{name}: the {} gets {}", SIDES[side], summary(case, &run));
                    return Ok(Report { text, is_accepted: false });
                }
                usages[side].push(run.usage);
            }
        }
        let medians = |of: fn(&Usage) -> f64| usages.each_ref().map(|it| median(it.iter().map(of)));
        let (times, peaks) = (medians(|it| it.milliseconds), medians(|it| it.peak_kb as f64));
        slowest = [0, 1].map(|side| slowest[side].max(times[side]));
        let [ours, theirs] = times.map(time);
        let [our_peak, their_peak] = peaks.map(|it| memory(it as u64));
        rows.push([case.name.clone(), ours, our_peak, theirs, their_peak, ratio(times)]);
    }
    let heading = ["case", SIDES[0], "memory", SIDES[1], "memory", "ratio"];
    let (table, ratio) = (aligned(heading, rows), ratio(slowest));
    let text = format!("{name}, medians of {runs} runs\n{table}slowest against slowest: {ratio}\n");
    Ok(Report { text, is_accepted: true })
}

/// How many times as fast the submission is.
fn ratio([submission, rival]: [f64; 2]) -> String {
    format!("{:.1}x", rival / submission)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let values = values.sorted_by(f64::total_cmp).collect_vec();
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
