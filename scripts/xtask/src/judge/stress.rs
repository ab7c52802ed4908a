//! Makes cases from the user's generator and reference solution.

use super::{cases::Case, job::Job};
use crate::progress::Progress;
use anyhow::{ensure, Context, Result};
use std::{fs, num::NonZero, path::Path, thread};

/// One case for each seed from 1 to `count`, in `folder`.
pub fn cases(
    generator: &str,
    reference: &str,
    count: u32,
    folder: &Path,
    progress: &Progress,
) -> Result<Vec<Case>> {
    fs::create_dir_all(folder)?;
    let make = |seed: u32| -> Result<Case> {
        progress.step(&format!("generating seed {seed} of {count}"));
        let input = folder.join(format!("{seed}.in"));
        let answer = input.with_extension("out");
        run("generator", &Job::helper(generator, &[seed.to_string()], &input)?, seed)?;
        let mut solving = Job::helper(reference, &[], &answer)?;
        solving.stdin = Some(input.clone());
        run("reference", &solving, seed)?;
        Ok(Case { name: format!("stress/seed-{seed}"), input, answer })
    };
    // Starting an interpreter takes most of the time, so all processors share that.
    let seeds = Vec::from_iter(1..=count);
    let mut cases = Vec::new();
    for batch in seeds.chunks(thread::available_parallelism().map_or(1, NonZero::get)) {
        let made = thread::scope(|scope| {
            let threads = Vec::from_iter(batch.iter().map(|&seed| scope.spawn(move || make(seed))));
            Result::<Vec<_>>::from_iter(
                threads.into_iter().map(|it| it.join().expect("no run panics")),
            )
        });
        cases.extend(made?);
    }
    Ok(cases)
}

fn run(role: &str, job: &Job, seed: u32) -> Result<()> {
    let usage = job.run().with_context(|| format!("cannot run the {role}"))?;
    let failure = usage.failure.unwrap_or_default();
    ensure!(failure.is_empty(), "the {role} failed on seed {seed}: {failure}\n{}", job.complaint());
    Ok(())
}
