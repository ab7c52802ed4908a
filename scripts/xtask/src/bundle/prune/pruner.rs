//! What goes and what stays. Removed code is blanked out, so offsets never move.

use super::outline::{Kind, Outline};
use super::{bodies, words};
use crate::bundle::{program::Program, resolve::Crate};
use crate::rustc::{code, places, Compilation};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

pub const LINTS: &[&str] = &["dead_code", "unused_imports", "unused_macros"];
/// Attributes by which a crate has an effect without being named.
const AT_A_DISTANCE: &[&str] =
    &["global_allocator", "no_mangle", "export_name", "link_section", "used"];

pub struct Pruner<'a> {
    program: &'a Program,
    crates: &'a [Crate],
    outline: Outline,
    /// The program with its stubs, but nothing removed.
    text: Vec<u8>,
    /// The nodes that the compiler called unused.
    dead: BTreeSet<usize>,
    /// The nodes that turned out to be needed all the same.
    kept: BTreeSet<usize>,
}

impl<'a> Pruner<'a> {
    pub fn new(program: &'a Program, crates: &'a [Crate]) -> Result<Self> {
        let text = program.text();
        let outline = Outline::new(&text)?;
        Ok(Self {
            program,
            crates,
            outline,
            text: text.into_bytes(),
            dead: BTreeSet::new(),
            kept: BTreeSet::new(),
        })
    }

    /// Takes note of what the compiler found unused in `current`.
    pub fn condemn(&mut self, compilation: &Compilation, current: &str) {
        let nodes = &self.outline.nodes;
        let by_place: HashMap<usize, usize> =
            nodes.iter().enumerate().filter_map(|(id, node)| Some((node.name_at?, id))).collect();
        for diagnostic in
            compilation.diagnostics.iter().filter(|found| LINTS.contains(&code(found)))
        {
            for place in places(diagnostic) {
                // One warning may cover several imports.
                let end =
                    if code(diagnostic) == "unused_imports" { place.end } else { place.start + 1 };
                self.dead.extend((place.start..end).filter_map(|offset| by_place.get(&offset)));
            }
        }
        // The compiler never calls an exported macro unused.
        let is_named_once =
            |name: &str| words(current).filter(|&word| word == name).nth(1).is_none();
        self.dead.extend(
            (0..nodes.len()).filter(|&id| {
                nodes[id].kind == Kind::ExportedMacro && is_named_once(&nodes[id].name)
            }),
        );
    }

    /// Empties the third-party trait methods that `compilation` generated no code for.
    pub fn stub(&mut self, compilation: &Compilation) -> Result<()> {
        for body in bodies::never_run(compilation, &self.outline, &self.program.text())? {
            if !self.crates[self.program.section_at(body.start)].is_own() {
                blank(&mut self.text[body.clone()]);
                bodies::write_stub(&mut self.text[body]);
            }
        }
        Ok(())
    }

    /// Dead code that cannot be removed, like a macro's output, may name what was. That comes
    /// back, with whatever it names in turn.
    pub fn reprieve(&mut self, compilation: &Compilation, current: &str) {
        let mut wanted: Vec<(usize, String)> = Vec::new();
        for error in compilation.errors() {
            for place in places(error) {
                let quoted = error.message.split('`').skip(1).step_by(2);
                let first_line = current[place.clone()].lines().next();
                let section = self.program.section_at(place.start);
                wanted.extend(
                    quoted.chain(first_line).flat_map(words).map(|word| (section, word.to_owned())),
                );
            }
        }
        let pinned = self.kept.len();
        self.restore(wanted.clone());
        if self.kept.len() == pinned {
            // A macro's error can concern the crate that invoked it, so look everywhere.
            self.restore(wanted.into_iter().map(|(_, name)| (0, name)).collect());
        }
    }

    /// Keeps each name wherever the section that wants it can see it.
    fn restore(&mut self, mut wanted: Vec<(usize, String)>) {
        let (nodes, text) = (&self.outline.nodes, String::from_utf8_lossy(&self.text));
        let sections: Vec<usize> =
            nodes.iter().map(|node| self.program.section_at(node.range.start)).collect();
        let mut removed = self.removed();
        while !wanted.is_empty() {
            let visible: BTreeSet<(usize, &str)> = wanted
                .iter()
                .flat_map(|(section, name)| {
                    self.reachable(*section)
                        .into_iter()
                        .map(move |section| (section, name.as_str()))
                })
                .collect();
            self.kept.extend(
                (0..nodes.len()).filter(|&id| {
                    removed[id] && visible.contains(&(sections[id], &nodes[id].name))
                }),
            );
            let before = std::mem::replace(&mut removed, self.removed());
            let returned = (0..nodes.len()).filter(|&id| before[id] && !removed[id]);
            let mentions = |id: usize| {
                let section = sections[id];
                self.outline
                    .mentions(id, &text)
                    .into_iter()
                    .map(move |name| (section, name.to_owned()))
            };
            wanted = returned.flat_map(mentions).collect::<BTreeSet<_>>().into_iter().collect();
        }
    }

    /// A crate and those that it depends on, however indirectly.
    fn reachable(&self, start: usize) -> BTreeSet<usize> {
        let (mut found, mut pending) = (BTreeSet::from([start]), vec![start]);
        while let Some(index) = pending.pop() {
            pending.extend(self.crates[index].externs.values().filter(|&&used| found.insert(used)));
        }
        found
    }

    /// For each node, whether it goes.
    fn removed(&self) -> Vec<bool> {
        let nodes = &self.outline.nodes;
        let mut removed = vec![false; nodes.len()];
        loop {
            let before = removed.clone();
            for (id, node) in nodes.iter().enumerate().filter(|(id, _)| !self.kept.contains(id)) {
                let all_gone = |ids: &Vec<usize>| ids.iter().all(|&other| removed[other]);
                let is_empty = node.kind.is_container() && all_gone(&node.children);
                let is_orphan = node.parent.is_some_and(|parent| removed[parent]);
                removed[id] |= self.dead.contains(&id)
                    || is_empty
                    || is_orphan
                    || node.needs.iter().any(all_gone);
            }
            if removed == before {
                return removed;
            }
        }
    }

    pub fn render(&self) -> String {
        let mut text = self.text.clone();
        for (node, _) in
            self.outline.nodes.iter().zip(self.removed()).filter(|(_, removed)| *removed)
        {
            blank(&mut text[node.range.clone()]);
        }
        while let Some(range) = self.unnamed_crate(&String::from_utf8_lossy(&text)) {
            blank(&mut text[range]);
        }
        String::from_utf8_lossy(&text).into_owned()
    }

    /// A library that no other code names goes whole, with the macro output that is left in it.
    fn unnamed_crate(&self, text: &str) -> Option<Range<usize>> {
        (1..self.crates.len()).map(|index| self.program.range(index)).find(|range| {
            let Some(module) = words(&text[range.clone()]).nth(1) else { return false };
            let mut elsewhere = words(&text[..range.start]).chain(words(&text[range.end..]));
            let attributes =
                text[range.clone()].split("#[").skip(1).filter_map(|rest| rest.split(']').next());
            !elsewhere.any(|word| word == module)
                && !attributes.flat_map(words).any(|word| AT_A_DISTANCE.contains(&word))
        })
    }
}

fn blank(text: &mut [u8]) {
    text.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}
