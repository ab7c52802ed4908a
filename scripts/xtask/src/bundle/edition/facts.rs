//! What an edition can change in the generated code, and a program's output can show.
//!
//! Edition 2024 moves many drops, and most of them do not matter. So a function is reduced to its
//! *events*, which are its calls and its uses of statics. Of the drops, only the loud ones count.
//! The facts say which events can come directly before and after each of those.

use super::loud::{is_drop, loud_drops};
use crate::rustc::code::{Code, Definition, Kind, Line, CRATE};
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact<'a> {
    /// What `into_iter` means for an array or a boxed slice depends on the edition.
    Iterates { function: &'a str, callee: &'a str },
    /// One of the two events is a drop that reaches the `Drop` of the type `loud`.
    Follows { function: &'a str, first: String, second: String, loud: &'a str },
}

#[derive(Clone)]
struct Event<'a> {
    /// It tells this event from the others of its function, and is the same in each edition.
    label: String,
    line: &'a Line,
    /// For a loud drop, the type with the `Drop`.
    loud: Option<&'a str>,
}

/// The lines of a function between two jumps.
#[derive(Default)]
struct Block<'a> {
    lines: Vec<&'a Line>,
    /// Where it jumps to, unless it panics.
    next: Vec<&'a str>,
}

/// Each fact, with the line that it is about.
pub type Facts<'a> = BTreeMap<Fact<'a>, &'a Line>;

pub fn facts(code: &Code) -> Facts<'_> {
    let (loud, mut facts) = (loud_drops(code), Facts::new());
    for (_, function) in code.reachable() {
        if function.kind != Kind::Function || !function.name.contains(CRATE) || is_drop(function) {
            continue;
        }
        for line in &function.lines[1..] {
            let callee = callee(line).and_then(|symbol| code.get(symbol)).map(|it| &it.name[..]);
            if let Some(callee) = callee.filter(|name| name.ends_with("::into_iter")) {
                facts.insert(Fact::Iterates { function: &function.name, callee }, line);
            }
        }
        if function.symbols().any(|symbol| loud.contains_key(&symbol[..])) {
            add_order(
                function,
                &mut Events { code, loud: &loud, counts: HashMap::new() },
                &mut facts,
            );
        }
    }
    facts
}

/// Follows every way through `function`, and remembers the last event on that way.
fn add_order<'a>(function: &'a Definition, reader: &mut Events<'a, '_>, facts: &mut Facts<'a>) {
    let (blocks, mut events, mut seen) = (blocks(function), HashMap::new(), HashSet::new());
    let start = Event { label: "start".to_owned(), line: &function.lines[0], loud: None };
    let mut waiting = Vec::from_iter(function.lines.get(1).and_then(label).map(|it| (it, start)));
    while let Some((name, mut last)) = waiting.pop() {
        let Some(block) = blocks.get(name) else { continue };
        if !seen.insert((name, last.label.clone())) {
            continue;
        }
        let read = || Vec::from_iter(block.lines.iter().filter_map(|line| reader.event(line)));
        for event in events.entry(name).or_insert_with(read).iter() {
            if let Some((loud, line)) =
                [event, &last].iter().find_map(|it| Some((it.loud?, it.line)))
            {
                let (first, second) = (last.label, event.label.clone());
                facts.insert(Fact::Follows { function: &function.name, first, second, loud }, line);
            }
            last = event.clone();
        }
        waiting.extend(block.next.iter().map(|&next| (next, last.clone())));
    }
}

fn blocks(function: &Definition) -> HashMap<&str, Block<'_>> {
    let (mut blocks, mut name) = (HashMap::<&str, Block>::new(), "");
    for line in &function.lines[1..] {
        name = label(line).unwrap_or(name);
        let block = blocks.entry(name).or_default();
        let ordinary = line.shape.split("unwind label").next().unwrap_or_default();
        let targets = ordinary.split("label %").skip(1);
        block.next.extend(targets.filter_map(|it| it.split([' ', ',']).next()));
        block.lines.push(line);
    }
    blocks
}

/// The name of the block that starts at this line.
fn label(line: &Line) -> Option<&str> {
    line.shape.split_once(':').filter(|_| !line.shape.starts_with(' ')).map(|(name, _)| name)
}

fn callee(line: &Line) -> Option<&str> {
    let (before, _) = line.shape.split_once("@(")?;
    line.symbols.get(before.matches('@').count()).map(String::as_str)
}

/// Reads the events of one function.
struct Events<'a, 'b> {
    code: &'a Code,
    loud: &'b HashMap<&'a str, &'a str>,
    /// How many events of each name there have been.
    counts: HashMap<&'a str, usize>,
}

impl<'a> Events<'a, '_> {
    fn event(&mut self, line: &'a Line) -> Option<Event<'a>> {
        if let Some(&loud) = callee(line).and_then(|symbol| self.loud.get(symbol)) {
            // One value may be dropped in several places, so its variable tells it from the others.
            let variable = line.shape.rsplit('%').next()?;
            return Some(Event { label: format!("drop {variable}"), line, loud: Some(loud) });
        }
        let name = self.name_of(line)?;
        let count = self.counts.entry(name).or_default();
        *count += 1;
        Some(Event { label: format!("{name} {count}"), line, loud: None })
    }

    /// `None` for a line that is no event.
    fn name_of(&self, line: &Line) -> Option<&'a str> {
        let has_word = |word: &str| line.shape.split(' ').any(|it| it == word);
        let mut symbols = callee(line).into_iter().chain(line.symbols.iter().map(String::as_str));
        match symbols.find_map(|it| self.code.get(it).filter(|it| !it.name.is_empty())) {
            Some(used) if is_drop(used) || used.name.starts_with("llvm.") => None,
            Some(used) => Some(&used.name),
            None => ["call", "invoke", "ret"].into_iter().any(has_word).then_some("other"),
        }
    }
}
