//! Runs a program and its interactor, each with the other's output as its input.
//!
//! If the program crashed and the interactor saw its input end, the interactor would reject, and
//! the crash would look like a wrong answer. So all text goes through a relay, and the interactor
//! sees that end only if the program has ended well. The program sees the end of its own input at
//! once, because a rejection counts whatever the program does next.

use super::process::{Process, Watch};
use super::relay::{Relay, Transcript};
use super::{clock::Clock, tree::Tree, POLL};
use crate::judge::job::{Job, Usage, Verdict};
use anyhow::{bail, ensure, Context, Result};
use std::process::{ChildStdin, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};
use wait4::ResUse;

/// How long the interactor may go on after the program has ended.
const GRACE: Duration = Duration::from_secs(10);
/// Two sides that sleep between their words reach no other limit.
const LONGEST_MINUTES: u64 = 10;

/// A look at the processes takes a core from the two sides. So while they exchange this many
/// messages in each `POLL`, the looks are `LIVELY_POLL` apart.
const LIVELY_MESSAGES: usize = 100;
const LIVELY_POLL: Duration = Duration::from_millis(200);

const PROGRAM: usize = 0;
const INTERACTOR: usize = 1;
const MARKS: [&str; 2] = ["program:    ", "interactor: "];

enum Event {
    Ended(usize, Result<ResUse>),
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
    /// With the likely cause.
    Stalled(&'static str),
}

struct Side<'a> {
    job: &'a Job,
    pid: u32,
    stack_note: Option<String>,
    watch: Watch,
    /// It carries the other side's words to this one.
    relay: &'a Relay<'a>,
    end: Option<ResUse>,
    ended_at: Option<Instant>,
}

struct Dialogue<'a> {
    sides: [Side<'a>; 2],
    transcript: &'a Transcript,
    clock: Clock,
    is_stalled: bool,
    start: Instant,
    last_look: Instant,
    /// How many there were at the last poll.
    messages: usize,
    /// The interactor's input, from when nothing more will come until it may be closed.
    held_input: Option<ChildStdin>,
}

pub fn run(program: &Job, interactor: &Job, is_interrupted: &AtomicBool) -> Result<Usage> {
    let transcript = &Transcript::create(&program.dialogue())?;
    let start = |job: &Job| Process::start(job, Stdio::piped(), Stdio::piped());
    let interactor_process = start(interactor).context("cannot run the interactor")?;
    let program_process = start(program).inspect_err(|_| Tree::below_this_process().kill())?;
    let mut processes = [program_process, interactor_process];
    let jobs = [program, interactor];
    let relays = &[INTERACTOR, PROGRAM].map(|speaker| Relay::new(MARKS[speaker], transcript));
    let sides = [PROGRAM, INTERACTOR].map(|it| Side::new(jobs[it], &processes[it], &relays[it]));
    let mut dialogue = Dialogue::new(sides, transcript);

    let (sender, events) = mpsc::channel();
    let ending = thread::scope(|scope| {
        for (speaker, listener) in [(PROGRAM, INTERACTOR), (INTERACTOR, PROGRAM)] {
            let from = processes[speaker].child.stdout().take().expect("it is piped");
            let mut to = processes[listener].child.stdin().take().expect("it is piped");
            let sender: Sender<Event> = sender.clone();
            scope.spawn(move || {
                let relayed = relays[listener].run(from, &mut to, &jobs[speaker].stdout);
                sender.send(Event::Delivered(listener, relayed.map(|()| to)))
            });
        }
        for (side, process) in processes.iter_mut().enumerate() {
            let sender = sender.clone();
            scope.spawn(move || sender.send(Event::Ended(side, process.wait().map(|it| it.0))));
        }
        drop(sender);
        let ending = dialogue.follow(&events, is_interrupted);
        dialogue.stop(&events).and(ending)
    })?;
    transcript.flush()?;
    dialogue.usage(ending)
}

impl<'a> Side<'a> {
    fn new(job: &'a Job, process: &Process, relay: &'a Relay) -> Self {
        let stack_note = process.stack_note.clone();
        Self {
            job,
            pid: process.child.id(),
            stack_note,
            watch: Watch::default(),
            relay,
            end: None,
            ended_at: None,
        }
    }

    fn processor_time(&self) -> Duration {
        let at_the_end = self.end.as_ref().map(|end| end.rusage.utime + end.rusage.stime);
        self.watch.processor_time().max(at_the_end.unwrap_or_default())
    }

    /// `None` while it runs.
    fn has_ended_well(&self) -> Option<bool> {
        self.end.as_ref().map(|end| end.status.success())
    }

    fn is_over_a_limit(&self) -> bool {
        self.watch.breach(self.job, self.processor_time()).is_some()
    }

    fn usage(&self) -> Result<Usage> {
        let end = self.end.as_ref().context("a process was not seen to end")?;
        Ok(self.watch.usage(self.job, end, self.processor_time(), self.stack_note.clone()))
    }
}

