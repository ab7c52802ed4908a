//! Starts the command of a job, and sums up how it has ended.

use super::{system, tree::Tree};
use crate::judge::job::{Failure, Job, Usage, Verdict};
use anyhow::{Context, Result};
use process_wrap::std::{ChildWrapper, CommandWrap};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{collections::HashMap, fs::File};
use wait4::{ResUse, Wait4};

pub struct Process {
    pub child: Box<dyn ChildWrapper>,
    pub start: Instant,
    pub stack_note: Option<String>,
}

/// What was seen while it ran.
#[derive(Default)]
pub struct Watch {
    pub peak_kb: u64,
    most_processes: usize,
    /// The last reading for each process, also for those that have ended.
    processor_times: HashMap<u32, Duration>,
}

impl Process {
    pub fn start(job: &Job, stdin: Stdio, stdout: Stdio) -> Result<Self> {
        let mut command = command(job)?;
        command.stdin(stdin).stdout(stdout).stderr(File::create(job.stderr())?);
        let mut command = CommandWrap::from(command);
        let stack_note = system::confine(&mut command, job.limits)?;
        let before = Instant::now();
        let child = command.spawn().context(format!("cannot start {:?}", job.command[0]))?;
        // On Windows the program is suspended until now, while all threads of the system are listed.
        let start = if cfg!(windows) { Instant::now() } else { before };
        Ok(Self { child, start, stack_note })
    }

    /// Waits for its end, and then stops what is left of its group. Returns the wall-clock time too.
    pub fn wait(&mut self) -> Result<(ResUse, Duration)> {
        // SAFETY: the wrapper is not asked to wait again, only to stop what is left of its group.
        let end = unsafe { self.child.try_inner_child_mut() }.map(Wait4::wait4);
        let elapsed = self.start.elapsed();
        let _ = self.child.start_kill();
        Ok((end.context("there is no process to wait for")??, elapsed))
    }
}

impl Watch {
    pub fn look_at(&mut self, tree: &Tree) {
        self.peak_kb = self.peak_kb.max(tree.memory_kb());
        self.most_processes = self.most_processes.max(tree.count());
        self.processor_times.extend(tree.processor_times());
    }

    pub fn processor_time(&self) -> Duration {
        self.processor_times.values().sum()
    }

    pub fn breach(&self, job: &Job, time: Duration) -> Option<Failure> {
        job.breach(self.peak_kb, time, self.most_processes)
    }

    /// `time` is what counts against the job's limit.
    pub fn usage(
        &self,
        job: &Job,
        end: &ResUse,
        time: Duration,
        stack_note: Option<String>,
    ) -> Usage {
        let peak_kb = self.peak_kb.max(end.rusage.maxrss / 1024);
        let breach = job.breach(peak_kb, time, self.most_processes);
        let ending = (Verdict::RuntimeError, format!("it ended with {}", end.status));
        Usage {
            milliseconds: time.as_secs_f64() * 1000.0,
            peak_kb,
            exit_code: end.status.code().filter(|_| breach.is_none()),
            failure: breach.or((!end.status.success()).then_some(ending)),
            stack_note: stack_note.filter(|_| system::may_be_stack_overflow(end.status)),
            interactor: None,
        }
    }
}

fn command(job: &Job) -> Result<Command> {
    let program = job.command.first().context("the command is empty")?;
    // Systems differ on which folder a relative path to the program starts from.
    let in_folder = job.folder.as_deref().unwrap_or(".".as_ref()).join(program);
    // Like `cmd`, look in that folder first on Windows.
    let is_here =
        cfg!(windows) && (in_folder.is_file() || in_folder.with_added_extension("exe").is_file());
    let is_path = job.folder.is_some() && program.contains(std::path::is_separator);
    let mut command = Command::new(if is_here || is_path { in_folder } else { program.into() });
    system::add_arguments(&mut command, &job.command);
    if let Some(folder) = &job.folder {
        command.current_dir(folder);
    }
    // No judge sets it, and a backtrace would push a panic's message out of sight.
    command.env_remove("RUST_BACKTRACE");
    Ok(command)
}
