//! Makes cases from the user's generator and reference solution.

use super::job::{Job, HELPER_LIMITS};
use super::{builder::Builder, cases::Case, shell};
use anyhow::{bail, Context, Result};
use std::{num::NonZero, path::Path, thread};

/// The generator or the reference.
pub struct Helper<'a> {
    role: &'static str,
    line: &'a str,
    /// If the line names a source file, the command that runs it and the folder that holds it.
    built: Option<(Vec<String>, Option<tempfile::TempDir>)>,
}

/// Starting an interpreter takes most of the time, so each processor makes one case of a batch.
pub fn batch_size() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get).clamp(4, 16)
}

/// The case for `seed`. Its files do not exist until [`generate`] writes them.
pub fn case(seed: u32, folder: &Path, has_answer: bool) -> Case {
    let input = folder.join(format!("seed-{seed}.in"));
    let answer = has_answer.then(|| input.with_extension("out"));
    Case { name: format!("stress/seed-{seed}"), input, answer }
}

/// Writes the files of `cases`, whose seeds count up from `first`.
pub fn generate(cases: &[Case], first: usize, maker: &Helper, slow: Option<&Helper>) -> Result<()> {
    let write = |seed: usize, Case { input, answer, .. }: &Case| {
        maker.run(seed, None, input)?;
        slow.zip(answer.as_ref()).map_or(Ok(()), |(it, answer)| it.run(seed, Some(input), answer))
    };
    thread::scope(|scope| {
        let threads = (first..).zip(cases).map(|(seed, it)| scope.spawn(move || write(seed, it)));
        Vec::from_iter(threads).into_iter().try_for_each(|it| it.join().expect("no run panics"))
    })
}

impl<'a> Helper<'a> {
    pub fn new(role: &'static str, line: &'a str, builder: &Builder) -> Result<Self> {
        let built = builder.helper(line).with_context(|| format!("cannot build the {role}"))?;
        Ok(Self { role, line, built: built.map(|it| (it.words(HELPER_LIMITS), it.folder)) })
    }

    /// With no `stdin`, its argument is the seed.
    fn run(&self, seed: usize, stdin: Option<&Path>, stdout: &Path) -> Result<()> {
        let Self { role, line, built } = self;
        let arguments = Vec::from_iter(stdin.is_none().then(|| seed.to_string()));
        let command = match built {
            Some((program, _)) => [program.clone(), arguments].concat(),
            None => shell::words(line, &arguments)?,
        };
        let job = Job::new(command, HELPER_LIMITS, stdin, stdout);
        if let Some((_, how)) = job.run().context(format!("cannot run the {role}"))?.failure {
            bail!("the {role} failed on seed {seed}: {how}\n{}", job.complaint(1000).trim());
        }
        Ok(())
    }
}
