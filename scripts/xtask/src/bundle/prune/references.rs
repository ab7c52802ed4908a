//! Has the compiler say which code refers to which item, by calling every item deprecated.

use super::outline::{node_at, Kind, Node};
use crate::rustc::{places, Compilation};
use crate::source::tokens::{attribute, extent, starts_with, Place};
use crate::source::{Edits, Text};
use std::{collections::HashMap, ops::Range};

pub struct Reference {
    /// The node that holds it, or whose macro call expands to it.
    pub from: usize,
    pub to: usize,
    /// Where it is written, which may be in a macro's definition.
    pub at: usize,
    /// Whether `to` is a module itself. What a macro generates in a module has its mark too.
    pub names_module: bool,
    pub names_alias: bool,
}

/// The program with a mark on each node that tells its number.
pub struct Marked {
    pub text: Text,
    /// Where each mark ends in `text`, and how many bytes all marks up to there have added.
    shifts: Vec<(usize, usize)>,
}

impl Marked {
    pub fn new(text: &Text, places: &[Place], nodes: &[Node]) -> Self {
        let (mut edits, mut shifts, mut added) = (Edits::default(), vec![(0, 0)], 0);
        for (id, node) in nodes.iter().enumerate().skip(1) {
            if !matches!(node.kind, Kind::Fixture | Kind::Imports | Kind::Import { .. }) {
                let mark = format!("#[deprecated=\"{id}\"]");
                added += mark.len();
                shifts.push((node.range.start + added, added));
                edits.insert(node.range.start, mark);
            }
        }
        // The program's own would stand in the way of ours.
        let attributes = places.iter().filter_map(|place| attribute(place.rest));
        for own in attributes.filter(|it| starts_with(it.content, "deprecated")) {
            edits.replace(extent(own.tokens), " ".repeat(extent(own.tokens).len()));
        }
        let mut text = text.clone();
        text.apply(edits);
        Self { text, shifts }
    }

    pub fn references(&self, compilation: &Compilation, nodes: &[Node]) -> Vec<Reference> {
        // In `use a::{self, *}`, two imports share one segment.
        let mut imports: HashMap<usize, Vec<usize>> = HashMap::new();
        for (id, node) in nodes.iter().enumerate().filter(|(_, node)| node.segment > 0) {
            imports.entry(node.segment).or_default().push(id);
        }
        let mut references = Vec::new();
        for warning in compilation.named("deprecated") {
            let to = warning.message.rsplit_once("`: ").and_then(|(_, note)| note.parse().ok());
            let trail: Vec<usize> =
                places(warning).map(|place| self.unmarked(place.start)).collect();
            let (Some(to), Some(&at), Some(&call)) = (to, trail.first(), trail.last()) else {
                continue;
            };
            let module: &Node = &nodes[to];
            let path = warning.message.strip_prefix("use of deprecated module `");
            let name = path.and_then(|path| path.split('`').next()?.rsplit("::").next());
            let names_module = name.is_some_and(|name| name == module.name);
            let names_alias = warning.message.starts_with("use of deprecated type alias");
            let sources = imports.get(&call).cloned().unwrap_or_else(|| vec![node_at(nodes, call)]);
            references.extend(sources.into_iter().map(|from| Reference {
                from,
                to,
                at,
                names_module,
                names_alias,
            }));
        }
        references
    }

    pub fn unused_imports(&self, compilation: &Compilation) -> Vec<Range<usize>> {
        let lints = compilation
            .named("unused_imports")
            .filter(|it| it.message.starts_with("unused import"));
        let spans =
            lints.flat_map(|lint| &lint.spans).filter(|it| it.is_primary && it.expansion.is_none());
        spans
            .map(|it| self.unmarked(it.byte_start as usize)..self.unmarked(it.byte_end as usize))
            .collect()
    }

    fn unmarked(&self, offset: usize) -> usize {
        offset - self.shifts[self.shifts.partition_point(|&(end, _)| end <= offset) - 1].1
    }
}
