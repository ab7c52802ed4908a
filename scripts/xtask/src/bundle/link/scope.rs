//! What Cargo and `extern crate` put in scope throughout one crate. In a bundle, each of those
//! names becomes an import in the module that the crate's glob leads to.

use super::macros::{self, is_like_an_attribute, STD_MACROS};
use crate::source::tokens::{self, is_among, Place, Token, Tokens};
use crate::{bundle::program::Crate, settings::SuppliedCrate};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Scope {
    /// The import of each crate that it can name, by that name.
    pub crates: BTreeMap<String, String>,
    /// The macros that `#[macro_use]` may bring.
    pub macros: Vec<Macro>,
    /// Those that take the place of a macro of `std`. A glob alone would be ambiguous.
    pub overrides: BTreeSet<String>,
    /// The paths of its `#[macro_use]` crates that may have macros which are not known here. An
    /// import from those is a guess, and `clashes` removes it if it is wrong.
    pub macro_sources: Vec<String>,
    pub uses_alloc: bool,
}

pub struct Macro {
    pub name: String,
    pub path: String,
}

/// All the crates, by their indices.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub crates: &'a [Crate],
    pub modules: &'a [String],
    pub places: &'a [Vec<Place<'a>>],
}

/// What the name in an `extern crate` stands for.
enum Target {
    Inlined(usize),
    /// With the library's own name.
    Supplied(String),
    /// `std`, `core` or `alloc`.
    Standard,
}

impl Scope {
    pub fn new(index: usize, sources: Sources) -> Self {
        let (krate, mut scope) = (&sources.crates[index], Self::default());
        for (name, &used) in &krate.externs {
            scope.crates.insert(name.clone(), sources.import(used, name));
        }
        scope.crates.extend(renamed_supplies(krate));
        // These have been defined under another name, so even their own crate needs an import.
        scope.macros.extend(sources.exports(index).filter(|it| is_like_an_attribute(&it.name)));
        // At a crate's root, `extern crate` reaches every module.
        for item in tokens::level(sources.root(index)).filter(|it| it.starts("extern crate _ _")) {
            let target = sources.target(index, item.rest[2].text);
            scope.add_crate(&item, &target, sources);
            scope.add_macro_use(&item, &target, sources);
        }
        scope.remove_clashing_macros(sources.root(index), &sources.places[index]);
        scope
    }

    fn add_crate(&mut self, item: &Place, target: &Target, sources: Sources) {
        let name = item.rest[2].text;
        let alias = if item.starts("extern crate _ as _") { item.rest[4].text } else { name };
        let import = match target {
            Target::Inlined(used) => sources.import(*used, alias),
            Target::Supplied(library) => format!("pub use ::{library} as {alias};"),
            Target::Standard if name == "alloc" => {
                self.uses_alloc = true;
                format!("pub use super::alloc as {alias};")
            }
            Target::Standard => format!("pub use ::{name} as {alias};"),
        };
        if !["_", "std", "core"].contains(&alias) {
            self.crates.insert(alias.to_owned(), import);
        }
    }

    fn add_macro_use(&mut self, item: &Place, target: &Target, sources: Sources) {
        let attributes = item.attributes("macro_use");
        // There can be several. One with no list takes all macros.
        let is_taken = |name: &str| {
            let mut lists = attributes.iter().map(|attribute| attribute.content.get(1));
            lists.any(|list| list.is_none_or(|list| list.inner.iter().any(|it| it.is(name))))
        };
        let (known, source) = match target {
            _ if attributes.is_empty() => return,
            Target::Inlined(used) => (sources.exports(*used).collect(), sources.handing_on(*used)),
            Target::Supplied(library) => (Vec::new(), Some(format!("::{library}"))),
            Target::Standard => return,
        };
        // The compiler will name any other macro that is missing, but not one that `std` has too.
        let may_hand_on = |name: &&str| match target {
            _ if known.iter().any(|it: &Macro| it.name == *name) => false,
            Target::Inlined(used) => may_import(sources.root(*used), name),
            _ => true,
        };
        let guessed = source.iter().flat_map(|source| {
            let names = STD_MACROS.split(' ').filter(may_hand_on);
            names
                .map(move |name| Macro { name: name.to_owned(), path: format!("{source}::{name}") })
        });
        let guessed = Vec::from_iter(guessed);
        let overrides =
            known.iter().filter(|it| is_among(&it.name, STD_MACROS) && is_taken(&it.name));
        self.overrides.extend(overrides.map(|it| it.name.clone()));
        self.macros.extend(known.into_iter().chain(guessed).filter(|it| is_taken(&it.name)));
        self.macro_sources.extend(source);
    }

    fn remove_clashing_macros(&mut self, root: Tokens, places: &[Place]) {
        // A definition at the root hides an imported macro from there on, and clashes with a glob.
        let defines = |it: &Place| it.is_directly_in(root) && it.follows("macro_rules !");
        let first_use = |name: &str| places.iter().find(|place| place.is(name));
        self.macros.retain(|it| !first_use(&it.name).is_some_and(defines));
        // An import could clash with any other use of the name. `clashes` repairs what is left.
        self.overrides.retain(|name| places.iter().all(|it| !it.is(name) || it.starts("_ !")));
    }
}

impl<'a> Sources<'a> {
    fn root(self, index: usize) -> Tokens<'a> {
        self.places[index].first().map_or(&[], |first| first.rest)
    }

    fn target(self, user: usize, name: &str) -> Target {
        let Crate { externs, supplied, .. } = &self.crates[user];
        match (externs.get(name), supplied.get(name).map(SuppliedCrate::library)) {
            _ if name == "self" => Target::Inlined(user),
            (Some(&used), _) => Target::Inlined(used),
            (None, Some(library)) => Target::Supplied(library),
            (None, None) => Target::Standard,
        }
    }

    fn import(self, used: usize, name: &str) -> String {
        match &self.modules[used] {
            _ if used == 0 => format!("pub use crate as {name};"),
            module if module == name => format!("pub use super::{name};"),
            module => format!("pub use super::{module} as {name};"),
        }
    }

    /// The binary's macros keep their `#[macro_export]`, so they need no import.
    fn exports(self, index: usize) -> impl Iterator<Item = Macro> + 'a {
        let exported = if index == 0 { Vec::new() } else { macros::exported(self.root(index)) };
        let module = &self.modules[index];
        exported
            .into_iter()
            .map(move |(name, path)| Macro { name, path: format!("super::{module}::{path}") })
    }

    /// The path of a crate, if it has an import and so may hand on another crate's macros.
    fn handing_on(self, index: usize) -> Option<String> {
        let has_import = self.places[index].iter().any(|place| place.is("use"));
        has_import.then(|| format!("super::{}", self.modules[index]))
    }
}

/// Whether an import at a crate's `root` may bring `name`: by that name, a glob, or a macro's call.
fn may_import(root: &[Token], name: &str) -> bool {
    let statements = root.split(|it| it.is(";"));
    let imports = statements.filter_map(|it| tokens::level(it).find(|it| it.is("use")));
    imports.flat_map(|it| tokens::places(it.rest)).any(|it| it.is(name) || it.is("*"))
        || tokens::level(root).any(|it| tokens::invocation(it.rest).is_some())
}

/// An import for each of the judge's crates that `krate` calls by another name.
pub fn renamed_supplies(krate: &Crate) -> impl Iterator<Item = (String, String)> + '_ {
    let renamed = krate.supplied.iter().filter(|(name, copy)| **name != copy.library());
    renamed.map(|(name, copy)| (name.clone(), format!("pub use ::{} as {name};", copy.library())))
}
