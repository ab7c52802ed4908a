//! Adds to what is needed the imports that are in use, and the modules that they lead through.

use super::outline::{Kind, Node};
use super::{needs::Needs, references::Reference, rules::Rules};
use std::ops::Range;

/// For each node, whether it stays.
pub fn survivors(
    nodes: &[Node],
    references: &[Reference],
    needs: &Needs,
    unused: &[Range<usize>],
) -> Vec<bool> {
    let mut targets: Vec<Vec<&Reference>> = vec![Vec::new(); nodes.len()];
    references.iter().for_each(|reference| targets[reference.from].push(reference));
    let mut rules = Rules::default();
    for (id, node) in nodes.iter().enumerate() {
        rules.add([id], node.parent);
        if needs.is_needed[id] {
            rules.add([], id);
        }
        let Kind::Import { is_public } = node.kind else { continue };
        let mut ancestors = std::iter::successors(Some(id), |&id| Some(nodes[id].parent));
        let module = ancestors.find(|&id| nodes[id].kind == Kind::Module).unwrap_or(0);
        let has_target = match &targets[id][..] {
            // From `std`, unless a macro generates it in this very module, which raises no warning.
            [] => {
                needs.is_needed[module]
                    || nodes[module].children.iter().all(|&it| nodes[it].kind != Kind::Fixture)
            }
            targets => targets.iter().any(|it| it.names_module || needs.is_needed[it.to]),
        };
        // Code that the compiler did not see may use any import.
        let is_unused = !needs.is_by_name
            && unused.iter().any(|span| span.start < node.range.end && node.range.start < span.end);
        if has_target && !is_unused {
            rules.add((!is_public).then_some(module), id);
            targets[id].iter().filter(|it| it.names_module).for_each(|it| rules.add([id], it.to));
        }
    }
    rules.solve(nodes.len())
}
