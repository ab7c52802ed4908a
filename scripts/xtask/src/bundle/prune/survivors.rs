//! Decides what stays: the needed items, the imports in use, and the modules on their paths.

use super::outline::{module_of, node_at, Kind, Node};
use super::references::{Findings, Reference};
use super::{needs::Needs, rules::Rules};
use crate::{bundle::program::OUTSIDE, source::tokens::Place};
use std::{collections::HashSet, iter::successors};

/// For each node, whether it stays.
pub fn survivors(nodes: &[Node], found: &Findings, places: &[Place], needs: &Needs) -> Vec<bool> {
    let Findings { references, unused_imports: unused, .. } = found;
    let mut targets: Vec<Vec<&Reference>> = vec![Vec::new(); nodes.len()];
    references.iter().for_each(|reference| targets[reference.from].push(reference));
    let in_doubt = nodes.iter().zip(&needs.is_in_doubt).filter(|(_, &is_in_doubt)| is_in_doubt);
    // A private import can be used only from inside its module.
    let holders = |(node, _): (&Node, _)| {
        successors(Some(node.parent), |&id| (id > 0).then(|| nodes[id].parent))
    };
    let around_doubt: HashSet<usize> = in_doubt.flat_map(holders).collect();
    let holder = |place: &Place| node_at(nodes, place.token().range.start);
    let outside = places.iter().filter(|place| place.token().text.starts_with(OUTSIDE));
    let (outside, mut rules) = (Vec::from_iter(outside.map(holder)), Rules::new());
    for (id, node) in nodes.iter().enumerate() {
        rules.add([id], node.parent);
        if needs.is_needed[id] {
            rules.add([], id);
        }
        let Kind::Import { is_public } = node.kind else { continue };
        let module = module_of(nodes, id);
        let has_target = match &targets[id][..] {
            // From `std`, unless a macro generates it in this very module, which raises no warning.
            [] => {
                needs.is_needed[module]
                    || nodes[module].children.iter().all(|&it| nodes[it].kind != Kind::Fixture)
            }
            targets => targets.iter().any(|it| it.names_module || needs.is_needed[it.to]),
        };
        let next_unused = unused.get(unused.partition_point(|span| span.end <= node.range.start));
        let is_unused = next_unused.is_some_and(|span| span.start < node.range.end);
        // Unseen code can use a glob or a trait without its name.
        let is_nameless = node.name.is_empty() || targets[id].is_empty();
        let is_near_doubt = around_doubt.contains(if is_public { &0 } else { &module });
        let is_in_doubt =
            is_nameless && is_near_doubt || targets[id].iter().any(|it| needs.is_in_doubt[it.to]);
        if is_unused && !is_in_doubt {
            continue;
        } else if outside.contains(&id) {
            // Even unseen code has to write a crate's name to use it.
            let uses = places.iter().filter(|place| place.token().is(&node.name));
            uses.for_each(|place| rules.add([holder(place)], id));
        } else if has_target {
            rules.add((!is_public).then_some(module), id);
            targets[id].iter().filter(|it| it.names_module).for_each(|it| rules.add([id], it.to));
        }
    }
    let staying = rules.solve();
    (0..nodes.len()).map(|id| staying.contains(&id)).collect()
}
