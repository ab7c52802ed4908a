//! What the new modules are called, and what each crate's glob brings into scope.

use super::macros::{self, is_like_an_attribute};
use crate::bundle::krate::Crate;
use crate::source::tokens::{self, attributes_before, starts_with, Token};
use std::collections::{BTreeMap, BTreeSet};

/// An item for each name that is in scope throughout a crate.
type Imports = BTreeMap<String, String>;

pub struct Names {
    /// The module that holds all the libraries.
    pub wrapper: String,
    /// Each crate's module in it.
    pub modules: Vec<String>,
    /// Whether the wrapper has to declare `alloc`.
    pub uses_alloc: bool,
    /// For each crate, the crates that it can name, and the macros of `#[macro_use] extern crate`.
    crates: Vec<Imports>,
    macros: Vec<Imports>,
}

impl Names {
    pub fn new(crates: &[Crate], trees: &[Vec<Token>]) -> Self {
        // The one new name at the root must capture nothing.
        let all = trees.iter().flat_map(|tree| tokens::places(tree));
        let words = all.map(|place| place.token().text).filter(|word| word.starts_with("crates"));
        let wrapper = unique("crates", &mut words.map(str::to_owned).collect());
        let mut taken = BTreeSet::from(["alloc".to_owned()]);
        let mut module = |(index, krate): (usize, &Crate)| {
            unique(
                &if index == 0 { "main".into() } else { krate.target.name.replace('-', "_") },
                &mut taken,
            )
        };
        let modules = crates.iter().enumerate().map(&mut module).collect();
        let mut names =
            Self { wrapper, modules, uses_alloc: false, crates: Vec::new(), macros: Vec::new() };
        for index in 0..crates.len() {
            names.add_imports(index, crates, trees);
        }
        names
    }

    /// The path of what `crate` meant in a crate.
    pub fn root(&self, index: usize) -> String {
        match index {
            0 => "crate".to_owned(),
            _ => format!("crate::{}::{}", self.wrapper, self.modules[index]),
        }
    }

    /// The path of the module whose glob a crate imports.
    pub fn deps(&self, index: usize) -> String {
        format!("crate::{}::{}_deps", self.wrapper, self.modules[index])
    }

    /// The text of that module, unless it would be empty.
    pub fn deps_module(&self, index: usize) -> Option<String> {
        let items = self.crates[index].values().chain(self.macros[index].values());
        let items: String = items.map(|item| format!("    {item}\n")).collect();
        let is_needed = self.modules.len() > 1 && !items.is_empty();
        is_needed.then(|| format!("pub mod {}_deps {{\n{items}}}", self.modules[index]))
    }

    pub fn is_crate(&self, index: usize, name: &str) -> bool {
        self.modules.len() > 1 && self.crates[index].contains_key(name)
    }

    pub fn is_macro(&self, index: usize, name: &str) -> bool {
        self.macros[index].contains_key(name)
    }

    fn add_imports(&mut self, index: usize, crates: &[Crate], trees: &[Vec<Token>]) {
        let (externs, root) = (&crates[index].externs, &trees[index]);
        let import = |used: usize, name: &str| match &self.modules[used] {
            _ if used == 0 => format!("pub use crate as {name};"),
            module if module == name => format!("pub use super::{name};"),
            module => format!("pub use super::{module} as {name};"),
        };
        let mut names: Imports =
            externs.iter().map(|(name, &used)| (name.clone(), import(used, name))).collect();
        let mut macros = self.offered_macros(index, crates, trees);
        macros.retain(|name, _| is_like_an_attribute(name));

        // At a crate's root, `extern crate` reaches every module.
        for at in (0..root.len()).filter(|&at| starts_with(&root[at..], "extern crate _ _")) {
            let (before, name) = (&root[..at], root[at + 2].text);
            let alias =
                root.get(at + 4).filter(|_| root[at + 3].is("as")).map_or(name, |it| it.text);
            let used = if name == "self" { Some(&index) } else { externs.get(name) };
            let item = match used {
                Some(&used) => import(used, alias),
                None if name == "alloc" => {
                    self.uses_alloc = true;
                    format!("pub use super::alloc as {alias};")
                }
                None => format!("pub use ::{name} as {alias};"),
            };
            if !["_", "std", "core"].contains(&alias) {
                names.insert(alias.to_owned(), item);
            }
            let (attributes, _) = attributes_before(tokens::without_visibility(before));
            let macro_use = attributes.iter().find(|it| starts_with(it.content, "macro_use"));
            if let Some((macro_use, &used)) = macro_use.zip(used) {
                let is_listed = |name: &String| {
                    macro_use
                        .content
                        .get(1)
                        .is_none_or(|list| list.inner.iter().any(|it| it.is(name)))
                };
                macros.extend(
                    self.offered_macros(used, crates, trees)
                        .into_iter()
                        .filter(|it| is_listed(&it.0)),
                );
            }
        }
        // A definition at the root hides an imported macro from there on, and would clash with a glob.
        let is_redefined = |name: &str| {
            let first = tokens::places(root).into_iter().find(|place| place.token().is(name));
            first.is_some_and(|it| {
                it.before.as_ptr() == root.as_ptr() && tokens::ends_with(it.before, "macro_rules !")
            })
        };
        macros.retain(|name, _| !is_redefined(name));
        let item = |(name, path): (String, String)| {
            (name.clone(), format!("pub(crate) use super::{path} as {name};"))
        };
        self.crates.push(names);
        self.macros.push(macros.into_iter().map(item).collect());
    }

    /// The path of each macro at a library's root: its own, and those that it re-exports.
    fn offered_macros(&self, index: usize, crates: &[Crate], trees: &[Vec<Token>]) -> Imports {
        let (mut offered, root) = (Imports::new(), &trees[index]);
        let starts = (0..root.len()).filter(|&at| starts_with(&root[at..], "pub use"));
        let exports = starts.filter_map(|at| root[at..].split(|token| token.is(";")).next());
        let exports: Vec<_> = exports.flat_map(tokens::places).collect();
        for (name, &used) in &crates[index].externs {
            let theirs = self.offered_macros(used, crates, trees);
            for place in &exports {
                if starts_with(place.rest, &format!("{name} :: *")) {
                    offered.extend(theirs.clone());
                } else if let Some(path) = theirs.get(place.token().text) {
                    let alias = if starts_with(place.rest, "_ as _") { 2 } else { 0 };
                    if !starts_with(place.rest, "_ ::") {
                        offered.insert(place.rest[alias].text.to_owned(), path.clone());
                    }
                }
            }
        }
        let own = macros::exported(root).into_iter().filter(|_| index > 0);
        offered.extend(own.map(|(name, path)| (name, format!("{}::{path}", self.modules[index]))));
        offered
    }
}

fn unique(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let mut name = wanted.to_owned();
    while syn::parse_str::<syn::Ident>(&name).is_err()
        || name.ends_with("_deps")
        || !taken.insert(name.clone())
    {
        name.push('_');
    }
    name
}
