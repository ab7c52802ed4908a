//! Runs a program and its interactor, each with the other's output as its input.
//!
//! When one side ends, the other would meet a closed pipe and fail too, and the verdict would be
//! a race. So all text goes through a relay, and a side sees the end of its input only if the other
//! has ended well. A failure is therefore never caused by the other side's failure.
//!
//! The program's time is its processor time, or the time that the interactor has waited for it,
//! whichever is longer.

use super::process::{Process, Watch};
use super::relay::{relay, Transcript};
use super::{system, tree::Tree, POLL};
use crate::judge::job::{Job, Usage, Verdict};
use anyhow::{bail, Context, Result};
use std::process::{ChildStdin, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};
use wait4::ResUse;

/// Only Linux tells that a process waits for a pipe. Anywhere, an interactor counts as waiting once
/// it has done nothing for this long.
const PATIENCE: Duration = Duration::from_secs(5);
/// How long the interactor may go on after the program has ended.
const GRACE: Duration = Duration::from_secs(10);

/// A look at the processes takes a core from the two sides. So while they exchange this many
/// messages in each `POLL`, the looks are `LIVELY_POLL` apart.
const LIVELY_MESSAGES: usize = 100;
const LIVELY_POLL: Duration = Duration::from_millis(200);

const PROGRAM: usize = 0;
const INTERACTOR: usize = 1;
const MARKS: [&str; 2] = ["program:    ", "interactor: "];

enum Event {
    Ended(usize, Result<(ResUse, Duration)>),
    /// All that the other side said has reached this one. With the pipe of its input.
    Delivered(usize, io::Result<ChildStdin>),
}

/// Why the dialogue was over.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    BothEnded,
    ProgramFailed,
    InteractorFailed,
    InteractorHangs,
}

struct Side<'a> {
    job: &'a Job,
    pid: u32,
    stack_note: Option<String>,
    watch: Watch,
    processor_time: Duration,
    /// How long it has run.
    wall_time: Duration,
    /// The part of that in which it was this side's turn.
    turn_time: Duration,
    end: Option<ResUse>,
    /// Its input, from when nothing more will come until it is closed.
    input: Option<ChildStdin>,
}

struct Dialogue<'a> {
    sides: [Side<'a>; 2],
    transcript: &'a Transcript,
    last_look: Instant,
    /// When the interactor last used the processor, or somebody spoke.
    last_activity: Instant,
    /// How many there were at the last poll.
    messages: usize,
    is_interactor_waiting: bool,
    time_after_program: Duration,
}

pub fn run(program: &Job, interactor: &Job, is_interrupted: &AtomicBool) -> Result<Usage> {
    let transcript = &Transcript::create(&program.dialogue())?;
    let start = |job: &Job| Process::start(job, Stdio::piped(), Stdio::piped());
    let interactor_process = start(interactor).context("cannot run the interactor")?;
    let program_process = start(program).inspect_err(|_| Tree::below_this_process().kill())?;
    let mut processes = [program_process, interactor_process];
    let jobs = [program, interactor];
    let sides = [PROGRAM, INTERACTOR].map(|side| Side::new(jobs[side], &processes[side]));
    let mut dialogue = Dialogue::new(sides, transcript);

    let (sender, events) = mpsc::channel();
    let ending = thread::scope(|scope| {
        for (speaker, listener) in [(PROGRAM, INTERACTOR), (INTERACTOR, PROGRAM)] {
            let from = processes[speaker].child.stdout().take().expect("it is piped");
            let mut to = processes[listener].child.stdin().take().expect("it is piped");
            let sender: Sender<Event> = sender.clone();
            scope.spawn(move || {
                let relayed =
                    relay(from, &mut to, MARKS[speaker], transcript, &jobs[speaker].stdout);
                sender.send(Event::Delivered(listener, relayed.map(|()| to)))
            });
        }
        for (side, process) in processes.iter_mut().enumerate() {
            let sender = sender.clone();
            scope.spawn(move || sender.send(Event::Ended(side, process.wait())));
        }
        drop(sender);
        let ending = dialogue.follow(&events, is_interrupted);
        dialogue.stop(&events).and(ending)
    })?;
    transcript.flush()?;
    dialogue.usage(ending)
}

impl<'a> Side<'a> {
    fn new(job: &'a Job, process: &Process) -> Self {
        let (watch, processor_time, wall_time, turn_time, end, input) = Default::default();
        let (pid, stack_note) = (process.child.id(), process.stack_note.clone());
        Self { job, pid, stack_note, watch, processor_time, wall_time, turn_time, end, input }
    }

    fn time(&self) -> Duration {
        // Several threads at work do not make the time pass faster.
        self.processor_time.min(self.wall_time).max(self.turn_time)
    }

    fn is_over_a_limit(&self) -> bool {
        self.watch.breach(self.job, self.time()).is_some()
    }

    /// `None` while it runs.
    fn has_ended_well(&self) -> Option<bool> {
        self.end.as_ref().map(|end| end.status.success())
    }

    fn usage(self) -> Result<Usage> {
        let (end, time) =
            (self.end.as_ref().context("a process was not seen to end")?, self.time());
        Ok(self.watch.usage(self.job, end, time, self.stack_note))
    }
}

