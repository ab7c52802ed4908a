//! Resolves the paths in imports and impl headers, to learn what each cannot live without.
//!
//! A name that is not found belongs to `std` or to a macro's output, and so is never missed.

use super::outline::{Kind, Node};
use std::collections::HashMap;

/// A module or a function's body; `None` is the root.
type Scope = Option<usize>;

/// Fills in what each node needs, and which impls are of outside traits.
pub fn resolve(nodes: &mut [Node]) {
    let mut resolver = Resolver { nodes, bindings: HashMap::new(), visiting: Vec::new() };
    for (id, node) in nodes.iter().enumerate() {
        resolver.bindings.entry((resolver.scope_of(id), &node.name)).or_default().push(id);
    }
    let mut resolve = |id: usize| {
        (
            resolver.needs(id),
            nodes[id].kind == Kind::TraitImpl && resolver.definitions(id).is_empty(),
        )
    };
    let resolved: Vec<_> = (0..nodes.len()).map(&mut resolve).collect();
    for (node, resolved) in nodes.iter_mut().zip(resolved) {
        (node.needs, node.is_of_outside_trait) = resolved;
    }
}

struct Resolver<'a> {
    nodes: &'a [Node],
    bindings: HashMap<(Scope, &'a str), Vec<usize>>,
    /// The imports being followed, which must not resolve through themselves.
    visiting: Vec<usize>,
}

impl Resolver<'_> {
    fn needs(&mut self, id: usize) -> Vec<Vec<usize>> {
        let node = &self.nodes[id];
        let mut needs: Vec<_> =
            (0..node.paths.len()).flat_map(|index| self.steps(id, index)).collect();
        // A member of a trait impl goes with the trait's member of that name.
        if let Some(parent) =
            node.parent.filter(|&parent| self.nodes[parent].kind == Kind::TraitImpl)
        {
            let traits = self.definitions(parent);
            needs.push(
                traits.into_iter().flat_map(|owner| self.bound(Some(owner), &node.name)).collect(),
            );
        }
        needs.retain(|nodes| !nodes.is_empty());
        needs
    }

    /// The nodes that each segment of one of a node's paths may name.
    fn steps(&mut self, id: usize, index: usize) -> Vec<Vec<usize>> {
        let (node, home) = (&self.nodes[id], self.scope_of(id));
        let Some(path) = node.paths.get(index) else { return Vec::new() };
        self.visiting.push(id);
        let (mut scopes, mut steps) = (vec![self.module_of(home)], Vec::new());
        for (position, segment) in path.iter().enumerate() {
            let mut found = match segment.as_str() {
                "crate" | "self" | "super" => {
                    scopes = scopes.iter().map(|&scope| self.relative(scope, segment)).collect();
                    steps.push(scopes.iter().copied().flatten().collect());
                    continue;
                }
                name if position == 0 => self.lexical(home, name),
                name => scopes.iter().flat_map(|&scope| self.member(scope, name)).collect(),
            };
            if node.kind != Kind::Import || node.name == "*" || position + 1 < path.len() {
                found.retain(|&other| {
                    matches!(
                        self.nodes[other].kind,
                        Kind::Module | Kind::Type | Kind::Import | Kind::Member
                    )
                });
            }
            if position + 1 < path.len() {
                scopes = self.follow(&found).into_iter().map(Some).collect();
            }
            steps.push(found);
        }
        self.visiting.pop();
        steps
    }

    /// What a node's first path leads to in the end.
    fn definitions(&mut self, id: usize) -> Vec<usize> {
        let found = self.steps(id, 0).pop().unwrap_or_default();
        self.visiting.push(id);
        let definitions = self.follow(&found);
        self.visiting.pop();
        definitions
    }

    fn follow(&mut self, found: &[usize]) -> Vec<usize> {
        let is_import = |id: usize| self.nodes[id].kind == Kind::Import;
        found
            .iter()
            .flat_map(|&id| if is_import(id) { self.definitions(id) } else { vec![id] })
            .collect()
    }

    fn lexical(&mut self, mut scope: Scope, name: &str) -> Vec<usize> {
        loop {
            let found = self.member(scope, name);
            match scope {
                Some(id) if found.is_empty() && self.nodes[id].kind != Kind::Module => {
                    scope = self.scope_of(id)
                }
                _ => return found,
            }
        }
    }

    fn member(&mut self, scope: Scope, name: &str) -> Vec<usize> {
        let (mut scopes, mut next, mut found) = (vec![scope], 0, Vec::new());
        while let Some(&scope) = scopes.get(next) {
            next += 1;
            let direct = self.bound(scope, name);
            // Globs are followed one level of imports deep, which keeps the search linear.
            let globs = if direct.is_empty() && self.visiting.len() < 3 {
                self.bound(scope, "*")
            } else {
                Vec::new()
            };
            for source in self.follow(&globs).into_iter().map(Some) {
                if !scopes.contains(&source) {
                    scopes.push(source);
                }
            }
            found.extend(direct);
        }
        found
    }

    fn bound(&self, scope: Scope, name: &str) -> Vec<usize> {
        let ids = self.bindings.get(&(scope, name)).into_iter().flatten().copied();
        ids.filter(|id| !self.visiting.contains(id)).collect()
    }

    fn relative(&self, module: Scope, keyword: &str) -> Scope {
        match keyword {
            "self" => module,
            "super" => self.module_of(self.scope_of(module?)),
            _ => None,
        }
    }

    fn scope_of(&self, id: usize) -> Scope {
        self.ancestors(self.nodes[id].parent).find(|&id| self.nodes[id].kind != Kind::Imports)
    }

    fn module_of(&self, scope: Scope) -> Scope {
        self.ancestors(scope).find(|&id| self.nodes[id].kind == Kind::Module)
    }

    fn ancestors(&self, first: Scope) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(first, |&id| self.nodes[id].parent)
    }
}
