//! Times two programs against each other.

use super::runner::Runner;
use super::table::{aligned, memory, time, Report};
use super::{cases::Case, contestant::Contestant, job::Usage};
use crate::print;
use anyhow::{ensure, Result};

const SIDES: [&str; 2] = ["submission", "rival"];

/// The two take turns, so that a change in the machine's speed affects both. The order is random
/// in each round, because a fixed order favours one side by up to 7%.
pub fn race(runner: &Runner, sides: [&Contestant; 2], cases: &[Case], runs: u32) -> Result<Report> {
    let name = &runner.problem.name;
    ensure!(!cases.is_empty(), "`{name}` generates no full-size cases; choose a case with --case");
    let progress = print::progress(name);
    let mut rows =
        vec![["case", SIDES[0], "memory", SIDES[1], "memory", "ratio"].map(str::to_owned).to_vec()];
    let (mut slowest, mut order) = ([0.0f64; 2], fastrand::Rng::new());
    for case in cases {
        let mut usages: [Vec<Usage>; 2] = Default::default();
        for round in 1..=runs {
            progress.set_message(format!("{}, run {round} of {runs}", case.name));
            for side in if order.bool() { [0, 1] } else { [1, 0] } {
                let run = runner.run(sides[side], case)?;
                if run.verdict.is_failure() {
                    let (side, verdict, reason) = (SIDES[side], run.verdict.styled(), run.reason);
                    let text =
                        format!("{name}: the {side} gets {verdict} on {}: {reason}\n", case.name);
                    return Ok(Report { text, is_accepted: false });
                }
                usages[side].push(run.usage);
            }
        }
        let medians = |of: fn(&Usage) -> f64| usages.each_ref().map(|it| median(it.iter().map(of)));
        let (times, peaks) = (medians(|it| it.milliseconds), medians(|it| it.peak_kb as f64));
        slowest = [0, 1].map(|side| slowest[side].max(times[side]));
        let figures = [0, 1].map(|side| vec![time(times[side]), memory(peaks[side] as u64)]);
        rows.push([vec![case.name.clone()], figures.concat(), vec![ratio(times)]].concat());
    }
    let (table, ratio) = (aligned(&rows), ratio(slowest));
    let text = format!("{name}, medians of {runs} runs\n{table}slowest against slowest: {ratio}\n");
    Ok(Report { text, is_accepted: true })
}

/// How many times as fast the submission is.
fn ratio([submission, rival]: [f64; 2]) -> String {
    format!("{:.1}x", rival / submission)
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
