//! The process that starts one program, watches it, and leaves nothing of it running. For an
//! interactive problem it starts the interactor too: see `dialogue`.
//!
//! The parts that differ from system to system are in `system`.

mod clock;
mod dialogue;
mod process;
mod relay;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod tree;

use super::job::{Job, Usage};
use anyhow::{ensure, Result};
use process::{Process, Watch};
use std::fs::File;
use std::process::{ExitCode, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};
use tree::Tree;

/// How often memory and processes are counted. The program's end is noticed at once.
const POLL: Duration = Duration::from_millis(20);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn supervise(job: &str) -> Result<ExitCode> {
    let usage = run(&serde_json::from_str(job)?).map_err(|error| format!("{error:#}"));
    crate::print::out(&serde_json::to_string(&usage)?)?;
    Ok(ExitCode::SUCCESS)
}

fn run(job: &Job) -> Result<Usage> {
    notice_interruptions()?;
    let usage = match &job.interactor {
        Some(interactor) => dialogue::run(job, interactor, &IS_INTERRUPTED),
        None => run_alone(job),
    };
    system::stop_orphans();
    ensure!(!IS_INTERRUPTED.load(Relaxed), "the run was interrupted");
    usage
}

/// A signal, or the end of the judge, which closes stdin.
fn notice_interruptions() -> Result<()> {
    ctrlc::set_handler(|| IS_INTERRUPTED.store(true, Relaxed))?;
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        IS_INTERRUPTED.store(true, Relaxed);
    });
    Ok(())
}

fn run_alone(job: &Job) -> Result<Usage> {
    let stdin = job.stdin.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from);
    let mut process = Process::start(job, stdin, File::create(&job.stdout)?.into())?;
    let ((is_running, has_ended), start) = (mpsc::channel(), process.start);
    let (end, mut watch) = thread::scope(|scope| {
        let watcher = scope.spawn(move || watch(job, start, &has_ended));
        let end = process.wait();
        drop(is_running);
        (end, watcher.join().unwrap_or_default())
    });
    let (end, elapsed) = end?;
    watch.peak_kb = watch.peak_kb.max(system::stop_orphans());
    Ok(watch.usage(job, &end, elapsed, process.stack_note))
}

/// Stops the program when it passes a limit. Returns when `has_ended` is closed.
fn watch(job: &Job, start: Instant, has_ended: &Receiver<()>) -> Watch {
    let mut watch = Watch::default();
    while has_ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
        let tree = Tree::below_this_process();
        watch.look_at(&tree);
        if watch.breach(job, start.elapsed()).is_some() || IS_INTERRUPTED.load(Relaxed) {
            tree.kill();
        }
    }
    watch
}
