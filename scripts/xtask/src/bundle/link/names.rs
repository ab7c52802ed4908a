//! What the new modules are called, and what each crate's glob brings into scope.

use super::macros::{self, is_like_an_attribute};
use crate::source::tokens::{self, attributes_before, starts_with, Attribute, Place, Token};
use crate::{bundle::krate::Crate, settings::SuppliedCrate};
use std::collections::{BTreeMap, BTreeSet};

/// An item for each name that is in scope throughout a crate.
type Imports = BTreeMap<String, String>;

pub struct Names {
    /// The module that holds all the libraries.
    pub wrapper: String,
    /// It is left out if the binary is alone, and calls the judge's crates by their own names.
    pub has_wrapper: bool,
    /// Each crate's module in it.
    pub modules: Vec<String>,
    /// Whether the wrapper has to declare `alloc`.
    pub uses_alloc: bool,
    /// For each crate, the crates that it can name, and the macros of `#[macro_use] extern crate`.
    crates: Vec<Imports>,
    macros: Vec<Imports>,
    /// The judge's crates that are imported with `#[macro_use]`, which works only at the root.
    macro_sources: BTreeSet<String>,
}

impl Names {
    pub fn new(crates: &[Crate], trees: &[Vec<Token>], places: &[Vec<Place>]) -> Self {
        // The only new name at the root must differ from every name in the program.
        let words = places.iter().flatten().map(|place| place.token().text);
        let words = words.filter(|word| word.starts_with("crates"));
        let wrapper = unique("crates", &mut words.map(str::to_owned).collect());
        let mut taken = BTreeSet::from(["alloc".to_owned()]);
        let mut module = |(index, krate): (usize, &Crate)| {
            unique(
                &if index == 0 { "main".into() } else { krate.target.name.replace('-', "_") },
                &mut taken,
            )
        };
        let modules = crates.iter().enumerate().map(&mut module).collect();
        let mut names = Self {
            wrapper,
            has_wrapper: crates.len() > 1 || renamed_supplies(&crates[0]).next().is_some(),
            modules,
            uses_alloc: false,
            crates: Vec::new(),
            macros: Vec::new(),
            macro_sources: BTreeSet::new(),
        };
        let mut offers = BTreeMap::new();
        (0..crates.len()).for_each(|index| names.add_offers(index, crates, trees, &mut offers));
        for (index, places) in places.iter().enumerate() {
            names.add_imports(index, crates, places, &offers);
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
        let is_needed = self.has_wrapper && !items.is_empty();
        is_needed.then(|| format!("pub mod {}_deps {{\n{items}}}", self.modules[index]))
    }

    /// The items that the root of the bundle needs.
    pub fn root_imports(&self) -> String {
        let sources = self.macro_sources.iter().filter(|_| self.has_wrapper);
        sources
            .map(|it| format!("#[allow(unused)] #[macro_use] extern crate {it} as _;\n"))
            .collect()
    }

    pub fn is_crate(&self, index: usize, name: &str) -> bool {
        self.has_wrapper && self.crates[index].contains_key(name)
    }

    pub fn is_macro(&self, index: usize, name: &str) -> bool {
        self.macros[index].contains_key(name)
    }

    fn add_imports(
        &mut self,
        index: usize,
        crates: &[Crate],
        places: &[Place],
        offers: &BTreeMap<usize, Imports>,
    ) {
        let (krate, root) = (&crates[index], places.first().map_or(&[][..], |first| first.rest));
        let externs = &krate.externs;
        let import = |used: usize, name: &str| match &self.modules[used] {
            _ if used == 0 => format!("pub use crate as {name};"),
            module if module == name => format!("pub use super::{name};"),
            module => format!("pub use super::{module} as {name};"),
        };
        let mut names: Imports =
            externs.iter().map(|(name, &used)| (name.clone(), import(used, name))).collect();
        names.extend(renamed_supplies(krate));
        let mut macros = offers[&index].clone();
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
                None => {
                    let library =
                        krate.supplied.get(name).map_or(name.into(), SuppliedCrate::library);
                    format!("pub use ::{library} as {alias};")
                }
            };
            if !["_", "std", "core"].contains(&alias) {
                names.insert(alias.to_owned(), item);
            }
            let Some(macro_use) = macro_use(before) else { continue };
            self.macro_sources.extend(krate.supplied.get(name).map(SuppliedCrate::library));
            if let Some(&used) = used {
                let list = macro_use.content.get(1);
                let is_listed =
                    |name: &str| list.is_none_or(|it| it.inner.iter().any(|it| it.is(name)));
                macros.extend(offers[&used].clone().into_iter().filter(|it| is_listed(&it.0)));
                // It may re-export their macros.
                self.macro_sources
                    .extend(crates[used].supplied.values().map(SuppliedCrate::library));
            }
        }
        // A definition at the root hides an imported macro from there on, and would clash with a glob.
        let mut seen = BTreeSet::new();
        let mentions = places.iter().filter(|place| macros.contains_key(place.token().text));
        for first in Vec::from_iter(mentions.filter(|place| seen.insert(place.token().text))) {
            if first.before.as_ptr() == root.as_ptr()
                && tokens::ends_with(first.before, "macro_rules !")
            {
                macros.remove(first.token().text);
            }
        }
        let item = |(name, path): (String, String)| {
            (name.clone(), format!("pub(crate) use super::{path} as {name};"))
        };
        self.crates.push(names);
        self.macros.push(macros.into_iter().map(item).collect());
    }

    /// Finds the path of each macro at a library's root: its own, and those that it re-exports.
    fn add_offers(
        &self,
        index: usize,
        crates: &[Crate],
        trees: &[Vec<Token>],
        offers: &mut BTreeMap<usize, Imports>,
    ) {
        if offers.contains_key(&index) {
            return;
        }
        let (mut offered, root) = (Imports::new(), &trees[index]);
        let starts = (0..root.len()).filter(|&at| starts_with(&root[at..], "pub use"));
        let exports = starts.filter_map(|at| root[at..].split(|token| token.is(";")).next());
        let exports: Vec<_> = exports.flat_map(tokens::places).collect();
        for (name, &used) in &crates[index].externs {
            self.add_offers(used, crates, trees, offers);
            let theirs = &offers[&used];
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
        offers.insert(index, offered);
    }
}

/// The `#[macro_use]` of an item that starts after `before`.
pub fn macro_use<'a>(before: &'a [Token<'a>]) -> Option<Attribute<'a>> {
    let (attributes, _) = attributes_before(tokens::without_visibility(before));
    attributes.into_iter().find(|attribute| starts_with(attribute.content, "macro_use"))
}

/// An import for each of the judge's crates that `krate` calls by another name.
fn renamed_supplies(krate: &Crate) -> impl Iterator<Item = (String, String)> + '_ {
    let renamed = krate.supplied.iter().filter(|(name, copy)| **name != copy.library());
    renamed.map(|(name, copy)| (name.clone(), format!("pub use ::{} as {name};", copy.library())))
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
