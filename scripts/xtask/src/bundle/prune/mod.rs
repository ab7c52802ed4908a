//! Removes the items that the program certainly does not need.
//!
//! The compiler resolves every name. With each item marked `#[deprecated]`, its warnings say
//! exactly which code refers to which item (`references`). What `main` cannot reach by those goes
//! (`needs`). Where the warnings are not enough, names decide (`doubts`). Removing code leaves
//! imports unused, so all this repeats, and only a text that compiled is kept.

mod contents;
mod doubts;
mod impls;
mod needs;
mod outline;
mod references;
mod rules;
mod survivors;

use super::krate::Crate;
use crate::rustc::{forcing, primary_ranges, Compilation, Rustc};
use crate::source::{comments::Comments, tokens, Edits, Text};
use anyhow::Result;
use outline::{Kind, Node};
use references::Marked;
use std::collections::HashSet;

/// Each round is a run of the compiler. Past this many, what is left is kept.
const MAX_ROUNDS: usize = 12;

/// Returns false if it had to stop early, because it could not follow the program.
pub fn prune(text: &mut Text, crates: &[Crate], rustc: &Rustc) -> Result<bool> {
    let flags = forcing(["deprecated", "unused_imports"]);
    let (mut attempt, mut suspects) = (text.clone(), HashSet::new());
    for round in 0..MAX_ROUNDS {
        let tokens = tokens::parse(&attempt)?;
        let places = tokens::places(&tokens);
        let Some(nodes) = outline::outline(&attempt, &places, crates, rustc) else { break };
        let marked = Marked::new(&attempt, &places, &nodes);
        let Ok(compilation) = rustc.probe(&marked.text, &flags) else { break };
        if !compilation.succeeded {
            // Something went that is needed after all. Try again, and keep what the errors name.
            let known = suspects.len();
            suspects.extend(words_of_errors(&compilation, &marked.text));
            if suspects.len() == known {
                break;
            }
            attempt = text.clone();
            continue;
        }
        text.clone_from(&attempt);

        let Some(references) = marked.references(&compilation, &nodes) else { break };
        let needs = needs::needs(&nodes, &references, &places, &suspects);
        let stays =
            survivors::survivors(&nodes, &references, &needs, &marked.unused_imports(&compilation));
        let edits = removals(&attempt, &Comments::new(&attempt, &places), &nodes, &stays);
        let touches_own =
            nodes.iter().zip(&stays).any(|(node, stays)| !stays && crates[node.krate].is_own());
        attempt.apply(edits);
        // The last 1% of the downloaded crates is not worth another run of the compiler.
        let (before, gain) = (text.len(), text.len() - attempt.len());
        if gain == 0 || round > 0 && !touches_own && gain < before / 100 {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Every word in the errors, and in the first line of the code that they point at.
fn words_of_errors(compilation: &Compilation, text: &str) -> Vec<String> {
    let messages = compilation.errors().flat_map(|error| error.children.iter().chain([error]));
    let texts = messages.flat_map(|message| {
        let code = primary_ranges(message).filter_map(|range| text.get(range)?.lines().next());
        code.chain([message.message.as_str()])
    });
    let words = texts.flat_map(|text| text.split(|it: char| !it.is_alphanumeric() && it != '_'));
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn removals(text: &str, comments: &Comments, nodes: &[Node], stays: &[bool]) -> Edits {
    let mut edits = Edits::default();
    for (id, node) in
        nodes.iter().enumerate().filter(|&(id, node)| !stays[id] && stays[node.parent])
    {
        edits.remove(comments.around(node.range.clone()));
        // `{a, b}` without `b` is `{a}`.
        let list = &nodes[node.parent];
        let is_last = || list.children.iter().all(|&other| other < id || !stays[other]);
        if list.kind == Kind::Imports && is_last() && text[..node.range.start].ends_with(", ") {
            edits.remove(node.range.start - 2..node.range.start);
        }
    }
    edits
}
