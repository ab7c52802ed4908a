//! Removes the items that the program certainly does not need.
//!
//! The compiler resolves every name. With each item marked `#[deprecated]`, its warnings say
//! exactly which code refers to which item (`references`). What `main` cannot reach by those goes
//! (`needs`). That leaves imports unused, so it repeats, and only a text that compiled is kept.

mod impls;
mod needs;
mod outline;
mod references;
mod rules;
mod survivors;

use super::{check, krate::Crate};
use crate::rustc::{forcing, Rustc};
use crate::source::{comments::Comments, tokens, Edits, Text};
use anyhow::Result;
use outline::{Kind, Node};
use references::Marked;

/// Each round is a run of the compiler. Past this many, what is left is kept.
const MAX_ROUNDS: usize = 8;

/// Returns false if it had to stop early, because it could not follow the program.
pub fn prune(text: &mut Text, crates: &[Crate], rustc: &Rustc) -> Result<bool> {
    let flags = [forcing(["deprecated", "unused_imports"]), check::guard_flags()].concat();
    let mut attempt = text.clone();
    for _ in 0..MAX_ROUNDS {
        let tokens = tokens::parse(&attempt)?;
        let places = tokens::places(&tokens);
        let Some(nodes) = outline::outline(&attempt, &places, crates, rustc) else {
            return Ok(false);
        };
        let marked = Marked::new(&attempt, &places, &nodes);
        let mut compilation = rustc.probe(&marked.text, rustc.judge.edition, &flags)?;
        check::guard(&mut compilation, &marked.text, crates)?;
        if !compilation.succeeded {
            return Ok(false);
        }
        text.clone_from(&attempt);

        let references = marked.references(&compilation, &nodes);
        let needs = needs::needs(&nodes, &references, &places);
        let stays =
            survivors::survivors(&nodes, &references, &needs, &marked.unused_imports(&compilation));
        let edits = removals(&attempt, &Comments::new(&attempt, &places), &nodes, &stays);
        if edits.is_empty() {
            break;
        }
        attempt.apply(edits);
    }
    Ok(true)
}

fn removals(text: &str, comments: &Comments, nodes: &[Node], stays: &[bool]) -> Edits {
    let mut edits = Edits::default();
    for (id, node) in
        nodes.iter().enumerate().filter(|&(id, node)| !stays[id] && stays[node.parent])
    {
        edits.remove(comments.around(node.range.clone()));
        // `{a, b}` without `b` is `{a}`.
        let list = &nodes[node.parent];
        let is_last = list.children.iter().all(|&other| other < id || !stays[other]);
        if list.kind == Kind::Imports && is_last && text[..node.range.start].ends_with(", ") {
            edits.remove(node.range.start - 2..node.range.start);
        }
    }
    edits
}
