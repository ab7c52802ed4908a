//! The rules for code that the compiler's warnings do not cover. A doubt keeps the items that the
//! doubtful code might name, and no others.

use super::contents::Fact::{Needed, Reached, Said, Unseen};
use super::contents::{with_macros, Analysis, Contents};
use super::outline::{module_of, Kind, Node};
use std::collections::HashSet;

/// Macros of `std` that stand where items do, and write no impl.
const HARMLESS: [&str; 2] = ["thread_local", "compile_error"];

impl<'a> Analysis<'a> {
    /// A macro that another macro has made, or that comes from a judge's crate, carries no mark. So
    /// nothing tells who uses it, or what it expands to.
    pub fn add_unknown_macros(&mut self) {
        let Self { nodes, contents, ref mut rules } = *self;
        // The names that a made macro may have, if it might write an impl.
        let mut risky: HashSet<&str> = HashSet::new();
        for id in (1..nodes.len()).filter(|&id| nodes[id].kind == Kind::Fixture) {
            let mut texts = with_macros(contents, id);
            let made = Vec::from_iter(texts.clone().flat_map(|text| &text.made_macros).copied());
            let invoked = contents[id].invoked.first().filter(|_| nodes[id].name.is_empty());
            let is_unknown = contents[id].macros.is_empty()
                && invoked.is_some_and(|name| !HARMLESS.contains(name));
            if is_unknown || !made.is_empty() {
                rules.add([], Needed(id));
            }
            if !made.is_empty() && texts.any(|it| it.words.contains("impl") || it.acts_unnamed) {
                risky.extend(made.iter().chain(&contents[id].words));
            }
        }
        for id in (1..nodes.len()).filter(|&id| nodes[id].kind != Kind::Macro) {
            let mut invoked = with_macros(contents, id).flat_map(|text| &text.invoked);
            if invoked.any(|name| risky.contains(name)) {
                rules.add([], Needed(id));
            }
        }
    }

    /// Code for another operating system has only its words to go by. The same holds for
    /// `suspects`, the words of the errors that an earlier attempt has caused.
    pub fn add_unseen_code(&mut self, suspects: &'a HashSet<String>) {
        let Self { nodes, contents, ref mut rules } = *self;
        if suspects.is_empty() && nodes.iter().all(|node| !node.hides_code) {
            return;
        }
        suspects.iter().for_each(|word| rules.add([], Unseen(word)));
        for (id, (node, content)) in nodes.iter().zip(contents).enumerate().skip(1) {
            let is_hiding = hides_code(nodes, contents, id);
            for &word in &content.words {
                rules.add([Needed(id)], Said(word));
                if is_hiding {
                    rules.add([Needed(id)], Unseen(word));
                } else if node.kind == Kind::Macro {
                    rules.add([Reached(id)], Unseen(word));
                }
            }
            if is_hiding && node.kind == Kind::Fixture {
                // It may hold an impl, or take the place of an item that is used here.
                let has_impl = with_macros(contents, id).any(|text| text.words.contains("impl"));
                rules.add((!has_impl).then_some(Said(&node.name)), Needed(id));
            }
        }
        (1..nodes.len()).for_each(|id| self.add_reach(id));
    }

    /// Unseen code reaches the items that it names, and what those refer to. It may also hand such
    /// a type or module to any other code, so their members stay if needed code has their names.
    fn add_reach(&mut self, id: usize) {
        let Self { nodes, contents, ref mut rules } = *self;
        let node = &nodes[id];
        let is_import = node.kind == Kind::Import;
        rules.add([Reached(id)], Needed(id));
        for reference in &contents[id].references {
            if is_import || nodes[reference.to].kind != Kind::Macro {
                rules.add([Reached(id)], Reached(reference.to));
            }
        }

        let (owners, holders) = match nodes[node.parent].kind {
            Kind::TraitImpl => return,
            Kind::InherentImpl => {
                let owners = contents[node.parent].owners(nodes);
                (owners.clone(), owners)
            }
            Kind::Type => {
                // Calling a method needs an import of its trait, which the call does not name.
                rules.add([Reached(id)], Reached(node.parent));
                (Vec::new(), vec![node.parent])
            }
            _ => (Vec::new(), vec![module_of(nodes, id)]),
        };
        if node.name.is_empty() && is_import && node.is_public {
            rules.add([Reached(holders[0])], Reached(id));
        }
        for name in names_of(nodes, contents, id) {
            rules.add(owners.iter().map(|&it| Needed(it)).chain([Unseen(name)]), Reached(id));
            rules.add(holders.iter().map(|&it| Reached(it)).chain([Said(name)]), Reached(id));
        }
    }
}

pub fn hides_code(nodes: &[Node], contents: &[Contents], id: usize) -> bool {
    nodes[id].hides_code || contents[id].macros.iter().any(|&it| nodes[it].hides_code)
}

/// The name of an item, or the names of the items that a macro's invocation may generate.
fn names_of<'a>(nodes: &'a [Node], contents: &'a [Contents], id: usize) -> Vec<&'a str> {
    if !["", "_"].contains(&nodes[id].name.as_str()) {
        return vec![&nodes[id].name];
    } else if nodes[id].kind != Kind::Fixture {
        return Vec::new();
    }
    let mut names = Vec::from_iter(with_macros(contents, id).flat_map(|it| it.declared.clone()));
    if names.contains(&"$") {
        names.extend(&contents[id].words);
    }
    names.retain(|name| syn::parse_str::<syn::Ident>(name).is_ok());
    names
}