impl<'a> Dialogue<'a> {
    fn new(sides: [Side<'a>; 2], transcript: &'a Transcript) -> Self {
        Self {
            sides,
            transcript,
            last_look: Instant::now(),
            last_activity: Instant::now(),
            messages: 0,
            is_interactor_waiting: false,
            time_after_program: Duration::ZERO,
        }
    }

    fn follow(&mut self, events: &Receiver<Event>, is_interrupted: &AtomicBool) -> Result<Ending> {
        while !is_interrupted.load(Relaxed) {
            match events.recv_timeout(POLL) {
                Ok(event) => self.record(event)?,
                Err(_) => self.poll(),
            }
            if let Some(ending) = self.step() {
                return Ok(ending);
            }
        }
        bail!("the run was interrupted")
    }

    fn record(&mut self, event: Event) -> Result<()> {
        // What was seen at the last look may no longer hold.
        self.is_interactor_waiting = false;
        match event {
            Event::Delivered(side, input) => self.sides[side].input = Some(input?),
            Event::Ended(side, end) => {
                let (side, (end, elapsed)) = (&mut self.sides[side], end?);
                side.processor_time = side.processor_time.max(end.rusage.utime + end.rusage.stime);
                side.wall_time = elapsed;
                side.end = Some(end);
            }
        }
        Ok(())
    }

    fn poll(&mut self) {
        let new_messages = self.transcript.messages() - self.messages;
        self.messages += new_messages;
        if new_messages > 0 {
            self.last_activity = Instant::now();
        }
        if new_messages < LIVELY_MESSAGES || self.last_look.elapsed() >= LIVELY_POLL {
            self.look();
        }
    }

    /// Measures both sides, and gives the time since the last look to the one whose turn it is.
    fn look(&mut self) {
        let now = Instant::now();
        let passed = now - std::mem::replace(&mut self.last_look, now);
        let [program, interactor] = &mut self.sides;
        let (interactors_tree, programs_tree) = Tree::below_this_process().split(interactor.pid);
        program.watch.look_at(&programs_tree);
        interactor.watch.look_at(&interactors_tree);

        let has_worked = interactors_tree.processor_time() > interactor.processor_time;
        for (side, tree) in [(&mut *program, &programs_tree), (&mut *interactor, &interactors_tree)]
        {
            side.processor_time = side.processor_time.max(tree.processor_time());
            if side.end.is_none() {
                side.wall_time += passed;
            }
        }
        if has_worked {
            self.last_activity = now;
        }
        let is_blocked = interactors_tree.pids().any(system::waits_for_standard_pipe);
        self.is_interactor_waiting =
            !has_worked && (is_blocked || now - self.last_activity > PATIENCE);

        if program.end.is_some() {
            self.time_after_program += passed;
        } else if self.is_interactor_waiting || interactor.end.is_some() {
            program.turn_time += passed;
        } else {
            interactor.turn_time += passed;
        }
    }

    /// Lets a side see that the other has ended well, or says why the dialogue is over.
    fn step(&mut self) -> Option<Ending> {
        let [program, interactor] = &mut self.sides;
        let is_overdue = self.time_after_program > GRACE;
        match (program.has_ended_well(), interactor.has_ended_well()) {
            _ if program.is_over_a_limit() => return Some(Ending::ProgramFailed),
            _ if interactor.is_over_a_limit() => return Some(Ending::InteractorFailed),
            (_, Some(false)) => return Some(Ending::InteractorFailed),
            (Some(_), Some(true)) => return Some(Ending::BothEnded),
            (None, Some(true)) => program.input = None,
            // The interactor may still reject what came before the crash. That then comes first.
            (Some(false), None) => {
                let has_read_all = interactor.input.is_some() && self.is_interactor_waiting;
                return (has_read_all || is_overdue).then_some(Ending::ProgramFailed);
            }
            (Some(true), None) if is_overdue => return Some(Ending::InteractorHangs),
            (Some(true), None) => interactor.input = None,
            (None, None) => {}
        }
        None
    }

    /// Stops both sides, and waits until their threads have ended.
    fn stop(&mut self, events: &Receiver<Event>) -> Result<()> {
        let (mut result, mut must_kill) =
            (Ok(()), self.sides.iter().any(|side| side.end.is_none()));
        loop {
            if must_kill {
                Tree::below_this_process().kill();
            }
            let event = events.recv_timeout(POLL);
            // A process that has left its group may still hold a pipe open.
            must_kill = event.is_err();
            match event {
                Ok(event) => result = result.and(self.record(event)),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                Err(mpsc::RecvTimeoutError::Disconnected) => return result,
            }
        }
    }

    /// The program's usage. It has the interactor's, if the verdict depends on that.
    fn usage(self, ending: Ending) -> Result<Usage> {
        let [program, interactor] = self.sides;
        let was_idle = 2 * program.processor_time < program.turn_time;
        let (mut usage, mut interactors) = (program.usage()?, interactor.usage()?);
        match &mut usage.failure {
            Some((Verdict::TimeLimit, reason)) if was_idle => {
                *reason += ", and mostly waited, as did the interactor. Does it end each question \
                            with a line break, and flush it?";
            }
            // It was stopped for that reason, or it crashed on what the interactor said last.
            Some((Verdict::RuntimeError, _)) if ending == Ending::InteractorFailed => {
                usage.failure = None
            }
            _ => {}
        }
        if ending == Ending::InteractorHangs {
            let reason = format!("it still ran {} s after the program had ended", GRACE.as_secs());
            (interactors.failure, interactors.exit_code) =
                (Some((Verdict::TimeLimit, reason)), None);
        }
        usage.interactor = usage.failure.is_none().then(|| Box::new(interactors));
        Ok(usage)
    }
}
