//! Finds the owners of an impl: its type and its trait. No code refers to a trait impl by name,
//! so it is kept if all its owners are.

use super::{contents::Contents, headers::Header, outline::Kind};
use std::ops::Range;

impl Contents<'_> {
    /// The first item that each part of `header` names, where node `id` writes or expands it.
    /// A later one could be inferred from the impl itself.
    pub fn owners(&self, header: &Header, id: usize) -> Vec<usize> {
        let first = |part: &Range<usize>| {
            let within = self.of(id).references.iter().filter(|it| part.contains(&it.at));
            self.owner_behind(within.min_by_key(|reference| reference.at)?.to)
        };
        header.parts.iter().filter_map(first).collect()
    }

    pub fn owners_of_impl(&self, id: usize) -> Vec<usize> {
        self.of(id).headers.first().map_or(Vec::new(), |header| self.owners(header, id))
    }

    pub fn trait_of_impl(&self, id: usize) -> Option<usize> {
        let name = self.of(id).headers.first()?.trait_name?;
        let reference = self.of(id).references.iter().find(|reference| reference.at == name)?;
        (self.nodes[reference.to].kind == Kind::Type).then_some(reference.to)
    }

    /// The type or the trait that node `id` is, or is an alias of. A module stands for the types
    /// that its macros generate.
    pub fn owner_behind(&self, id: usize) -> Option<usize> {
        match self.nodes[id].kind {
            Kind::Type | Kind::Module => Some(id),
            Kind::Alias => {
                self.owner_behind(self.of(id).references.iter().min_by_key(|it| it.at)?.to)
            }
            _ => None,
        }
    }
}
