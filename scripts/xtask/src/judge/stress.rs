//! The stress test: cases from the user's generator and reference solution.

use super::{builder::Builder, cases::Case, excerpt, helper::Helper};
use crate::workspace::shown;
use crate::{print, scratch};
use anyhow::{bail, Context, Result};
use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{fs::File, num::NonZero, thread};
use tempfile::TempDir;

pub struct Stress {
    generator: Helper,
    reference: Option<Helper>,
    /// It holds the cases.
    folder: TempDir,
    /// Where an input goes that the reference fails on.
    results: PathBuf,
}

/// Tells a generator that ignores its seed.
#[derive(Default)]
pub struct Variety {
    checksums: HashSet<u32>,
}

/// The seeds from 1 to `last`, a few at a time, so that a failure shows early.
pub fn batches(last: u32) -> impl Iterator<Item = RangeInclusive<u32>> {
    // Starting an interpreter takes most of the time, so each processor makes one case of a batch.
    let size = thread::available_parallelism().map_or(1, NonZero::get).clamp(4, 16);
    let batch = move |first: u32| first..=last.min(first.saturating_add(size as u32 - 1));
    (1..=last).step_by(size).map(batch)
}

impl Stress {
    pub fn new(generator: &str, builder: &Builder) -> Result<Self> {
        let helper = |role: &'static str, line: &str| Helper::new(role, line, None, builder);
        let reference = builder.options.reference.as_deref();
        Ok(Self {
            generator: helper("generator", generator)?,
            reference: reference.map(|line| helper("reference", line)).transpose()?,
            folder: scratch::folder()?,
            results: builder.problem.results()?,
        })
    }

    /// Makes the cases side by side, and returns them in the order of their seeds.
    pub fn generate(&self, seeds: RangeInclusive<u32>) -> Vec<Result<Case>> {
        thread::scope(|scope| {
            let threads = Vec::from_iter(seeds.map(|seed| scope.spawn(move || self.case(seed))));
            threads.into_iter().map(|thread| thread.join().expect("no run panics")).collect()
        })
    }

    fn case(&self, seed: u32) -> Result<Case> {
        let input = self.folder.path().join(format!("seed-{seed}.in"));
        run(&self.generator, seed, &[seed.to_string()], None, &input)?;
        let mut case = Case::of_stress_test(seed, input);
        if let Some(reference) = &self.reference {
            let answer = case.input.with_extension("out");
            if let Err(error) = run(reference, seed, &[], Some(&case.input), &answer) {
                let input = excerpt::start(&case.input)?;
                let saved = shown(&case.save(&self.results)?);
                bail!("{error:#}\n\nInput:\n{input}\nSaved as {saved}.");
            }
            case.answer = Some(answer);
        }
        case.decode(&self.folder.path().join(format!("plain-{seed}")))?;
        Ok(case)
    }
}

fn run(
    helper: &Helper,
    seed: u32,
    arguments: &[String],
    stdin: Option<&Path>,
    stdout: &Path,
) -> Result<()> {
    let (job, role) = (helper.job(arguments, stdin, stdout)?, helper.role);
    if let Some((_, how)) = job.run().with_context(|| format!("cannot run the {role}"))?.failure {
        bail!("the {role} failed on seed {seed}: {how}\n{}", job.complaint(1000).trim());
    }
    Ok(())
}

impl Variety {
    pub fn add(&mut self, case: &Case) -> Result<()> {
        let mut input = BufReader::new(File::open(&case.input)?);
        let mut checksum = crc32fast::Hasher::new();
        while let block @ [_, ..] = input.fill_buf()? {
            checksum.update(block);
            let length = block.len();
            input.consume(length);
        }
        self.checksums.insert(checksum.finalize());
        Ok(())
    }

    pub fn warn_if_low(&self, total: u32) {
        let different = self.checksums.len();
        if 2 * different <= total as usize {
            print::aside(format!(
                "warning: only {different} of the {total} generated inputs were different; check \
                 that the generator uses its seed, which is its last argument, and prints the input"
            ));
        }
    }
}
