//! The code that the standard library might call back into.
//!
//! Which methods of its traits `std` calls varies with its version: `max` has used both `cmp` and
//! `lt`. The judge's compiler is not ours, so none of them may be emptied, nor anything they reach.

use super::outline::{Kind, Node};
use super::survivors::mentions;
use super::words;
use std::collections::{BTreeSet, HashMap};

/// For each node of `text`, whether an impl of an outside trait may reach it. This goes by name.
pub fn reachable(nodes: &[Node], text: &str) -> Vec<bool> {
    let code = |id: usize| &text[nodes[id].range.clone()];
    let is_macro =
        |id: usize| matches!(nodes[id].kind, Kind::Macro | Kind::ExportedMacro | Kind::Invocation);
    let types: BTreeSet<&str> = nodes
        .iter()
        .filter(|node| node.kind == Kind::Type)
        .map(|node| node.name.as_str())
        .collect();
    let unclear =
        (0..nodes.len()).filter(|&id| is_macro(id) && may_define_callbacks(code(id), &types));
    let unclear_sections: BTreeSet<usize> = unclear.map(|id| nodes[id].section).collect();

    let mut by_name: HashMap<(&str, bool), Vec<usize>> = HashMap::new();
    for (id, node) in nodes.iter().enumerate() {
        let mut names = vec![(node.name.as_str(), node.kind == Kind::Member)];
        if is_macro(id) {
            let defined =
                words(code(id)).zip(words(code(id)).skip(1)).filter(|pair| pair.0 == "fn");
            names.extend(defined.flat_map(|(_, name)| [(name, true), (name, false)]));
        }
        names.into_iter().for_each(|name| by_name.entry(name).or_default().push(id));
    }

    let is_callback =
        |id: usize| nodes[id].parent.is_some_and(|parent| nodes[parent].is_of_outside_trait);
    let is_root = |&id: &usize| {
        is_callback(id) || is_macro(id) && unclear_sections.contains(&nodes[id].section)
    };
    let (mut reached, mut pending) =
        (vec![false; nodes.len()], Vec::from_iter((0..nodes.len()).filter(is_root)));
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut reached[id], true) {
            continue;
        }
        let uses = match nodes[id].kind {
            Kind::Import => nodes[id].paths[0].last().map_or("", String::as_str),
            // From the body on: a function's own name is not a call.
            Kind::Member | Kind::Value => {
                code(id).find(['{', '=']).map_or("", |start| &code(id)[start..])
            }
            _ if is_macro(id) => code(id),
            _ => "",
        };
        for mention in mentions(uses, nodes[id].section) {
            pending.extend(
                by_name.get(&(mention.name.as_str(), mention.is_member)).into_iter().flatten(),
            );
        }
    }
    reached
}

/// Whether a macro may implement a trait that is not among `types`, or names its functions freely.
fn may_define_callbacks(code: &str, types: &BTreeSet<&str>) -> bool {
    let is_outside = |header: &str| {
        let header = header.split('{').next().unwrap_or_default();
        let name = words(header).zip(words(header).skip(1)).find(|pair| pair.1 == "for");
        // Behind generic arguments, the word before `for` is not the trait's name.
        name.is_some_and(|(name, _)| {
            !types.contains(name)
                || header.contains(">for")
                || header.contains(&format!("${name} for"))
        })
    };
    code.contains("fn$") || code.split("impl").skip(1).any(is_outside)
}
