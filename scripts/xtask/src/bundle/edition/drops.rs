//! Tells when each loud drop of a function happens, in a form that is the same in every edition.
//!
//! A function is reduced to its *events*: its loud drops, and the lines that could notice them. An
//! event's *depth* is the length of the shortest way to it. A drop is then described by the events
//! that can come directly before it. That needs no names, so it does not matter which function an
//! edition calls for a panic, or how the compiler numbers its blocks.
//!
//! ```text
//! { Out::new().put() } + size()      2021:  new (1), put (2), size (3), drop after depth 3
//!                                    2024:  new (1), put (2), drop after depth 2, size
//! ```

use super::loud::Loudness;
use crate::rustc::code::{Definition, Flow, Line};
use itertools::Itertools;
use std::collections::{BTreeSet, HashSet};

/// One way in which a function comes to a loud drop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Moment {
    /// Which of the function's loud variables is dropped. They count in the order of the source.
    variable: usize,
    after: Event,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Event {
    DropOf { variable: usize },
    Other { depth: Depth },
}

/// Reads and writes count only from the last call, because a fix of rustc's may add one elsewhere.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Depth {
    calls: usize,
    accesses: usize,
}

/// All moments of `function` in a fixed order, each with the line of its drop.
pub fn moments<'a>(function: &'a Definition, loudness: &Loudness) -> Vec<(Moment, &'a Line)> {
    if loudness.is_silent()
        || !function.symbols().any(|symbol| loudness.loud_type(symbol).is_some())
    {
        return Vec::new();
    }
    let lines = &function.lines;
    let flow = Flow::new(lines);
    let is_drop = |at: usize| at > 0 && loudness.dropped_by(&lines[at]).is_some();
    let steps = steps(lines, &flow, |at| is_drop(at) || loudness.may_notice(&lines[at], &flow));

    let drops = steps.iter().map(|step| step.to).filter(|&at| is_drop(at));
    let variables = drops.map(|at| flow.variable_of(&lines[at])).sorted().dedup().collect_vec();
    let variable_at =
        |at: usize| variables.partition_point(|it| *it < flow.variable_of(&lines[at]));
    let moment_of = |step: &Step| {
        let after = match is_drop(step.from) {
            true => Event::DropOf { variable: variable_at(step.from) },
            false => Event::Other { depth: step.depth },
        };
        Moment { variable: variable_at(step.to), after }
    };
    // The compiler may copy the drops for each way out of a block, but it never copies a call.
    let call_before = |step: &Step| {
        (!is_drop(step.from) && !flow.touches_memory(&lines[step.from])).then_some(step.from)
    };
    let to_drops = steps.iter().filter(|step| is_drop(step.to));
    let different = to_drops.unique_by(|step| (moment_of(step), call_before(step)));
    different.map(|step| (moment_of(step), &lines[step.to])).sorted_by_key(|it| it.0).collect()
}

/// The event in line `to` can come directly after the one in line `from`, which has this `depth`.
struct Step {
    from: usize,
    depth: Depth,
    to: usize,
}

/// Dijkstra's search from the function's heading, from each event to the next ones.
fn steps(lines: &[Line], flow: &Flow, is_event: impl Fn(usize) -> bool) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut done = HashSet::new();
    let mut nearest = BTreeSet::from([(Depth::default(), 0)]);
    while let Some((depth, from)) = nearest.pop_first() {
        if !done.insert(from) {
            continue;
        }
        for to in next_events(from, flow, &is_event) {
            steps.push(Step { from, depth, to });
            let next_depth = match flow.touches_memory(&lines[to]) {
                true => Depth { accesses: depth.accesses + 1, ..depth },
                false => Depth { calls: depth.calls + 1, accesses: 0 },
            };
            nearest.insert((next_depth, to));
        }
    }
    steps
}

fn next_events(from: usize, flow: &Flow, is_event: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    let mut waiting = flow.after(from);
    while let Some(at) = waiting.pop() {
        match seen.insert(at) {
            true if is_event(at) => found.push(at),
            true => waiting.extend(flow.after(at)),
            false => {}
        }
    }
    found
}
