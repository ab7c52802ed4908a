//! What the new modules are called, and what each crate's glob brings into scope.

use super::macros::{self, is_like_an_attribute, STD_MACROS};
use crate::source::tokens::{self, is_among, Place, Token};
use crate::{bundle::krate::Crate, settings::SuppliedCrate};
use std::collections::{BTreeMap, BTreeSet};

/// Starts each import of a macro in a crate's glob module, and no other item there.
pub const MACRO_IMPORT: &str = "pub(crate) use ";

/// An item for each name that is in scope throughout a crate.
type Imports = BTreeMap<String, String>;

#[derive(Default)]
pub struct Names {
    /// The module that holds all the libraries.
    pub wrapper: String,
    /// It is left out if the binary is alone, and calls the judge's crates by their own names.
    pub has_wrapper: bool,
    /// Each crate's module in it.
    pub modules: Vec<String>,
    /// Whether the wrapper has to declare `alloc`.
    pub uses_alloc: bool,
    /// For each crate, the crates that it can name.
    crates: Vec<Imports>,
    /// For each crate, the name and the import of each macro that `#[macro_use]` may bring.
    macros: Vec<Vec<(String, String)>>,
    /// For each crate, those that take the place of a macro of `std`. A glob alone would be ambiguous.
    pub overrides: Vec<BTreeSet<String>>,
    /// For each crate, the paths of its `#[macro_use]` crates that may have macros which are not
    /// known here. An import from those is a guess, and `clashes` removes it if it is wrong.
    pub macro_sources: Vec<Vec<String>>,
}

impl Names {
    pub fn new(crates: &[Crate], places: &[Vec<Place>]) -> Self {
        // The only new name at the root must differ from every name in the program.
        let words = places.iter().flatten().map(|place| place.text);
        let words = words.filter(|word| word.starts_with("crates"));
        let wrapper = unique("crates", &mut words.map(str::to_owned).collect());
        let mut taken = BTreeSet::from(["alloc".to_owned()]);
        let libraries = crates[1..].iter().map(|krate| krate.target.name.replace('-', "_"));
        let modules = ["main".to_owned()].into_iter().chain(libraries);
        let modules = modules.map(|name| unique(&name, &mut taken)).collect();
        let has_wrapper = crates.len() > 1 || renamed_supplies(&crates[0]).next().is_some();
        let mut names = Self { wrapper, has_wrapper, modules, ..Self::default() };
        (0..crates.len()).for_each(|index| names.add_imports(index, crates, places));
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
        let items = self.macros[index].iter().map(|it| &it.1).chain(self.crates[index].values());
        let items: String = items.map(|item| format!("    {item}\n")).collect();
        let is_needed = self.has_wrapper && !items.is_empty();
        is_needed.then(|| format!("{}{items}}}", self.deps_heading(index)))
    }

    pub fn deps_heading(&self, index: usize) -> String {
        format!("pub mod {}_deps {{\n", self.modules[index])
    }

    pub fn is_crate(&self, index: usize, name: &str) -> bool {
        self.has_wrapper && self.crates[index].contains_key(name)
    }

    pub fn is_macro(&self, index: usize, name: &str) -> bool {
        self.macros[index].iter().any(|(known, _)| known == name)
    }

