//! Decides which nodes go, given what is dead and what is wanted all the same.
//!
//! A macro's output cannot be pruned, and must compile even where it is dead. So the names that
//! it mentions stay, with whatever those mention in turn. This goes by name, and errs on keeping.

use super::outline::{Kind, Node};
use std::collections::{BTreeSet, HashMap};

/// A name that code in one crate refers to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub section: usize,
    pub name: String,
    /// Whether it is a member of a trait or an impl, rather than an item of a module.
    pub is_member: bool,
}

/// What the words of `code` could refer to, judging by what precedes each.
pub fn mentions(code: &str, section: usize) -> Vec<Mention> {
    let mut found = Vec::new();
    for name in super::words(code) {
        let before = code[..name.as_ptr() as usize - code.as_ptr() as usize].trim_end();
        let is_method = before.ends_with('.') && !before.ends_with("..") || before.ends_with("fn");
        let may_be_member =
            is_method || ["::", "const", "type"].iter().any(|end| before.ends_with(end));
        let readings = [(true, may_be_member), (false, !is_method && !before.ends_with('$'))];
        let possible = readings.into_iter().filter(|(_, is_possible)| *is_possible);
        found.extend(possible.map(|(is_member, _)| Mention {
            section,
            name: name.to_owned(),
            is_member,
        }));
    }
    found
}

pub struct Survivors<'a> {
    pub nodes: &'a [Node],
    pub text: &'a str,

    /// For each section, those whose names it can refer to.
    pub visible: &'a [BTreeSet<usize>],
    /// The nodes that the program is known to compile without.
    pub gone: &'a [bool],
}

impl Survivors<'_> {
    /// For each node, whether it goes.
    pub fn removed(&self, dead: &BTreeSet<usize>, wanted: &BTreeSet<Mention>) -> Vec<bool> {
        let mut by_name: HashMap<(&str, bool), Vec<usize>> = HashMap::new();
        for (id, node) in self.nodes.iter().enumerate().filter(|(id, _)| !self.gone[*id]) {
            by_name.entry((&node.name, node.kind == Kind::Member)).or_default().push(id);
        }
        let mut kept = vec![false; self.nodes.len()];
        let mut removed = self.consequences(dead, &kept);
        let (mut pending, mut seen) = (Vec::from_iter(wanted.clone()), BTreeSet::new());
        while !pending.is_empty() {
            while let Some(mention) = pending.pop() {
                let Mention { section, name, is_member } = &mention;
                if !seen.insert(mention.clone()) {
                    continue;
                }
                let namesakes = by_name.get(&(name, *is_member)).into_iter().flatten();
                for &id in namesakes
                    .filter(|&&id| self.visible[*section].contains(&self.nodes[id].section))
                {
                    // These only pass a name on, so what they mention is wanted even if they are alive.
                    let kind = self.nodes[id].kind;
                    if matches!(kind, Kind::Import | Kind::Macro | Kind::ExportedMacro) {
                        pending.extend(self.mentions_of(id));
                    }
                    // Dead code counts as using an import, so the compiler is right about those.
                    kept[id] = kind != Kind::Import;
                }
            }
            let before = std::mem::replace(&mut removed, self.consequences(dead, &kept));
            pending.extend(
                (0..kept.len())
                    .filter(|&id| before[id] && !removed[id])
                    .flat_map(|id| self.mentions_of(id)),
            );
        }
        removed
    }

    /// A node goes with its parent, with its last child, and with whatever it needs.
    fn consequences(&self, dead: &BTreeSet<usize>, kept: &[bool]) -> Vec<bool> {
        let mut removed: Vec<bool> =
            (0..kept.len()).map(|id| self.gone[id] || dead.contains(&id) && !kept[id]).collect();
        loop {
            let before = removed.clone();
            for (id, node) in self.nodes.iter().enumerate() {
                let all_gone = |ids: &Vec<usize>| ids.iter().all(|&other| removed[other]);
                let is_empty = node.kind.is_container() && !kept[id] && all_gone(&node.children);
                let is_orphan = node.parent.is_some_and(|parent| removed[parent]);
                removed[id] |= is_empty || is_orphan || node.needs.iter().any(all_gone);
            }
            if removed == before {
                return removed;
            }
        }
    }

    /// Its own words. Those of its children count only if the children come back too.
    fn mentions_of(&self, id: usize) -> Vec<Mention> {
        let node = &self.nodes[id];
        if node.kind == Kind::Import {
            let target = node.paths[0].last().filter(|_| node.name != "*");
            return mentions(target.map_or("", String::as_str), node.section);
        }
        let children = node.children.iter().map(|&child| self.nodes[child].range.clone());
        let (mut code, mut start) = (String::new(), node.range.start);
        for child in children.chain(std::iter::once(node.range.end..node.range.end)) {
            code = code + " " + &self.text[start..child.start];
            start = child.end;
        }
        mentions(&code, node.section)
    }
}
