//! Decides what stays: the needed items, the imports in use, and the modules on their paths.
//!
//! This is a second pass, after `needs`. The compiler reports a use of the item, and not of the
//! imports that lead to it. So `needs` settles the items, and the imports then follow them: an
//! import stays if it is in use and its item stays. It can then keep modules, but never an item.

use super::contents::Contents;
use super::outline::{module_of, node_at, Kind, Node};
use super::references::{Findings, Reference};
use super::{needs::Needs, rules::Rules};
use crate::source::tokens::Place;
use itertools::Itertools;
use std::collections::{HashMap, HashSet};
use std::iter::successors;

/// For each node, whether it stays.
pub fn survivors(
    contents: &Contents,
    findings: &Findings,
    places: &[Place],
    needs: &Needs,
) -> Vec<bool> {
    let nodes = contents.nodes;
    let imports = Imports::new(contents, needs);
    // Here a fact is the number of a node that stays.
    let mut rules = Rules::new();
    for (id, node) in nodes.iter().enumerate() {
        rules.add([id], node.parent);
        if needs.is_needed[id] {
            rules.add([], id);
        }
        if node.kind == Kind::Import && (!findings.is_unused(node) || imports.is_in_doubt(id)) {
            imports.add_rules(id, places, &mut rules);
        }
    }
    let staying = rules.solve();
    (0..nodes.len()).map(|id| staying.contains(&id)).collect()
}

struct Imports<'a> {
    contents: &'a Contents<'a>,
    needs: &'a Needs,
    /// The modules that hold a node which is in doubt, at any depth.
    around_doubt: HashSet<usize>,
    /// The names of the imports that lead to no mark, which are most likely of `std`.
    unmarked: HashSet<&'a str>,
    /// For a module and a name, the macro calls that may generate an item of that name there.
    makers: HashMap<(usize, &'a str), Vec<usize>>,
}

impl<'a> Imports<'a> {
    fn new(contents: &'a Contents, needs: &'a Needs) -> Self {
        let (nodes, ids) = (contents.nodes, 0..contents.nodes.len());
        let holders = |id: usize| successors(Some(id), |&id| (id > 0).then(|| nodes[id].parent));
        let in_doubt = ids.clone().filter(|&id| needs.is_in_doubt[id]);
        let around_doubt = in_doubt.flat_map(|id| holders(nodes[id].parent)).collect();
        let is_unmarked =
            |&id: &usize| nodes[id].segment > 0 && contents.of(id).references.is_empty();
        let unmarked = ids.clone().filter(is_unmarked).map(|id| &nodes[id].name[..]).collect();
        let made_by = |id: usize| {
            let names = [contents.names_of(id), contents.macros_made_by(id)].concat();
            names.into_iter().map(move |name| ((nodes[id].parent, name), id))
        };
        let calls = ids.filter(|&id| nodes[id].kind == Kind::Call);
        Self {
            contents,
            needs,
            around_doubt,
            unmarked,
            makers: calls.flat_map(made_by).into_group_map(),
        }
    }

    /// The rules for an import that may be in use.
    fn add_rules(&self, id: usize, places: &[Place], rules: &mut Rules<usize>) {
        let nodes = self.contents.nodes;
        if nodes[id].names_outside {
            // Even unseen code has to write a crate's name to use it.
            let uses = places.iter().filter(|place| place.is(&nodes[id].name));
            uses.for_each(|place| rules.add([node_at(nodes, place.range.start)], id));
        } else if self.has_target(id) {
            // A private import is of use only if its module stays.
            let home = (!nodes[id].is_public).then(|| module_of(nodes, id));
            rules.add(home, id);
            let on_its_path = self.contents.of(id).references.iter().filter(|it| it.names_module);
            on_its_path.for_each(|module| rules.add([id], module.to));
        }
    }

    /// Whether unseen code may use the import, so that the compiler's warning says nothing.
    fn is_in_doubt(&self, id: usize) -> bool {
        let (nodes, targets) = (self.contents.nodes, &self.contents.of(id).references);
        let is_glob = nodes[id].name.is_empty();
        let is_empty = |it: &Reference| it.names_module && nodes[it.to].children.is_empty();
        if is_glob && matches!(targets[..], [only] if is_empty(only)) {
            return false;
        }
        // A glob or a trait of `std` can be used without its name, but only where it is visible.
        let scope = if nodes[id].is_public { 0 } else { module_of(nodes, id) };
        (is_glob || targets.is_empty()) && self.around_doubt.contains(&scope)
            || targets.iter().any(|target| self.needs.is_in_doubt[target.to])
    }

    /// Whether something that it imports stays.
    fn has_target(&self, id: usize) -> bool {
        let (nodes, targets) = (self.contents.nodes, &self.contents.of(id).references);
        let Node { name, imported, .. } = &nodes[id];
        let makers_in = |module: usize| self.makers.get(&(module, &imported[..]));
        let is_needed = |id: &usize| self.needs.is_needed[*id];
        if targets.is_empty() {
            return makers_in(module_of(nodes, id)).is_none_or(|calls| calls.iter().any(is_needed));
        }
        let stays = |target: &&Reference| match makers_in(target.to) {
            _ if target.names_module => true,
            Some(calls) => calls.iter().any(is_needed),
            None => is_needed(&target.to),
        };
        // One name can bring a macro of ours and a constant of `std` at once.
        let is_macro = targets.iter().all(|target| nodes[target.to].kind == Kind::Macro);
        targets.iter().any(stays) || is_macro && self.unmarked.contains(&name[..])
    }
}
