//! Times two programs against each other.

use super::runner::{Runner, Usage, Verdict};
use super::table::{aligned, memory, time};
use super::{cases::Case, contestant::Contestant};
use crate::progress::Progress;
use anyhow::{ensure, Result};

const SIDES: [&str; 2] = ["submission", "rival"];

/// The two take turns, so that a machine's drift hits both alike. Returns whether both were accepted.
pub fn race(
    game: &str,
    runner: &Runner,
    sides: [&Contestant; 2],
    cases: &[&Case],
    runs: u32,
) -> Result<bool> {
    ensure!(!cases.is_empty(), "`{game}` generates no full-size cases; choose a case with --case");
    let progress = Progress::new(game);
    let mut rows =
        vec![["case", SIDES[0], "memory", SIDES[1], "memory", "ratio"].map(str::to_owned).to_vec()];
    let mut slowest = [0.0f64; 2];
    for case in cases {
        let mut usages: [Vec<Usage>; 2] = Default::default();
        for turn in 0..2 * runs as usize {
            progress.step(&format!("{}, run {} of {runs}", case.name, turn / 2 + 1));
            let run = runner.run(sides[turn % 2], case)?;
            if run.verdict != Verdict::Accepted {
                drop(progress);
                println!(
                    "{game}: the {} gets {} on {}: {}",
                    SIDES[turn % 2],
                    run.verdict.styled(),
                    case.name,
                    run.reason
                );
                return Ok(false);
            }
            usages[turn % 2].push(run.usage);
        }
        let times =
            usages.each_ref().map(|side| median(side.iter().map(|usage| usage.milliseconds)));
        let peaks = usages
            .each_ref()
            .map(|side| median(side.iter().map(|usage| usage.peak_kb as f64)) as u64);
        slowest = [0, 1].map(|side| slowest[side].max(times[side]));
        rows.push(vec![
            case.name.clone(),
            time(times[0]),
            memory(peaks[0]),
            time(times[1]),
            memory(peaks[1]),
            ratio(times),
        ]);
    }
    drop(progress);
    println!(
        "{game}, medians of {runs} runs\n{}slowest against slowest: {}",
        aligned(&rows),
        ratio(slowest)
    );
    Ok(true)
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
