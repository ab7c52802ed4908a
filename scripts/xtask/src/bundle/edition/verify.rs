//! Compares a bundle's code with the code of its crates as they were written.
//!
//! The lints leave two changes unfixed: the time of a drop, and `into_iter` in a macro that another
//! crate calls. So only those are looked for, and a refusal names the line where one is found.

use super::drops::moments;
use super::hazards::behaves_differently;
use super::loud::{is_glue, loudnesses};
use crate::bundle::program::Program;
use crate::rustc::code::{numbered_name, Code, Definition, Kind, Line, CRATE};
use crate::source::{Origin, Text};
use crate::threads::together;
use anyhow::{anyhow, ensure, Result};
use itertools::Itertools;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// A line of the bundle's code that does something else than the author's.
enum Change<'a> {
    IntoIter(&'a Line),
    Drop { line: &'a Line, loud_type: &'a str },
}

/// Fails if `moved`, which is the code of `text`, would behave differently from `written`.
pub fn verify(text: &Text, written: &Code, moved: &Code, program: &Program) -> Result<()> {
    ensure!(moved.has_main(), "cannot understand the code that rustc has generated");
    let has_unsafe = text.contains("unsafe");
    if changes(written, moved, has_unsafe).is_empty() {
        return Ok(());
    }
    // This time, each line of the code has its position in the source.
    let moved = program.rustc.emit_code(text, &["-Cdebuginfo=line-tables-only".into()])?.code()?;
    let origin_of = |line: &Line| {
        let (line, column) = moved.position_of(line)?;
        text.locate(line, column)
    };
    let describe = |change: &Change| match *change {
        Change::IntoIter(line) => {
            let origin = origin_of(line).filter(|it| is_older_into_iter(it, program))?;
            let what = "`into_iter` would give values, and not references";
            let remedy = "call `.iter()` or `IntoIterator::into_iter(..)`";
            Some(behaves_differently(&origin, what, remedy, program))
        }
        Change::Drop { line, loud_type } => {
            let what = format!("the `Drop` of `{loud_type}` would run at another time");
            let remedy = "give that value a variable with `let`, and do not leave it in a block's \
                          last expression";
            Some(behaves_differently(&origin_of(line)?, &what, remedy, program))
        }
    };
    let refusal = changes(written, &moved, has_unsafe).iter().find_map(describe);
    let fault =
        || anyhow!("the check of editions finds a change, but not its line; that is its fault");
    Err(refusal.unwrap_or_else(fault))
}

fn changes<'a>(written: &Code, moved: &'a Code, has_unsafe: bool) -> Vec<Change<'a>> {
    let before = functions(written);
    let names = HashSet::<&str>::from_iter(before.iter().map(|(_, it)| &it.name[..]));
    let mut after = functions(moved);
    // A function that is new is only the result of a change elsewhere.
    after.retain(|(_, function)| names.contains(&function.name[..]));

    let old = |function| calls_by_value(function, written).map(|line| ((), line)).collect();
    let new = |function| calls_by_value(function, moved).map(|line| ((), line)).collect();
    let lines = changed_lines(&summaries(&before, old), &summaries(&after, new));
    let mut changes = Vec::from_iter(lines.into_iter().map(Change::IntoIter));

    let (was, is) = together(|| loudnesses(written, has_unsafe), || loudnesses(moved, has_unsafe));
    for (was, is) in was.iter().zip(&is) {
        let old = summaries(&before, |function| moments(function, was));
        let new = summaries(&after, |function| moments(function, is));
        for line in changed_lines(&old, &new) {
            changes.extend(is.dropped_by(line).map(|loud_type| Change::Drop { line, loud_type }));
        }
    }
    changes
}

/// The functions that may be written in the bundle. Those of `std` have their own edition.
fn functions(code: &Code) -> Vec<(&str, &Definition)> {
    let mut all = code.reachable();
    all.retain(|(_, it)| it.kind == Kind::Function && it.name.contains(CRATE) && !is_glue(it));
    all
}

/// The facts about one function that are compared, and the line of each.
struct Summary<'a, T> {
    name: &'a str,
    facts: Vec<T>,
    lines: Vec<&'a Line>,
}

fn summaries<'a, T: Clone + Eq + Hash>(
    functions: &[(&str, &'a Definition)],
    facts_of: impl Fn(&'a Definition) -> Vec<(T, &'a Line)>,
) -> Vec<Summary<'a, T>> {
    let mut seen = HashSet::new();
    let summaries = functions.iter().filter_map(|&(symbol, function)| {
        let (facts, lines): (Vec<_>, _) = facts_of(function).into_iter().unzip();
        // Two crates can each have a copy of one generic function.
        let is_new = !facts.is_empty() && seen.insert((numbered_name(symbol), facts.clone()));
        is_new.then_some(Summary { name: &function.name, facts, lines })
    });
    summaries.collect()
}

/// The lines of each `new` summary that has no twin among the `old`. The closures of one function
/// share a name, so the twins are counted.
fn changed_lines<'a, T: Eq + Hash>(old: &[Summary<T>], new: &[Summary<'a, T>]) -> Vec<&'a Line> {
    let before: HashMap<_, usize> = old.iter().map(|it| (it.name, &it.facts)).counts();
    let after: HashMap<_, usize> = new.iter().map(|it| (it.name, &it.facts)).counts();
    let changed = new
        .iter()
        .filter(|it| after.get(&(it.name, &it.facts)) > before.get(&(it.name, &it.facts)));
    let lines = changed.flat_map(|new| {
        let is_known =
            |fact: &T| old.iter().any(|it| it.name == new.name && it.facts.contains(fact));
        // The line that has really changed comes first.
        new.facts.iter().zip(&new.lines).sorted_by_key(|(fact, _)| is_known(fact))
    });
    lines.map(|(_, &line)| line).collect()
}

/// The calls of `into_iter` that take an array or a boxed slice by value.
fn calls_by_value<'a>(function: &'a Definition, code: &'a Code) -> impl Iterator<Item = &'a Line> {
    function.lines.iter().filter(|line| {
        let callee = line.symbols.iter().flat_map(|symbol| code.get(symbol));
        let mut names = callee.filter_map(|it| it.name.strip_suffix("IntoIterator>::into_iter"));
        names.any(|name| name.starts_with("<[") || name.starts_with("<alloc::boxed::Box<["))
    })
}

/// A `for` loop calls `into_iter` too, and means the same in every edition.
fn is_older_into_iter(Origin { file, offset }: &Origin, program: &Program) -> bool {
    let is_written = file.text.get(*offset..).is_some_and(|rest| rest.starts_with("into_iter"));
    is_written && program.is_moved(&program.crates[file.krate])
}
