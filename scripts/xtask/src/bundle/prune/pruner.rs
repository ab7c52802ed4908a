//! Gathers the compiler's findings. Removed code is blanked out, so offsets never move.

use super::outline::{Kind, Node, Outline};
use super::survivors::{mentions, Mention, Survivors};
use super::{bodies, callbacks, words};
use crate::bundle::{program::Program, resolve::Crate};
use crate::rustc::{code, places, Compilation};
use anyhow::Result;
use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

pub const LINTS: &[&str] = &["dead_code", "unused_imports", "unused_macros"];
/// Attributes by which code has an effect without being named.
const AT_A_DISTANCE: &[&str] =
    &["global_allocator", "no_mangle", "export_name", "link_section", "used"];

pub struct Pruner<'a> {
    program: &'a Program,
    crates: &'a [Crate],
    nodes: Vec<Node>,
    /// For each crate, those whose names it can refer to.
    visible: Vec<BTreeSet<usize>>,
    /// The program with its stubs, but nothing removed.
    text: String,
    /// The nodes that the compiler called unused.
    dead: BTreeSet<usize>,
    /// The names that are needed even if they are dead.
    wanted: BTreeSet<Mention>,
    /// For each node, whether the last text left it out, and whether one that compiled did.
    removed: Vec<bool>,
    gone: Vec<bool>,
}

impl<'a> Pruner<'a> {
    pub fn new(program: &'a Program, crates: &'a [Crate]) -> Result<Self> {
        let (text, nodes) = (program.text(), Outline::new(program)?.nodes);
        let visible = (0..crates.len()).map(|index| with_dependencies(crates, index)).collect();
        // Errors would reveal these too, but large crates make thousands, and slowly.
        let invocations = nodes.iter().filter(|node| {
            let is_in_module = node.parent.is_some_and(|parent| nodes[parent].kind == Kind::Module);
            node.kind == Kind::Invocation && is_in_module && !crates[node.section].is_own()
        });
        let wanted = invocations
            .flat_map(|node| mentions(&text[node.range.clone()], node.section))
            .collect();
        let (removed, gone) = (vec![false; nodes.len()], vec![false; nodes.len()]);
        Ok(Self {
            program,
            crates,
            nodes,
            visible,
            text,
            dead: BTreeSet::new(),
            wanted,
            removed,
            gone,
        })
    }

    /// Drops the third-party assertions that only a debug build would run.
    pub fn condemn_assertions(&mut self) {
        let is_foreign = |&id: &usize| !self.crates[self.nodes[id].section].is_own();
        let assertions = (0..self.nodes.len()).filter(|&id| self.nodes[id].kind == Kind::Assertion);
        self.dead.extend(assertions.filter(is_foreign));
    }

    /// Takes note of what the compiler found unused in `current`, which compiled.
    pub fn condemn(&mut self, compilation: &Compilation, current: &str) {
        self.gone.clone_from(&self.removed);
        let nodes = self.nodes.iter().enumerate();
        let by_place: HashMap<usize, usize> =
            nodes.clone().filter_map(|(id, node)| Some((node.name_at?, id))).collect();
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
        // The compiler never calls an exported macro unused, nor a name that starts with `_`.
        let mut counts: HashMap<&str, usize> = HashMap::new();
        words(current).for_each(|word| *counts.entry(word).or_default() += 1);
        let is_exempt = |node: &Node| match node.kind {
            Kind::Type | Kind::Value => node.name.starts_with('_') && node.name != "_",
            kind => kind == Kind::ExportedMacro,
        };
        let is_unused = |node: &Node| {
            is_exempt(node)
                && counts.get(node.name.as_str()) == Some(&1)
                && !acts_unnamed(&current[node.range.clone()])
        };
        self.dead.extend(nodes.filter(|(_, node)| is_unused(node)).map(|(id, _)| id));
    }

