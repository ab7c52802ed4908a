//! Makes cases from the user's generator and reference solution.

use super::job::{Job, HELPER_LIMITS};
use super::{builder::Builder, cases::Case, contestant::Contestant, shell};
use anyhow::{ensure, Context, Result};
use std::{num::NonZero, path::Path, thread};

pub struct Stress<'a> {
    generator: Helper<'a>,
    reference: Option<Helper<'a>>,
}

struct Helper<'a> {
    role: &'static str,
    line: &'a str,
    /// If the line names a source file.
    built: Option<Contestant<'a>>,
}

/// Starting an interpreter takes most of the time, so each processor makes one case of a batch.
pub fn batch_size() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get).clamp(4, 16)
}

/// The case for `seed`. Its files do not exist until [`Stress::generate`] writes them.
pub fn case(seed: u32, folder: &Path, has_answer: bool) -> Case {
    let input = folder.join(format!("seed-{seed}.in"));
    let answer = has_answer.then(|| input.with_extension("out"));
    Case { name: format!("stress/seed-{seed}"), input, answer }
}

impl<'a> Stress<'a> {
    pub fn new(builder: &Builder<'a>, generator: &'a str, slow: Option<&'a str>) -> Result<Self> {
        let helper = |role: &'static str, line: &'a str| -> Result<Helper<'a>> {
            let built = builder.helper(line).with_context(|| format!("cannot build the {role}"))?;
            Ok(Helper { role, line, built })
        };
        let generator = helper("generator", generator)?;
        Ok(Self { generator, reference: slow.map(|line| helper("reference", line)).transpose()? })
    }

    /// Writes the files of `cases`, whose seeds count up from `first_seed`.
    pub fn generate(&self, cases: &[Case], first_seed: usize) -> Result<()> {
        thread::scope(|scope| {
            let mut threads = Vec::new();
            for (seed, case) in (first_seed..).zip(cases) {
                let mut jobs = vec![self.generator.job(&[seed.to_string()], None, &case.input)?];
                for (reference, answer) in self.reference.iter().zip(&case.answer) {
                    jobs.push(reference.job(&[], Some(&case.input), answer)?);
                }
                let work = move || jobs.iter().try_for_each(|(role, job)| run(role, job, seed));
                threads.push(scope.spawn(work));
            }
            threads.into_iter().try_for_each(|thread| thread.join().expect("no run panics"))
        })
    }
}

impl Helper<'_> {
    fn job(
        &self,
        arguments: &[String],
        stdin: Option<&Path>,
        stdout: &Path,
    ) -> Result<(&str, Job)> {
        let command = match &self.built {
            Some(program) => [program.words(HELPER_LIMITS), arguments.to_vec()].concat(),
            None => shell::words(self.line, arguments)?,
        };
        Ok((self.role, Job { stdin: stdin.map(Path::to_owned), ..Job::helper(command, stdout) }))
    }
}

fn run(role: &str, job: &Job, seed: usize) -> Result<()> {
    let usage = job.run().with_context(|| format!("cannot run the {role}"))?;
    let failure = usage.failure.unwrap_or_default();
    ensure!(failure.is_empty(), "the {role} failed on seed {seed}: {failure}\n{}", job.complaint());
    Ok(())
}
