//! The facts that pruning reasons about, and the rules that have been found so far.

use super::contents::Contents;
use super::outline::Kind;
use super::rules::Rules;
use std::collections::HashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fact<'a> {
    Needed(usize),
    /// This trait is used as `dyn`, or is a supertrait of one that is.
    Object(usize),
    /// Code that the compiler did not see may lead to this node.
    Reached(usize),
    /// Needed code has this word.
    Said(&'a str),
    /// Code that the compiler did not see has this word.
    Unseen(&'a str),
    /// It also imports it, or gives it to a macro. If that is a module, other code may get it from there.
    HandedOn(&'a str),
    /// It also has it where a member of any type could stand.
    UnseenMember(&'a str),
}

pub struct Analysis<'a> {
    pub contents: &'a Contents<'a>,
    pub rules: Rules<Fact<'a>>,
    /// The words that name a node. No rule is about any other word.
    pub names: HashSet<&'a str>,
    /// The macros that another macro makes, and that may write an impl.
    made_writers: HashSet<&'a str>,
}

impl<'a> Analysis<'a> {
    pub fn new(contents: &'a Contents<'a>) -> Self {
        let ids = 0..contents.nodes.len();
        let names = ids.clone().flat_map(|id| {
            [contents.names_of(id), contents.macros_made_by(id), contents.of(id).imported.clone()]
        });
        let makers = ids.filter(|&id| contents.trait_impls(id).next().is_some());
        let made_writers = makers.flat_map(|id| contents.macros_made_by(id)).collect();
        Self { contents, rules: Rules::new(), names: names.flatten().collect(), made_writers }
    }

    /// If all of `conditions` are needed, so is `node`.
    pub fn keep_if(&mut self, conditions: impl IntoIterator<Item = usize>, node: usize) {
        self.rules.add(conditions.into_iter().map(Fact::Needed), Fact::Needed(node));
    }

    /// A needed node says its words. To say an import's new name is to say its old one.
    pub fn add_words(&mut self, id: usize) {
        let node = &self.contents.nodes[id];
        for word in self.contents.of(id).words.intersection(&self.names) {
            self.rules.add([Fact::Needed(id)], Fact::Said(word));
        }
        if node.kind == Kind::Import {
            self.rules.add([Fact::Said(&node.name)], Fact::Said(&node.imported));
        }
    }

    /// Whether node `id` may write an impl of a trait, also through a macro.
    pub fn writes_an_impl(&self, id: usize) -> bool {
        let mut texts = self.contents.with_macros(id);
        self.contents.nodes[id].kind != Kind::Macro
            && (self.contents.trait_impls(id).next().is_some()
                || texts.any(|text| !text.words.is_disjoint(&self.made_writers)))
    }
}
