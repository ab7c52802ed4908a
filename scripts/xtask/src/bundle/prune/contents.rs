//! What the text of each node holds, apart from the text of its children.

use super::impls::{headers, Header};
use super::outline::{is_procedural, node_at, Kind, Node, AT_A_DISTANCE};
use super::{references::Reference, rules::Rules};
use crate::source::tokens::{attribute, invocation, level, Kind as TokenKind, Place};
use itertools::chain;
use std::collections::{BTreeSet, HashSet};

/// The keywords that the name of a new item follows.
const DECLARING: &str = "const enum fn mod mut ref static struct trait type union";

/// What a fact of the pruner can say about a node or a word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact<'a> {
    Needed(usize),
    /// Code that the compiler did not see may lead to this node.
    Reached(usize),
    /// Needed code has this word.
    Said(&'a str),
    /// Code that the compiler did not see has this word.
    Unseen(&'a str),
}

#[derive(Default)]
pub struct Contents<'a> {
    pub references: Vec<&'a Reference>,
    /// The nodes of the macros that it expands, directly or not.
    pub macros: BTreeSet<usize>,
    pub headers: Vec<Header>,
    pub words: HashSet<&'a str>,
    /// The names of the macros that it invokes.
    pub invoked: Vec<&'a str>,
    /// The names of the items that it declares. `$` stands for a macro's argument.
    pub declared: Vec<&'a str>,
    /// The same for the macros that it defines from inside another macro.
    pub made_macros: Vec<&'a str>,
    /// Where the words stand that are arguments of a macro.
    pub arguments: HashSet<usize>,
    /// It has an attribute by which it takes effect without being named.
    pub acts_unnamed: bool,
    /// It has an import or a macro that other modules may use.
    pub offers_names: bool,
    /// It has a `type Name` or a `<Type as Trait>::Name`, by which an impl can be for any type.
    pub may_hide_a_type: bool,
}

/// The contents of each node.
type All<'a> = &'a [Contents<'a>];

/// The nodes, what they hold, and the rules that have been found so far.
pub struct Analysis<'a> {
    pub nodes: &'a [Node],
    pub contents: All<'a>,
    pub rules: Rules<Fact<'a>>,
}

pub fn of<'a>(nodes: &[Node], uses: &'a [Reference], places: &[Place<'a>]) -> Vec<Contents<'a>> {
    let mut all: Vec<Contents> = nodes.iter().map(|_| Contents::default()).collect();
    for reference in uses {
        let content = &mut all[reference.from];
        content.references.push(reference);
        content.macros.extend(Some(reference.to).filter(|&to| nodes[to].kind == Kind::Macro));
    }
    headers(places).into_iter().for_each(|it| all[node_at(nodes, it.start)].headers.push(it));
    places.iter().for_each(|it| all[node_at(nodes, it.range.start)].add(it));
    all
}

impl<'a> Contents<'a> {
    fn add(&mut self, place: &Place<'a>) {
        let last = place.before.last();
        self.may_hide_a_type |= place.is("type") || place.is("as") && is_projection(place);
        if let Some(attribute) = attribute(place.rest) {
            let mut words = attribute.content.iter().flat_map(|it| chain([it], &it.inner));
            self.acts_unnamed |= is_procedural(place) || words.any(|it| it.is_among(AT_A_DISTANCE));
        } else if place.kind == TokenKind::Literal {
            // Format strings name constants too.
            self.words.extend(place.text.split(['{', '}', ':', '$']).filter(|it| !it.is_empty()));
        } else if matches!(place.kind, TokenKind::Word | TokenKind::Variable) {
            let name = if place.kind == TokenKind::Word { place.text } else { "$" };
            let is_visible = place.follows("pub")
                || place.follows("pub _")
                || last.is_some_and(|last| last.kind == TokenKind::Variable);
            self.offers_names |=
                place.is("use") && is_visible || place.is("macro_export") && place.is_in_macro();
            self.words.insert(name);
            self.arguments.extend(place.argument_of.and(Some(place.range.start)));
            self.invoked.extend(invocation(place.rest).and(Some(name)));
            if last.is_some_and(|last| last.is_among(DECLARING)) && !place.is_among(DECLARING) {
                self.declared.push(name);
            } else if place.is_in_macro() && place.follows("macro_rules !") {
                self.made_macros.push(name);
            }
        }
    }

    /// The types and the trait that an impl is for, as far as they are certain.
    pub fn owners(&self, nodes: &[Node]) -> Vec<usize> {
        self.headers.first().map_or(Vec::new(), |header| header.owners(&self.references, nodes))
    }
}

/// Whether a `>::` follows in the same statement or header.
fn is_projection(place: &Place) -> bool {
    level(place.rest).take_while(|it| !it.is(";") && !it.is_block()).any(|it| it.starts("> ::"))
}

/// The text of node `id`, and the text of each macro that it expands.
pub fn with_macros<'a>(all: All<'a>, id: usize) -> impl Iterator<Item = &'a Contents<'a>> + Clone {
    all[id].macros.iter().map(|&it| &all[it]).chain([&all[id]])
}
