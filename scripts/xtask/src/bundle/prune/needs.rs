//! Works out which nodes the program needs. A module is needed if anything in it is, and then
//! keeps its macro invocations, since what they generate cannot be removed piece by piece.

use super::impls::{headers, Header};
use super::outline::{node_at, Kind, Node};
use super::{references::Reference, rules::Rules};
use crate::source::tokens::{attribute, ends_with, Kind as TokenKind, Place};
use std::collections::{BTreeSet, HashSet};

/// Attributes by which code has an effect without being named.
const AT_A_DISTANCE: &str =
    "alloc_error_handler export_name global_allocator link link_section no_mangle panic_handler used";

pub struct Needs {
    pub is_needed: Vec<bool>,
    /// Whether some of that is code that the compiler did not see.
    pub is_by_name: bool,
}

/// What a node's own text holds, apart from its children.
#[derive(Default)]
struct Contents<'a> {
    references: Vec<&'a Reference>,
    headers: Vec<&'a Header>,
    words: HashSet<&'a str>,
    acts_unnamed: bool,
    /// An import or a macro that other modules may use, which is not seen if a macro generates it.
    offers_names: bool,
}

struct Analysis<'a> {
    nodes: &'a [Node],
    contents: Vec<Contents<'a>>,
    /// Where the words stand that are arguments of a macro.
    arguments: HashSet<usize>,
    rules: Rules,
}

pub fn needs(nodes: &[Node], references: &[Reference], places: &[Place]) -> Needs {
    let headers = headers(places);
    let mut analysis = Analysis::new(nodes, references, &headers, places);
    analysis.rules.add([], 0);
    (1..nodes.len()).for_each(|id| analysis.add_rules(id));
    let mut is_needed = analysis.rules.solve(nodes.len());
    let is_by_name =
        nodes.iter().zip(&is_needed).any(|(node, &is_needed)| node.hides_code && is_needed);
    if is_by_name {
        is_needed = analysis.by_name(is_needed);
    }
    Needs { is_needed, is_by_name }
}

