//! Finds which code refers to which item. Every item is marked as deprecated, so the compiler
//! warns of each use.

use super::outline::{node_at, Kind, Node};
use crate::rustc::english;
use crate::rustc::{primary_ranges, trail, Compilation};
use crate::source::tokens::{attribute, extent, starts_with, Place, Token};
use crate::source::{Edits, Text};
use itertools::Itertools;
use std::ops::Range;

/// Each warning quotes its whole line, so the long lines of a table are broken at this width.
const LINE_BYTES: usize = 200;

pub struct Reference {
    /// The node that holds it, or whose macro call expands to it.
    pub from: usize,
    pub to: usize,
    /// Where it is written, which may be in a macro's definition.
    pub at: usize,
    /// Whether `to` is a module itself. What a macro generates in a module has its mark too.
    pub names_module: bool,
}

/// What the compiler's warnings say.
pub struct Findings {
    pub references: Vec<Reference>,
    /// In the order of the text.
    unused_imports: Vec<Range<usize>>,
}

impl Findings {
    pub fn is_unused(&self, import: &Node) -> bool {
        let next = self.unused_imports.partition_point(|span| span.end <= import.range.start);
        self.unused_imports.get(next).is_some_and(|span| span.start < import.range.end)
    }
}

/// The program with a mark on each node that tells its number.
pub struct Marked {
    pub text: Text,
    /// Where each insertion ends in `text`, and how many bytes have been added up to there.
    shifts: Vec<(usize, usize)>,
}

impl Marked {
    pub fn new(text: &Text, places: &[Place], nodes: &[Node]) -> Self {
        let has_mark = |(id, node): &(usize, &Node)| {
            *id > 0
                && !matches!(node.kind, Kind::Call | Kind::Unseen | Kind::Imports | Kind::Import)
        };
        let marked = nodes.iter().enumerate().filter(has_mark);
        let marks = marked.map(|(id, node)| (node.range.start, english::mark(id)));
        let (mut breaks, mut line_start) = (Vec::new(), 0);
        for place in places {
            let start = place.range.start;
            let ends_part = |last: &Token| last.is_group() || last.is(",") || last.is(";");
            if start > line_start + LINE_BYTES && place.before.last().is_some_and(ends_part) {
                breaks.push((start, "\n".to_owned()));
                line_start = start;
            }
        }

        let (mut edits, mut shifts, mut added) = (Edits::default(), vec![(0, 0)], 0);
        for (offset, new) in marks.merge_by(breaks, |a, b| a.0 <= b.0) {
            added += new.len();
            shifts.push((offset + added, added));
            edits.insert(offset, new);
        }
        // The program's own `#[deprecated]` would stand in the way of ours.
        let own = places.iter().filter_map(|place| attribute(place.rest));
        let own = own.filter(|it| starts_with(it.content, "deprecated"));
        Self { text: text.blanked(own.map(|it| extent(it.tokens))).edited(edits), shifts }
    }

    /// `None` if a warning about one of the marks cannot be placed.
    pub fn findings(&self, compilation: &Compilation, nodes: &[Node]) -> Option<Findings> {
        // In `use a::{self, *}`, two imports share one segment.
        let imports = (0..nodes.len()).filter(|&id| nodes[id].segment > 0);
        let imports = imports.into_group_map_by(|&id| nodes[id].segment);
        let mut references = Vec::new();
        for warning in compilation.named("deprecated") {
            // The others are about `std` and the judge's crates.
            let Some(to) = english::marked_number(warning) else { continue };
            let mut trail = primary_ranges(warning).map(|range| self.unmarked(range.start));
            let at = trail.next()?;
            let call = trail.last().unwrap_or(at);
            let names_module = english::used_module(warning) == Some(&nodes.get(to)?.name);
            let sources = imports.get(&call).cloned().unwrap_or_else(|| vec![node_at(nodes, call)]);
            let reference = |from: usize| Reference { from, to, at, names_module };
            references.extend(sources.into_iter().map(reference));
        }

        let lints = compilation.diagnostics.iter().filter(|lint| english::is_unused_import(lint));
        let spans =
            lints.flat_map(|it| &it.spans).filter(|it| it.is_primary && it.expansion.is_none());
        let unmarked = |it: Range<usize>| self.unmarked(it.start)..self.unmarked(it.end);
        let unused = spans.flat_map(trail).map(unmarked).sorted_by_key(|range| range.end);
        Some(Findings { references, unused_imports: unused.collect() })
    }

    fn unmarked(&self, offset: usize) -> usize {
        offset - self.shifts[self.shifts.partition_point(|&(end, _)| end <= offset) - 1].1
    }
}
