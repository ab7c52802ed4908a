//! Walks the code of two programs side by side, from their roots.
//!
//! Two symbols are a pair if they stand in the same place of a pair of lines. So the symbols
//! themselves, which have hashes and numbers in them, play no part.

use crate::rustc::code::{Code, Kind, Line, CRATE};
use itertools::Itertools;
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct Difference<'a> {
    /// The function or the static of the first program that has it, or that leads to it.
    pub owner: &'a str,
    /// Where it is, if the two have the same form and differ only there.
    pub spot: Option<Spot<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Spot<'a> {
    pub symbol: &'a str,
    pub line: usize,
    pub part: Part,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Part {
    Value(usize),
    Symbol(usize),
    /// The line is a string, and has another length.
    All,
}

pub fn differences<'a>(first: &'a Code, second: &Code) -> Vec<Difference<'a>> {
    let at_the_root = Difference { owner: "", spot: None };
    if !first.has_main() || first.roots().len() != second.roots().len() {
        return vec![at_the_root];
    }
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    // Each pair comes with the place where it is used.
    let roots = first.roots().into_iter().zip(second.roots());
    let mut waiting = Vec::from_iter(roots.map(|pair| (pair, at_the_root)));
    while let Some((pair @ (symbol, other_symbol), used_at)) = waiting.pop() {
        if !seen.insert(pair) {
            continue;
        }
        let (one, other) = match (first.get(symbol), second.get(other_symbol)) {
            (Some(one), Some(other)) if one.name == other.name => (one, other),
            // A local value whose name needs quotes.
            (None, None) if symbol == other_symbol => continue,
            // The length of a text can be a part of the name of a function of `std`.
            (Some(one), Some(other))
                if !one.name.contains(CRATE) && !other.name.contains(CRATE) =>
            {
                seen.remove(&pair);
                found.push(used_at);
                continue;
            }
            _ => {
                found.push(Difference { spot: None, ..used_at });
                continue;
            }
        };
        let owner = if one.name.is_empty() { used_at.owner } else { &one.name };
        // A library can lend its copy of a generic function. Then the name says all about it.
        if one.kind == Kind::External || other.kind == Kind::External {
            continue;
        }
        let lines = one.lines.iter().zip(&other.lines);
        let is_alike = one.lines.len() == other.lines.len()
            && lines.clone().all(|(one, other)| one.symbols.len() == other.symbols.len());
        if !is_alike {
            found.push(Difference { owner, spot: None });
            continue;
        }
        for (line, (one, other)) in lines.enumerate() {
            // A failed assertion quotes its source, whose paths may have changed.
            if first.fails_an_assertion(one) && second.fails_an_assertion(other) {
                continue;
            }
            let at = |part: Part| Difference { owner, spot: Some(Spot { symbol, line, part }) };
            if !one.has_the_text_of(other) {
                found.extend(changed_parts(one, other).into_iter().map(at));
            }
            for (index, (used, other_used)) in one.symbols.iter().zip(&other.symbols).enumerate() {
                waiting.push(((used, other_used), at(Part::Symbol(index))));
            }
        }
    }
    found
}

fn changed_parts(one: &Line, other: &Line) -> Vec<Part> {
    let (old, new) = (one.values(), other.values());
    match old.len() == new.len() {
        true => old.iter().zip(&new).positions(|(old, new)| old != new).map(Part::Value).collect(),
        false => vec![Part::All],
    }
}