impl<'a> Analysis<'a> {
    fn new(
        nodes: &'a [Node],
        references: &'a [Reference],
        headers: &'a [Header],
        places: &[Place<'a>],
    ) -> Self {
        let mut contents: Vec<Contents> = nodes.iter().map(|_| Contents::default()).collect();
        references.iter().for_each(|it| contents[it.from].references.push(it));
        headers.iter().for_each(|it| contents[node_at(nodes, it.start)].headers.push(it));
        let mut arguments = HashSet::new();
        for place in places {
            let (token, start) = (place.token(), place.token().range.start);
            let content = &mut contents[node_at(nodes, start)];
            if let Some(attribute) = attribute(place.rest) {
                let mut words =
                    attribute.content.iter().flat_map(|it| [it].into_iter().chain(&it.inner));
                content.acts_unnamed |= words.any(|word| word.is_among(AT_A_DISTANCE));
            } else if token.kind == TokenKind::Word {
                let is_visible = ends_with(place.before, "pub")
                    || ends_with(place.before, "pub _")
                    || place.before.last().is_some_and(|last| last.kind == TokenKind::Variable);
                content.offers_names |= token.is("use") && is_visible
                    || token.is("macro_export") && place.is_in_macro();
                content.words.insert(token.text);
                arguments.extend(place.argument_of.and(Some(start)));
            } else if token.kind == TokenKind::Literal {
                // Format strings name constants too.
                content
                    .words
                    .extend(token.text.split(['{', '}', ':', '$']).filter(|it| !it.is_empty()));
            }
        }
        Self { nodes, contents, arguments, rules: Rules::default() }
    }

    fn add_rules(&mut self, id: usize) {
        let (node, content) = (&self.nodes[id], &self.contents[id]);
        for reference in &content.references {
            self.rules.add([id], reference.to);
        }
        self.rules.add([id], node.parent);
        if node.name == "main" && self.module_of(id) == 0 {
            self.rules.add([], id);
        }
        match node.kind {
            Kind::Fixture => self.rules.add([node.parent], id),
            Kind::TraitImpl => self.add_trait_impl(id),
            _ => {}
        }
        if !matches!(node.kind, Kind::Macro | Kind::Imports | Kind::Import { .. }) {
            self.add_side_effects(id);
        }
    }

    fn add_trait_impl(&mut self, id: usize) {
        let (nodes, content) = (self.nodes, &self.contents[id]);
        self.rules.add(self.owners(id), id);
        let own_trait = content.headers.first().and_then(|header| {
            content.references.iter().find(|reference| Some(reference.at) == header.trait_name)
        });
        let own_trait = own_trait.map(|it| &nodes[it.to]).filter(|it| it.kind == Kind::Type);
        let declared = own_trait.map_or(&[][..], |own_trait| &own_trait.children);
        for &member in &nodes[id].children {
            if nodes[member].kind == Kind::Fixture {
                declared.iter().for_each(|&other| self.rules.add([id], other));
            }
            // It goes only together with the trait's member, so that no default takes its place.
            let namesake = declared.iter().find(|&&other| nodes[other].name == nodes[member].name);
            self.rules.add([id].into_iter().chain(namesake.copied()), member);
        }
    }

    /// Keeps a node for what it may do without being named: through an attribute, or through
    /// an impl in its body or in the macros that it invokes.
    fn add_side_effects(&mut self, id: usize) {
        let (node, content) = (&self.nodes[id], &self.contents[id]);
        let targets = content.references.iter().map(|reference| reference.to);
        let macros: BTreeSet<usize> =
            targets.filter(|&to| self.nodes[to].kind == Kind::Macro).collect();
        let texts = || macros.iter().chain([&id]).map(|&id| &self.contents[id]);
        let is_impl = matches!(node.kind, Kind::TraitImpl | Kind::InherentImpl);
        let headers =
            texts().flat_map(|text| &text.headers).filter(|it| it.may_be_of_trait && !is_impl);
        let headers: Vec<_> = headers.collect();

        let is_opaque = node.kind == Kind::Fixture;
        let is_unseen_impl = node.hides_code && content.words.contains("impl");
        if texts().any(|text| text.acts_unnamed || is_opaque && text.offers_names)
            || is_opaque && is_unseen_impl
        {
            self.rules.add([], id);
        }
        let has_own_alias = content.words.contains("type");
        for reference in content.references.iter().filter(|_| !headers.is_empty()) {
            let owners = match headers.iter().find(|header| header.covers(reference)) {
                Some(header) => header.owners(&content.references, self.nodes),
                None if !self.arguments.contains(&reference.at) && !has_own_alias => continue,
                // It may end up anywhere in a header.
                None => match self.nodes[reference.to].kind {
                    _ if reference.names_alias => Vec::new(),
                    Kind::Type | Kind::Module => vec![reference.to],
                    _ => continue,
                },
            };
            self.rules.add(owners, id);
            if self.nodes[reference.to].kind == Kind::Type {
                self.nodes[reference.to]
                    .children
                    .iter()
                    .for_each(|&member| self.rules.add([id], member));
            }
        }
    }

    /// Code for another system has only its words to go by, and may change what other words mean.
    /// So whatever bears a name that the user's needed code mentions is needed too.
    fn by_name(&mut self, mut is_needed: Vec<bool>) -> Vec<bool> {
        loop {
            let speaks = |node: &Node| node.is_own || node.hides_code || node.kind == Kind::Macro;
            let speakers =
                (0..self.nodes.len()).filter(|&id| is_needed[id] && speaks(&self.nodes[id]));
            let words: HashSet<&str> =
                speakers.flat_map(|id| &self.contents[id].words).copied().collect();
            for (id, node) in self.nodes.iter().enumerate().filter(|&(id, _)| !is_needed[id]) {
                if words.contains(node.name.as_str()) || node.kind == Kind::Fixture && node.is_own {
                    let conditions = match self.nodes[node.parent].kind {
                        Kind::InherentImpl => self.owners(node.parent),
                        Kind::Type | Kind::TraitImpl => vec![node.parent],
                        _ => Vec::new(),
                    };
                    self.rules.add(conditions, id);
                }
            }
            let before = std::mem::replace(&mut is_needed, self.rules.solve(self.nodes.len()));
            if before == is_needed {
                return is_needed;
            }
        }
    }

    fn owners(&self, id: usize) -> Vec<usize> {
        let content = &self.contents[id];
        content.headers.first().map_or(Vec::new(), |it| it.owners(&content.references, self.nodes))
    }

    fn module_of(&self, id: usize) -> usize {
        let parent = self.nodes[id].parent;
        if self.nodes[parent].kind == Kind::Module {
            parent
        } else {
            self.module_of(parent)
        }
    }
}
