//! The process that starts one program, watches it, and leaves nothing of it running.
//!
//! This file is the same on every system. The parts that differ are in `system`.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
mod tree;

use super::job::{Job, Usage, Verdict};
use anyhow::{ensure, Context, Result};
use process_wrap::std::CommandWrap;
use std::fs::File;
use std::process::{Command, ExitCode, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};
use tree::Tree;
use wait4::Wait4;

/// How often memory and processes are counted. The program's end is noticed at once.
const POLL: Duration = Duration::from_millis(20);

enum Event {
    Ended,
    Interrupted,
}

/// What was seen while the program ran.
#[derive(Default)]
struct Watch {
    peak_kb: u64,
    most_processes: usize,
    is_interrupted: bool,
}

pub fn supervise(job: &str) -> Result<ExitCode> {
    let usage = run(&serde_json::from_str(job)?).map_err(|error| format!("{error:#}"));
    crate::print::out(&serde_json::to_string(&usage)?)?;
    Ok(ExitCode::SUCCESS)
}

fn run(job: &Job) -> Result<Usage> {
    let (sender, events) = mpsc::channel();
    report_interruptions(&sender)?;
    let mut command = CommandWrap::from(command(job)?);
    let stack_note = system::confine(&mut command, job.limits)?;

    let before = Instant::now();
    let mut child = command.spawn().context(format!("cannot start {:?}", job.command[0]))?;
    // On Windows the program is suspended until now, while all threads of the system are listed.
    let start = if cfg!(windows) { Instant::now() } else { before };
    let (end, elapsed, watch) = thread::scope(|scope| {
        let watcher = scope.spawn(move || watch(job, start, &events));
        // SAFETY: the wrapper is not asked to wait again, only to stop what is left of its group.
        let end = unsafe { child.try_inner_child_mut() }.map(Wait4::wait4);
        let elapsed = start.elapsed();
        let _ = sender.send(Event::Ended);
        (end, elapsed, watcher.join().unwrap_or_default())
    });
    let _ = child.start_kill();
    let orphans_kb = system::stop_orphans();

    let end = end.context("there is no process to wait for")??;
    ensure!(!watch.is_interrupted, "the run was interrupted");
    let peak_kb = (end.rusage.maxrss / 1024).max(watch.peak_kb).max(orphans_kb);
    let breach = job.breach(peak_kb, elapsed, watch.most_processes);
    let ending = (Verdict::RuntimeError, format!("it ended with {}", end.status));
    Ok(Usage {
        milliseconds: elapsed.as_secs_f64() * 1000.0,
        peak_kb,
        exit_code: end.status.code().filter(|_| breach.is_none()),
        failure: breach.or((!end.status.success()).then_some(ending)),
        stack_note: stack_note.filter(|_| system::may_be_stack_overflow(end.status)),
    })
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
    let stdin = job.stdin.as_ref().map(File::open).transpose()?.map_or(Stdio::null(), Stdio::from);
    command.stdin(stdin).stdout(File::create(&job.stdout)?).stderr(File::create(job.stderr())?);
    // No judge sets it, and a backtrace would push a panic's message out of sight.
    command.env_remove("RUST_BACKTRACE");
    Ok(command)
}

/// A signal, or the end of the judge, which closes stdin.
fn report_interruptions(sender: &Sender<Event>) -> Result<()> {
    let (on_signal, on_close) = (sender.clone(), sender.clone());
    ctrlc::set_handler(move || _ = on_signal.send(Event::Interrupted))?;
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        on_close.send(Event::Interrupted)
    });
    Ok(())
}

/// Stops the program when it passes a limit, and returns once it has ended.
fn watch(job: &Job, start: Instant, events: &Receiver<Event>) -> Watch {
    let mut watch = Watch::default();
    loop {
        match events.recv_timeout(POLL) {
            Ok(Event::Ended) => return watch,
            Ok(Event::Interrupted) => watch.is_interrupted = true,
            Err(_) => {}
        }
        let tree = Tree::below_this_process();
        watch.peak_kb = watch.peak_kb.max(tree.memory_kb());
        watch.most_processes = watch.most_processes.max(tree.count());
        let breach = job.breach(watch.peak_kb, start.elapsed(), watch.most_processes);
        if breach.is_some() || watch.is_interrupted {
            tree.kill();
        }
    }
}
