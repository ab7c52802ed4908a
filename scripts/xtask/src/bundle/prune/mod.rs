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

use super::link::{self, Names};
use super::program::{Program, Purpose};
use crate::rustc::{forcing, primary_ranges, Compilation};
use crate::source::{comments::Comments, tokens, tokens::Token, Edits, Text};
use anyhow::Result;
use outline::{Kind, Node};
use references::Marked;
use std::collections::HashSet;

/// Each round is a run of the compiler. Past this many, what is left is kept.
const MAX_ROUNDS: usize = 12;

pub struct Pruned {
    pub text: Text,
    /// False if pruning had to stop early, because it could not follow the program.
    pub is_complete: bool,
}

/// Most programs need no repair. Then the first round here is the only check of the link.
pub fn prune(mut text: Text, names: &Names, program: &Program, is_careful: bool) -> Result<Pruned> {
    if let Some(pruned) = rounds(&text, program, is_careful)? {
        return Ok(pruned);
    }
    link::repair_clashes(&mut text, names, program)?;
    let is_complete = program.purpose == Purpose::SaveUnpruned;
    Ok(rounds(&text, program, is_careful)?.unwrap_or(Pruned { text, is_complete }))
}

/// `None` if not even `text` itself passes.
fn rounds(text: &Text, program: &Program, is_careful: bool) -> Result<Option<Pruned>> {
    let lints = forcing(["deprecated", "unused_imports", "non_local_definitions"]);
    let flags = [lints, link::flags()].concat();
    let (mut attempt, mut suspects, mut proven) = (text.clone(), HashSet::new(), None);
    for round in (0..MAX_ROUNDS).filter(|_| program.purpose != Purpose::SaveUnpruned) {
        let tokens = tokens::parse(&attempt)?;
        let places = tokens::places(&tokens);
        let Some(nodes) = outline::outline(&attempt, &places, program) else { break };
        let marked = Marked::new(&attempt, &places, &nodes);
        let Ok(compilation) = program.rustc.probe(&marked.text, &flags) else { break };
        if round == 0 && link::check(&compilation, &marked.text, program).is_err() {
            break;
        } else if !compilation.succeeded {
            // Something went that is needed after all. Try again, and keep what the errors name.
            let known = suspects.len();
            suspects.extend(words_of_errors(&compilation, &marked.text));
            let Some(last) = proven.clone().filter(|_| suspects.len() > known) else { break };
            attempt = last;
            continue;
        }
        proven = Some(attempt.clone());

        let Some(findings) = marked.findings(&compilation, &nodes) else { break };
        let needs = needs::needs(&nodes, &findings, &places, &suspects);
        let stays = survivors::survivors(&nodes, &findings, &places, &needs);
        let smaller = attempt.edited(removals(&attempt, &tokens, &nodes, &stays));
        // A later round finds little but the imports that only other imports used. That is not
        // worth a run of the compiler, unless they cause a warning or hold on to a crate.
        let keeps_binary = nodes.iter().zip(stays).all(|(node, stays)| stays || node.krate > 0);
        let gain = attempt.len() - smaller.len();
        let is_last = round > 0 && keeps_binary && !nodes.iter().any(|it| it.names_outside);
        if gain == 0 || is_last && gain < attempt.len() / 20 {
            let text = if is_careful { attempt.clone() } else { smaller };
            return Ok(Some(Pruned { text, is_complete: true }));
        }
        attempt = smaller;
    }
    Ok(proven.map(|text| Pruned { text, is_complete: false }))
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