    /// Empties the third-party trait methods that `compilation` generated no code for.
    pub fn stub(&mut self, compilation: &Compilation, current: &str) -> Result<()> {
        let may_be_called = callbacks::reachable(&self.nodes, current);
        for (id, body) in bodies::never_run(compilation, &self.nodes, &self.text)? {
            if !self.crates[self.nodes[id].section].is_own() && !may_be_called[id] {
                self.text.replace_range(body.clone(), &bodies::stub(body.len()));
                // What the body held is gone, and blanking it would cut into the stub.
                for inner in self.nodes[id + 1..]
                    .iter_mut()
                    .take_while(|inner| body.contains(&inner.range.start))
                {
                    (inner.range, inner.body) = (body.end..body.end, None);
                }
            }
        }
        Ok(())
    }

    /// Takes back whatever the errors in `current` may be missing.
    pub fn reprieve(&mut self, compilation: &Compilation, current: &str) {
        let (mut missing, dead) = (BTreeSet::new(), self.dead.len());
        for error in compilation.errors() {
            for place in places(error) {
                let owns_place = |owner: usize| self.nodes[owner].range.contains(&place.start);
                self.dead.retain(|&id| {
                    self.nodes[id].kind != Kind::Assertion
                        || !self.nodes[id].parent.is_some_and(owns_place)
                });
                let quoted = error.message.split('`').skip(1).step_by(2);
                let section = self.program.section_at(place.start);
                for name in quoted.chain(current[place].split(['(', '{']).next()).flat_map(words) {
                    missing.extend([false, true].map(|is_member| Mention {
                        section,
                        name: name.to_owned(),
                        is_member,
                    }));
                }
            }
        }
        // A method is no use without its trait.
        for node in self.nodes.iter().filter(|node| node.kind == Kind::Type) {
            let declares = |mention: &&Mention| {
                node.children.iter().any(|&member| self.nodes[member].name == mention.name)
            };
            let owner = missing.iter().find(declares).map(|mention| Mention {
                name: node.name.clone(),
                is_member: false,
                ..*mention
            });
            missing.extend(owner);
        }
        if missing.is_subset(&self.wanted) && self.dead.len() == dead {
            // A macro's error can concern the crate that invoked it, so look everywhere.
            missing =
                missing.into_iter().map(|mention| Mention { section: 0, ..mention }).collect();
        }
        self.wanted.extend(missing);
    }

    pub fn render(&mut self) -> String {
        let survivors = Survivors {
            nodes: &self.nodes,
            text: &self.text,
            visible: &self.visible,
            gone: &self.gone,
        };
        self.removed = survivors.removed(&self.dead, &self.wanted);
        let mut text = self.text.clone();
        for (node, _) in self.nodes.iter().zip(&self.removed).filter(|(_, &removed)| removed) {
            blank(&mut text, node.range.clone());
        }
        while let Some(range) = self.unnamed_crate(&text) {
            blank(&mut text, range);
        }
        text
    }

    /// A library that no other code names goes whole, with the macro output that is left in it.
    fn unnamed_crate(&self, text: &str) -> Option<Range<usize>> {
        (1..self.crates.len()).map(|index| self.program.range(index)).find(|range| {
            let Some(module) = words(&text[range.clone()]).nth(1) else { return false };
            let elsewhere = || words(&text[..range.start]).chain(words(&text[range.end..]));
            let is_named =
                elsewhere().zip(elsewhere().skip(1)).any(|path| path == ("crate", module));
            !is_named && !acts_unnamed(&text[range.clone()])
        })
    }
}

/// A crate and those that it depends on, however indirectly.
fn with_dependencies(crates: &[Crate], start: usize) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::from([start]), vec![start]);
    while let Some(index) = pending.pop() {
        pending.extend(crates[index].externs.values().filter(|&&used| found.insert(used)));
    }
    found
}

fn acts_unnamed(code: &str) -> bool {
    let attributes = code.split("#[").skip(1).filter_map(|rest| rest.split(']').next());
    attributes.flat_map(words).any(|word| AT_A_DISTANCE.contains(&word))
}

/// Keeps the line breaks, by which [`bodies`] finds functions.
fn blank(text: &mut String, range: Range<usize>) {
    let spaces: String =
        text[range.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    text.replace_range(range, &spaces);
}