    fn add_imports(&mut self, index: usize, crates: &[Crate], all: &[Vec<Place>]) {
        let root_of = |index: usize| all[index].first().map_or(&[][..], |first| first.rest);
        let (krate, root, places) = (&crates[index], root_of(index), &all[index]);
        let externs = &krate.externs;
        let import = |used: usize, name: &str| match &self.modules[used] {
            _ if used == 0 => format!("pub use crate as {name};"),
            module if module == name => format!("pub use super::{name};"),
            module => format!("pub use super::{module} as {name};"),
        };
        let inlined = externs.iter().map(|(name, &used)| (name.clone(), import(used, name)));
        let mut names = Imports::from_iter(inlined.chain(renamed_supplies(krate)));
        let exports = |of: usize| {
            let own = macros::exported(root_of(of)).into_iter().filter(move |_| of > 0);
            let module = &self.modules[of];
            own.map(move |(name, path)| (name, format!("super::{module}::{path}")))
        };
        let mut macros = Vec::from_iter(exports(index).filter(|it| is_like_an_attribute(&it.0)));
        let (mut sources, mut overrides) = (Vec::new(), Vec::new());

        // At a crate's root, `extern crate` reaches every module.
        for place in tokens::level(root).filter(|it| it.starts("extern crate _ _")) {
            let name = place.rest[2].text;
            let alias = if place.starts("_ _ _ as _") { place.rest[4].text } else { name };
            let supplied = krate.supplied.get(name).map(SuppliedCrate::library);
            let used = if name == "self" { Some(&index) } else { externs.get(name) };
            let item = match used {
                Some(&used) => import(used, alias),
                None if name == "alloc" => {
                    self.uses_alloc = true;
                    format!("pub use super::alloc as {alias};")
                }
                None => format!("pub use ::{} as {alias};", supplied.as_deref().unwrap_or(name)),
            };
            if !["_", "std", "core"].contains(&alias) {
                names.insert(alias.to_owned(), item);
            }
            let Some(found) = place.attributes("macro_use").into_iter().next() else { continue };
            let list = found.content.get(1).map(|list| &list.inner);
            let is_listed = |name: &str| list.is_none_or(|it| it.iter().any(|it| it.is(name)));
            let mut offered = Vec::from_iter(used.into_iter().flat_map(|&used| exports(used)));
            overrides.extend(offered.iter().map(|it| it.0.clone()).filter(|it| is_listed(it)));
            let hands_on = |of: usize| all[of].iter().any(|it| it.is("use"));
            let source = match used {
                Some(&used) => hands_on(used).then(|| format!("super::{}", self.modules[used])),
                None => supplied.map(|library| format!("::{library}")),
            };
            if let Some(source) = source {
                // The compiler will name any other macro that is missing, but not these.
                let mut unknown = Vec::from_iter(STD_MACROS.split(' '));
                unknown.retain(|name| offered.iter().all(|it| it.0 != *name));
                unknown.retain(|name| used.is_none_or(|&used| may_import(root_of(used), name)));
                offered.extend(unknown.iter().map(|&it| (it.into(), format!("{source}::{it}"))));
                sources.push(source);
            }
            macros.extend(offered.into_iter().filter(|it| is_listed(&it.0)));
        }
        // A definition at the root hides an imported macro from there on, and would clash with a glob.
        let defines = |it: &Place| it.is_directly_in(root) && it.follows("macro_rules !");
        macros.retain(|(name, _)| !places.iter().find(|it| it.is(name)).is_some_and(defines));
        self.crates.push(names);
        // An import could clash with any other use of the name. `clashes` repairs what is left.
        let is_only_called = |name: &str| places.iter().all(|it| !it.is(name) || it.starts("_ !"));
        overrides.retain(|name| is_among(name, STD_MACROS) && is_only_called(name));
        self.overrides.push(BTreeSet::from_iter(overrides));
        let import = |(name, path): (String, String)| (name, format!("{MACRO_IMPORT}{path};"));
        self.macros.push(macros.into_iter().map(import).collect());
        self.macro_sources.push(sources);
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
fn renamed_supplies(krate: &Crate) -> impl Iterator<Item = (String, String)> + '_ {
    let renamed = krate.supplied.iter().filter(|(name, copy)| **name != copy.library());
    renamed.map(|(name, copy)| (name.clone(), format!("pub use ::{} as {name};", copy.library())))
}

fn unique(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let is_allowed = |it: &str| syn::parse_str::<syn::Ident>(it).is_ok() && !it.ends_with("_deps");
    let mut name = wanted.to_owned();
    while !is_allowed(&name) || !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}
