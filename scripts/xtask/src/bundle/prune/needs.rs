//! Works out which nodes the program needs. A module is needed if anything in it is, and then
//! keeps its macro invocations, since what they generate cannot be removed piece by piece.

use super::contents::{self, with_macros, Analysis, Fact, Fact::Needed};
use super::outline::{module_of, Kind, Node};
use super::{doubts::hides_code, references::Findings, rules::Rules};
use crate::source::tokens::Place;
use std::collections::HashSet;

pub struct Needs {
    pub is_needed: Vec<bool>,
    /// Whether code that the compiler did not see holds the node, or may lead to it.
    pub is_in_doubt: Vec<bool>,
}

/// Whatever is named by one of `suspects` is kept too.
pub fn needs(nodes: &[Node], found: &Findings, all: &[Place], suspects: &HashSet<String>) -> Needs {
    let contents = &contents::of(nodes, &found.references, all);
    let mut analysis = Analysis { nodes, contents, rules: Rules::new() };
    found.far_reaching.iter().chain([&0]).for_each(|&id| analysis.add([], id));
    (1..nodes.len()).for_each(|id| analysis.add_rules(id));
    // An import that leads to no mark may be of what a macro generates in its own module.
    for (id, node) in nodes.iter().enumerate() {
        let is_export = node.kind == Kind::Import && node.is_public;
        if is_export && contents[id].references.is_empty() && !found.is_unused(node) {
            analysis.add([], module_of(nodes, id));
        }
    }
    analysis.add_unknown_macros();
    analysis.add_unseen_code(suspects);

    let facts = analysis.rules.solve();
    let is_needed = Vec::from_iter((0..nodes.len()).map(|id| facts.contains(&Needed(id))));
    let is_in_doubt = |id: usize| {
        facts.contains(&Fact::Reached(id)) || is_needed[id] && hides_code(nodes, contents, id)
    };
    Needs { is_in_doubt: (0..nodes.len()).map(is_in_doubt).collect(), is_needed }
}

impl Analysis<'_> {
    /// If all of `conditions` are needed, so is `node`.
    fn add(&mut self, conditions: impl IntoIterator<Item = usize>, node: usize) {
        self.rules.add(conditions.into_iter().map(Needed), Needed(node));
    }

    fn add_rules(&mut self, id: usize) {
        let (node, content) = (&self.nodes[id], &self.contents[id]);
        for reference in &content.references {
            self.add([id], reference.to);
        }
        self.add([id], node.parent);
        if node.name == "main" && module_of(self.nodes, id) == 0 {
            self.add([], id);
        }
        match node.kind {
            Kind::Fixture => self.add([node.parent], id),
            Kind::TraitImpl => self.add_trait_impl(id),
            _ => {}
        }
        if !matches!(node.kind, Kind::Macro | Kind::Imports | Kind::Import) {
            self.add_side_effects(id);
        }
    }

    fn add_trait_impl(&mut self, id: usize) {
        let (nodes, content) = (self.nodes, &self.contents[id]);
        self.add(content.owners(nodes), id);
        let own_trait = content.headers.first().and_then(|header| {
            content.references.iter().find(|reference| Some(reference.at) == header.trait_name)
        });
        let own_trait = own_trait.map(|it| &nodes[it.to]).filter(|it| it.kind == Kind::Type);
        let declared = own_trait.map_or(&[][..], |own_trait| &own_trait.children);
        for &member in &nodes[id].children {
            if nodes[member].kind == Kind::Fixture {
                declared.iter().for_each(|&other| self.add([id], other));
            }
            // It stays and goes together with the trait's member, so that no default replaces it.
            let namesake = declared.iter().find(|&&other| nodes[other].name == nodes[member].name);
            self.add([id].into_iter().chain(namesake.copied()), member);
            namesake.into_iter().for_each(|&namesake| self.add([member], namesake));
        }
    }

    /// Keeps a node for what it may do without being named: through an attribute, or through
    /// an impl in its body or in the macros that it invokes.
    fn add_side_effects(&mut self, id: usize) {
        let (nodes, node, content) = (self.nodes, &self.nodes[id], &self.contents[id]);
        let texts = with_macros(self.contents, id);
        let is_impl = matches!(node.kind, Kind::TraitImpl | Kind::InherentImpl);
        let headers = texts.clone().flat_map(|text| &text.headers);
        let headers = headers.filter(|it| it.may_be_of_trait && !is_impl);
        let headers = Vec::from_iter(headers.map(|it| (it, it.owners(&content.references, nodes))));

        // The compiler does not report the use of a name that a macro has imported.
        let is_opaque = node.kind == Kind::Fixture;
        if texts.clone().any(|text| text.acts_unnamed || is_opaque && text.offers_names) {
            self.add([], id);
        }
        let (has_own_alias, mut types) = (content.words.contains("type"), HashSet::new());
        // rustc has said which bodies reach far. But an alias or a projection can hide a type.
        let is_contained = !is_opaque && !texts.clone().any(|text| text.may_hide_a_type);
        for reference in content.references.iter().filter(|_| !headers.is_empty()) {
            let owners = match headers.iter().find(|(header, _)| header.covers(reference)) {
                Some((_, owners)) => owners.clone(),
                None if !content.arguments.contains(&reference.at) && !has_own_alias => continue,
                // It may end up anywhere in a header.
                None => match nodes[reference.to].kind {
                    Kind::Macro => continue,
                    _ if reference.names_alias => Vec::new(),
                    Kind::Type | Kind::Module => vec![reference.to],
                    _ => continue,
                },
            };
            if !is_contained {
                self.add(owners, id);
            }
            if nodes[reference.to].kind == Kind::Type && types.insert(reference.to) {
                nodes[reference.to].children.iter().for_each(|&member| self.add([id], member));
            }
        }
    }
}
