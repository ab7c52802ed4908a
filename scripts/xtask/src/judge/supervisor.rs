//! The process that starts one program, watches it, and leaves nothing of it running.

use super::runner::{Job, Usage, OUTPUT_LIMIT_MB, PROCESS_LIMIT};
use anyhow::{bail, Context, Result};
use nix::sys::prctl;
use nix::sys::resource::{setrlimit, Resource};
use nix::sys::signal::{kill, killpg, SigSet, Signal};
use nix::unistd::{getpid, setpgid, setsid, Pid};
use std::fs::{self, File};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{io, mem, ptr};

/// How often memory and children are counted. The program's end is noticed at once.
const POLL: Duration = Duration::from_millis(20);

pub fn supervise(job: &Job) -> Result<Usage> {
    let signals =
        SigSet::from_iter([Signal::SIGCHLD, Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP]);
    signals.thread_block()?;
    // However the judge dies, this process survives it just long enough to clean up.
    prctl::set_pdeathsig(Signal::SIGTERM)?;
    setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    // Orphans come here rather than to init, even those that left the program's session.
    prctl::set_child_subreaper(true)?;

    let mut command = command(job)?;
    let start = Instant::now();
    let child = command.spawn().with_context(|| format!("cannot start {:?}", job.command[0]))?;
    let program = Pid::from_raw(child.id() as i32);
    let mut usage = Usage::default();
    let outcome = watch(job, program, start, &signals, &mut usage);
    usage.milliseconds = start.elapsed().as_secs_f64() * 1000.0;

    let _ = killpg(program, Signal::SIGKILL);
    while reap(program, &mut usage).has_children {
        for (process, _) in descendants() {
            let _ = kill(process, Signal::SIGKILL);
        }
    }
    Ok(Usage { failure: outcome?, ..usage })
}

fn command(job: &Job) -> Result<Command> {
    let mut command = Command::new(&job.command[0]);
    command.args(&job.command[1..]).stdin(File::open(&job.stdin)?);
    command.stdout(File::create(&job.stdout)?).stderr(File::create(&job.stderr)?);
    let prepare = || -> io::Result<()> {
        setsid()?;
        prctl::set_pdeathsig(Signal::SIGKILL)?;
        setrlimit(Resource::RLIMIT_FSIZE, OUTPUT_LIMIT_MB << 20, OUTPUT_LIMIT_MB << 20)?;
        setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
        Ok(SigSet::empty().thread_set_mask()?)
    };
    // SAFETY: `prepare` makes only system calls, and this process has one thread.
    unsafe { command.pre_exec(prepare) };
    Ok(command)
}

/// Returns when the program ends or passes a limit, with what went wrong if anything did.
fn watch(
    job: &Job,
    program: Pid,
    start: Instant,
    signals: &SigSet,
    usage: &mut Usage,
) -> Result<Option<String>> {
    let mut last_poll = start;
    loop {
        if wait_for(signals).is_some_and(|signal| signal != Signal::SIGCHLD) {
            bail!("the run was interrupted");
        }
        if let Some(status) = reap(program, usage).status {
            return Ok((!status.success()).then(|| format!("it ended with {status}")));
        }
        if last_poll.elapsed() < POLL {
            continue;
        }
        last_poll = Instant::now();
        let processes = descendants();
        usage.peak_kb = usage.peak_kb.max(processes.iter().map(|(_, kb)| kb).sum());
        if processes.len() > PROCESS_LIMIT {
            return Ok(Some(format!("it ran more than {PROCESS_LIMIT} processes")));
        }
        let is_late = start.elapsed() > Duration::from_millis(job.time_limit_ms);
        if is_late || usage.peak_kb > job.memory_limit_mb.saturating_mul(1024) {
            return Ok(Some("it was stopped".to_owned()));
        }
    }
}

fn wait_for(signals: &SigSet) -> Option<Signal> {
    let timeout = libc::timespec { tv_sec: 0, tv_nsec: POLL.subsec_nanos() as _ };
    // SAFETY: both references are valid, and the signal's details may be declined with null.
    Signal::try_from(unsafe { libc::sigtimedwait(signals.as_ref(), ptr::null_mut(), &timeout) })
        .ok()
}

struct Reaped {
    /// How `program` ended, if it just did.
    status: Option<ExitStatus>,
    has_children: bool,
}

/// Collects the children that have ended, and their peak memory.
fn reap(program: Pid, usage: &mut Usage) -> Reaped {
    let mut program_status = None;
    loop {
        // SAFETY: `rusage` is plain integers, and `wait4` writes only through these two pointers.
        let (process, status, resources) = unsafe {
            let (mut status, mut resources) = (0, mem::zeroed::<libc::rusage>());
            (libc::wait4(-1, &mut status, libc::WNOHANG, &mut resources), status, resources)
        };
        if process <= 0 {
            return Reaped { status: program_status, has_children: process == 0 };
        }
        usage.peak_kb = usage.peak_kb.max(resources.ru_maxrss as u64);
        if process == program.as_raw() {
            program_status = Some(ExitStatus::from_raw(status));
        }
    }
}

/// Every process below this one, with its resident kilobytes.
fn descendants() -> Vec<(Pid, u64)> {
    let describe = |entry: fs::DirEntry| {
        let process = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
        let status =
            String::from_utf8_lossy(&fs::read(entry.path().join("status")).ok()?).into_owned();
        let field = |name: &str| {
            status.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next())
        };
        let kb = field("VmRSS:").and_then(|kb| kb.parse().ok()).unwrap_or(0);
        Some((Pid::from_raw(field("PPid:")?.parse().ok()?), process, kb))
    };
    let all: Vec<(Pid, Pid, u64)> =
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(describe).collect();
    let (mut found, mut parents) = (Vec::new(), vec![getpid()]);
    while let Some(wanted) = parents.pop() {
        for &(_, process, kb) in all.iter().filter(|(parent, ..)| *parent == wanted) {
            found.push((process, kb));
            parents.push(process);
        }
    }
    found
}
