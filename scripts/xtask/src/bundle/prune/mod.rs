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

use super::krate::{Crate, OUTSIDE};
use crate::rustc::{forcing, primary_ranges, Compilation, Rustc};
use crate::source::{comments::Comments, tokens, Edits, Text};
use anyhow::Result;
use outline::{Kind, Node};
use references::Marked;
use std::collections::HashSet;

/// Each round is a run of the compiler. Past this many, what is left is kept.
const MAX_ROUNDS: usize = 12;

pub struct Pruned {
    /// It compiles.
    pub text: Text,
    /// It has lost a little more. The last build can find out whether it compiles.
    pub smaller: Option<Text>,
    /// False if pruning had to stop early, because it could not follow the program.
    pub is_complete: bool,
}

/// The first run of the compiler also has the `extra` flags, and serves as the caller's check. If
/// `is_sound` rejects that run, the result is `None`.
pub fn prune(
    text: &Text,
    crates: &[Crate],
    rustc: &Rustc,
    extra: &[String],
    is_sound: &dyn Fn(&Compilation, &Text) -> bool,
) -> Result<Option<Pruned>> {
    let flags =
        [extra, &forcing(["deprecated", "unused_imports", "non_local_definitions"])].concat();
    let (mut attempt, mut suspects, mut good) = (text.clone(), HashSet::new(), None::<Text>);
    for round in 0..MAX_ROUNDS {
        let tokens = tokens::parse(&attempt)?;
        let places = tokens::places(&tokens);
        let Some(nodes) = outline::outline(&attempt, &places, crates, rustc) else { break };
        let marked = Marked::new(&attempt, &places, &nodes);
        let Ok(compilation) = rustc.probe(&marked.text, &flags) else { break };
        if round == 0 && !is_sound(&compilation, &marked.text) {
            break;
        }
        if !compilation.succeeded {
            // Something went that is needed after all. Try again, and keep what the errors name.
            let known = suspects.len();
            suspects.extend(words_of_errors(&compilation, &marked.text));
            if suspects.len() == known {
                break;
            }
            attempt = good.clone().unwrap_or(text.clone());
            continue;
        }
        let text = good.insert(attempt.clone());

        let Some(references) = marked.references(&compilation, &nodes) else { break };
        let far_reaching = marked.far_reaching(&compilation, &nodes);
        let needs = needs::needs(&nodes, &references, &far_reaching, &places, &suspects);
        let unused = marked.unused_imports(&compilation);
        let stays = survivors::survivors(&attempt, &places, &nodes, &references, &needs, &unused);
        let edits = removals(&attempt, &Comments::new(&attempt, &places), &nodes, &stays);
        let touches_binary =
            nodes.iter().zip(&stays).any(|(node, stays)| !stays && node.krate == 0);
        attempt.apply(edits);
        // A later round finds little but the imports that only other imports used. That is not worth
        // a run of the compiler, unless they cause a warning or hold on to a crate.
        let gain = text.len() - attempt.len();
        let is_enough =
            round > 0 && !touches_binary && !text.contains(OUTSIDE) && gain < text.len() / 20;
        if gain == 0 || is_enough {
            let smaller = (gain > 0).then_some(attempt);
            return Ok(good.map(|text| Pruned { text, smaller, is_complete: true }));
        }
    }
    Ok(good.map(|text| Pruned { text, smaller: None, is_complete: false }))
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
