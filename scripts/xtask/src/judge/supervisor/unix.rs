//! What Unix adds: a session, resource limits, and on Linux the program's orphans.

use super::tree::Tree;
use crate::judge::job::{Limits, OUTPUT_LIMIT_MB};
use anyhow::Result;
use nix::poll::{poll, PollFd, PollFlags, PollTimeout};
use nix::sys::resource::{getrlimit, getrusage, setrlimit, Resource, UsageWho};
use nix::sys::wait::{waitpid, WaitPidFlag, WaitStatus};
use process_wrap::std::{CommandWrap, ProcessSession};
use std::os::{fd::AsFd, unix::process::CommandExt};
use std::process::{ChildStdout, Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

/// The first of `words` is the program.
pub fn add_arguments(command: &mut Command, words: &[String]) {
    command.args(&words[1..]);
}

/// Runtimes report one in too many ways to tell.
pub fn may_be_stack_overflow(_: ExitStatus) -> bool {
    true
}

/// Returns a note if the stack cannot grow to its limit.
pub fn confine(command: &mut CommandWrap, limits: Limits) -> Result<Option<String>> {
    // Orphans come here rather than to init, even those that left the program's session.
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    let (wanted, (_, allowed)) =
        (limits.stack_mb.saturating_mul(1 << 20), getrlimit(Resource::RLIMIT_STACK)?);
    let prepare = move || -> std::io::Result<()> {
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
        setrlimit(Resource::RLIMIT_STACK, wanted.min(allowed), allowed)?;
        setrlimit(Resource::RLIMIT_FSIZE, OUTPUT_LIMIT_MB << 20, OUTPUT_LIMIT_MB << 20)?;
        Ok(setrlimit(Resource::RLIMIT_CORE, 0, 0)?)
    };
    // SAFETY: `prepare` only makes system calls, and neither allocates nor locks.
    unsafe { command.wrap(ProcessSession).command_mut().pre_exec(prepare) };
    let note = format!("this system allows a stack of only {} MB", allowed >> 20);
    Ok((allowed < wanted).then(|| note + ", less than the judge does"))
}

/// Returns when `pipe` has text, or after a moment. A thread that sleeps between two questions
/// takes longer to wake than a question takes. Without this, a quick dialogue takes twice as long.
/// Returns false if other programs took the processor meanwhile. Sleeping is then the faster way.
pub fn stay_awake_for(pipe: &ChildStdout) -> bool {
    const MOMENT: Duration = Duration::from_micros(100);
    let (start, mut pipes) = (Instant::now(), [PollFd::new(pipe.as_fd(), PollFlags::POLLIN)]);
    while start.elapsed() < MOMENT && poll(&mut pipes, PollTimeout::ZERO) == Ok(0) {
        thread::yield_now();
    }
    start.elapsed() < 10 * MOMENT
}

/// Returns the highest peak memory among them, in kilobytes.
pub fn stop_orphans() -> u64 {
    while let Ok(status) = waitpid(None, Some(WaitPidFlag::WNOHANG)) {
        if status == WaitStatus::StillAlive {
            Tree::below_this_process().kill();
        }
    }
    // Only Linux has any, and other systems count in other units.
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).ok().filter(|_| cfg!(target_os = "linux"));
    usage.map_or(0, |usage| usage.max_rss() as u64)
}
