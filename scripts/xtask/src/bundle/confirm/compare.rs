//! Walks the code of two programs side by side, from their roots.
//!
//! Two symbols are a pair if they stand in the same place of a pair of lines. So the symbols
//! themselves, which have hashes and numbers in them, play no part.

use crate::rustc::code::{Code, Kind, CRATE};
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub struct Difference<'a> {
    /// The function or the static of the first program that has it, or that leads to it.
    pub owner: &'a str,
    /// The symbol and the number of the line, if only the text of that line differs.
    pub line: Option<(&'a str, usize)>,
}

pub fn differences<'a>(first: &'a Code, second: &Code) -> Vec<Difference<'a>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    if first.roots.len() != second.roots.len() {
        return vec![Difference { owner: "", line: None }];
    }
    // Each pair comes with the place where it is used.
    let roots = first.roots.iter().zip(&second.roots);
    let mut waiting =
        Vec::from_iter(roots.map(|pair| (pair, Difference { owner: "", line: None })));
    while let Some((pair @ (symbol, other_symbol), used_at)) = waiting.pop() {
        let owner = used_at.owner;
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
                found.push(Difference { owner, line: None });
                continue;
            }
        };
        let owner = if one.name.is_empty() { owner } else { &one.name };
        // A library can lend its copy of a generic function. Then the name says all about it.
        if one.kind == Kind::External || other.kind == Kind::External {
            continue;
        }
        let lines = one.lines.iter().zip(&other.lines);
        let is_alike = one.lines.len() == other.lines.len()
            && lines.clone().all(|(one, other)| one.symbols.len() == other.symbols.len());
        if !is_alike {
            found.push(Difference { owner, line: None });
            continue;
        }
        for (number, (one, other)) in lines.enumerate() {
            let here = Difference { owner, line: Some((symbol, number)) };
            if one.shape != other.shape {
                found.push(here);
            }
            waiting.extend(one.symbols.iter().zip(&other.symbols).map(|pair| (pair, here)));
        }
    }
    found
}
