//! Guesses which items the program does not need, and removes them. `confirm` checks the guess.
//!
//! The compiler resolves every name. With each item marked `#[deprecated]`, its warnings say which
//! code refers to which item (`references`). What `main` cannot reach by those goes (`needs`).
//! Where there are no warnings, names decide: for what a macro generates (`calls`), and for code
//! that is not compiled here (`unseen`). Removing code leaves imports unused, so all this repeats.

mod analysis;
mod calls;
mod contents;
mod headers;
mod needs;
mod outline;
mod owners;
mod references;
mod rules;
mod survivors;
mod suspects;
mod unseen;

use super::program::{Program, Purpose};
use crate::rustc::forcing;
use crate::source::{comments::Comments, tokens, tokens::Token, Edits, Text};
use anyhow::Result;
use contents::Contents;
use outline::{Kind, Node};
use references::Marked;
pub use suspects::Suspects;

/// Each round is a run of the compiler. Past this many, what is left is kept.
const MAX_ROUNDS: usize = 12;

pub struct Pruned {
    pub text: Text,
    /// False if pruning had to stop early, because it could not follow the program.
    pub is_complete: bool,
}

/// `None` if nothing is to be pruned, or if not even `whole` can be followed.
pub fn prune(whole: &Text, program: &Program, suspects: &mut Suspects) -> Result<Option<Pruned>> {
    if program.purpose == Purpose::SaveUnpruned {
        return Ok(None);
    }
    let flags = forcing(["deprecated", "unused_imports"]);
    let mut attempt = whole.clone();
    let mut compiled = None;
    for round in 0..MAX_ROUNDS {
        let tokens = tokens::parse(&attempt)?;
        let places = tokens::places(&tokens);
        let Some(nodes) = outline::outline(&attempt, &places, program) else { break };
        let marked = Marked::new(&attempt, &places, &nodes);
        let Ok(compilation) = program.rustc.probe(&marked.text, &flags) else { break };
        if !compilation.succeeded {
            // Something went that is needed after all. Try again, and keep what the errors name.
            match compiled.clone() {
                Some(last) if suspects.add_errors(&compilation, &marked.text) => attempt = last,
                _ => break,
            }
            continue;
        }
        compiled = Some(attempt.clone());

        let Some(findings) = marked.findings(&compilation, &nodes) else { break };
        let contents = Contents::new(&nodes, &findings.references, &places);
        let needs = needs::needs(&contents, suspects);
        let stays = survivors::survivors(&contents, &findings, &places, &needs);
        let smaller = attempt.edited(removals(&attempt, &tokens, &nodes, &stays));
        let gain = attempt.len() - smaller.len();
        if gain == 0 || round > 0 && gain < attempt.len() / 20 && is_settled(&nodes, &stays) {
            return Ok(Some(Pruned { text: smaller, is_complete: true }));
        }
        attempt = smaller;
    }
    Ok(compiled.map(|text| Pruned { text, is_complete: false }))
}

/// After a small gain, the next round would find little but the imports that only other imports
/// used. Those matter only if they cause a warning in the binary, or hold on to a crate.
fn is_settled(nodes: &[Node], stays: &[bool]) -> bool {
    let keeps_binary = nodes.iter().zip(stays).all(|(node, &stays)| stays || node.krate > 0);
    keeps_binary && !nodes.iter().any(|node| node.names_outside)
}

fn removals(text: &str, tokens: &[Token], nodes: &[Node], stays: &[bool]) -> Edits {
    let (comments, mut edits) = (Comments::new(text, tokens), Edits::default());
    for (id, node) in nodes.iter().enumerate().filter(|&(id, it)| !stays[id] && stays[it.parent]) {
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
