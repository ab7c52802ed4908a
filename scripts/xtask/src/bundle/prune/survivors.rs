//! Decides what stays: the needed items, the imports in use, and the modules on their paths.

use super::outline::{module_of, node_at, Kind, Node};
use super::references::{Findings, Reference};
use super::{needs::Needs, rules::Rules};
use crate::source::tokens::Place;
use std::{collections::HashSet, iter::successors};

/// For each node, whether it stays.
pub fn survivors(nodes: &[Node], found: &Findings, places: &[Place], needs: &Needs) -> Vec<bool> {
    let mut targets: Vec<Vec<&Reference>> = vec![Vec::new(); nodes.len()];
    found.references.iter().for_each(|reference| targets[reference.from].push(reference));
    let in_doubt = nodes.iter().zip(&needs.is_in_doubt).filter(|(_, &is_in_doubt)| is_in_doubt);
    // A private import can be used only from inside its module.
    let holders = |(node, _): (&Node, _)| {
        successors(Some(node.parent), |&id| (id > 0).then(|| nodes[id].parent))
    };
    let around_doubt: HashSet<usize> = in_doubt.flat_map(holders).collect();
    let holder = |place: &Place| node_at(nodes, place.range.start);
    // What these lead to has no mark: it is from `std`, or a macro has generated it.
    let is_unmarked = |&id: &usize| nodes[id].segment > 0 && targets[id].is_empty();
    let unmarked: HashSet<_> =
        (0..nodes.len()).filter(is_unmarked).map(|id| &nodes[id].name).collect();
    let mut rules = Rules::new();
    for (id, node) in nodes.iter().enumerate() {
        rules.add([id], node.parent);
        if needs.is_needed[id] {
            rules.add([], id);
        }
        let Node { kind: Kind::Import, is_public, .. } = *node else { continue };
        let module = module_of(nodes, id);
        // If such an import went, a constant in a pattern could become a variable.
        let has_target = targets[id].is_empty()
            || !node.name.is_empty() && unmarked.contains(&node.name)
            || targets[id].iter().any(|it| it.names_module || needs.is_needed[it.to]);
        // Unseen code can use a glob or a trait without its name.
        let is_nameless = node.name.is_empty() || targets[id].is_empty();
        let is_near_doubt = around_doubt.contains(if is_public { &0 } else { &module });
        let is_in_doubt =
            is_nameless && is_near_doubt || targets[id].iter().any(|it| needs.is_in_doubt[it.to]);
        let is_empty = |it: &Reference| it.names_module && nodes[it.to].children.is_empty();
        let is_empty_glob = node.name.is_empty() && matches!(targets[id][..], [it] if is_empty(it));
        if found.is_unused(node) && (!is_in_doubt || is_empty_glob) {
            continue;
        } else if node.names_outside {
            // Even unseen code has to write a crate's name to use it.
            let uses = places.iter().filter(|place| place.is(&node.name));
            uses.for_each(|place| rules.add([holder(place)], id));
        } else if has_target {
            rules.add((!is_public).then_some(module), id);
            targets[id].iter().filter(|it| it.names_module).for_each(|it| rules.add([id], it.to));
        }
    }
    let staying = rules.solve();
    (0..nodes.len()).map(|id| staying.contains(&id)).collect()
}