impl<'a> Dialogue<'a> {
    fn new(sides: [Side<'a>; 2], transcript: &'a Transcript) -> Self {
        let now = Instant::now();
        Self {
            clock: Clock::new(Duration::from_millis(sides[PROGRAM].job.limits.time_ms), now),
            sides,
            transcript,
            is_stalled: false,
            start: now,
            last_look: now,
            messages: 0,
            held_input: None,
        }
    }

    fn follow(&mut self, events: &Receiver<Event>, is_interrupted: &AtomicBool) -> Result<Ending> {
        while !is_interrupted.load(Relaxed) {
            match events.recv_timeout(POLL) {
                Ok(event) => self.record(event)?,
                Err(_) => self.poll(),
            }
            if self.sides[PROGRAM].has_ended_well() == Some(true) {
                self.held_input = None;
            }
            if let Some(ending) = self.ending() {
                return Ok(ending);
            }
            let minutes = self.start.elapsed().as_secs() / 60;
            ensure!(
                minutes < LONGEST_MINUTES,
                "the dialogue still went on after {minutes} minutes"
            );
        }
        bail!("the run was interrupted")
    }

    /// The table of verdicts. `None` while the dialogue goes on.
    fn ending(&self) -> Option<Ending> {
        let [program, interactor] = &self.sides;
        let is_overdue = program.ended_at.is_some_and(|end| end.elapsed() > GRACE);
        match (program.has_ended_well(), interactor.has_ended_well()) {
            _ if program.is_over_a_limit() => Some(Ending::ProgramFailed),
            _ if interactor.is_over_a_limit() => Some(Ending::InteractorFailed),
            (_, Some(false)) => Some(Ending::InteractorFailed),
            (Some(_), Some(true)) => Some(Ending::BothEnded),
            // The interactor may still reject what came before the crash. That then comes first.
            (Some(false), None) => (self.is_stalled || is_overdue).then_some(Ending::ProgramFailed),
            (Some(true), None) => is_overdue.then_some(Ending::InteractorHangs),
            (None, _) => self.is_stalled.then(|| Ending::Stalled(self.cause_of_stall())),
        }
    }

    fn cause_of_stall(&self) -> &'static str {
        let [program, interactor] = &self.sides;
        if program.relay.is_held_up() {
            "The program does not read what the interactor says."
        } else if interactor.end.is_some() || interactor.relay.is_held_up() {
            "The interactor no longer listens, but the program does not end."
        } else {
            "Does the program end each question with a line break, and flush it?"
        }
    }

    fn record(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Delivered(PROGRAM, input) => drop(input?),
            Event::Delivered(_, input) => self.held_input = Some(input?),
            Event::Ended(side, end) => {
                self.sides[side].end = Some(end?);
                self.sides[side].ended_at = Some(Instant::now());
            }
        }
        Ok(())
    }

    fn poll(&mut self) {
        let messages = self.transcript.messages();
        let is_lively =
            messages - std::mem::replace(&mut self.messages, messages) >= LIVELY_MESSAGES;
        if is_lively && self.last_look.elapsed() < LIVELY_POLL {
            return;
        }
        let [program, interactor] = &mut self.sides;
        let (interactors_tree, programs_tree) = Tree::below_this_process().split(interactor.pid);
        program.watch.look_at(&programs_tree);
        interactor.watch.look_at(&interactors_tree);
        self.last_look = Instant::now();
        let work = program.processor_time() + interactor.processor_time();
        self.is_stalled = self.clock.is_stalled(self.transcript.messages(), work, self.last_look);
    }

    /// Stops both sides, and waits until their threads have ended.
    fn stop(&mut self, events: &Receiver<Event>) -> Result<()> {
        let mut result = Ok(());
        let mut must_kill = self.sides.iter().any(|side| side.end.is_none());
        loop {
            if must_kill {
                Tree::below_this_process().kill();
            }
            let event = events.recv_timeout(POLL);
            // A process that has left its group may still hold a pipe open.
            must_kill = event.is_err();
            match event {
                Ok(event) => result = result.and(self.record(event)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return result,
            }
        }
    }

    /// The program's usage. It has the interactor's, if the verdict depends on that.
    fn usage(&self, ending: Ending) -> Result<Usage> {
        let mut usage = self.sides[PROGRAM].usage()?;
        let mut interactors = self.sides[INTERACTOR].usage()?;
        match ending {
            Ending::Stalled(cause) => {
                let seconds = self.clock.longest_quiet.as_secs_f64();
                let reason = format!("neither side has spoken or worked for {seconds} s. {cause}");
                usage.failure = Some((Verdict::TimeLimit, reason));
            }
            // It was stopped for that reason, or it crashed on what the interactor said last.
            Ending::InteractorFailed => {
                _ = usage.failure.take_if(|it| it.0 == Verdict::RuntimeError)
            }
            Ending::InteractorHangs => {
                let reason =
                    format!("it still ran {} s after the program had ended", GRACE.as_secs());
                interactors.failure = Some((Verdict::TimeLimit, reason));
                interactors.exit_code = None;
            }
            Ending::BothEnded | Ending::ProgramFailed => {}
        }
        usage.interactor = usage.failure.is_none().then(|| Box::new(interactors));
        Ok(usage)
    }
}
