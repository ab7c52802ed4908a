//! What the new modules are called, and what each crate's glob brings into scope.

use super::scope::{renamed_supplies, Scope, Sources};
use crate::bundle::program::{free_name, Program, DEPS};
use crate::source::tokens::Place;

/// Starts each import of a macro in a crate's glob module, and no other item there.
pub const MACRO_IMPORT: &str = "pub(crate) use ";

pub struct Names {
    /// The module that holds all the libraries.
    pub wrapper: String,
    /// It is left out if the binary is alone, and calls the judge's crates by their own names.
    pub has_wrapper: bool,
    /// Each crate's module in it.
    pub modules: Vec<String>,
    /// What each crate's glob brings.
    pub scopes: Vec<Scope>,
}

impl Names {
    pub fn new(program @ Program { crates, .. }: &Program, places: &[Vec<Place>]) -> Self {
        // The only new name at the root must differ from every name in the program.
        let words = places.iter().flatten().map(|place| place.text);
        let words = words.filter(|word| word.starts_with("crates"));
        let wrapper = free_name("crates", &mut words.map(str::to_owned).collect());
        let modules = program.module_names();
        let has_wrapper = crates.len() > 1 || renamed_supplies(&crates[0]).next().is_some();
        let sources = Sources { crates, modules: &modules, places };
        let scopes = (0..crates.len()).map(|index| Scope::new(index, sources)).collect();
        Self { wrapper, has_wrapper, modules, scopes }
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
        format!("crate::{}::{}{DEPS}", self.wrapper, self.modules[index])
    }

    /// The text of that module, unless it would be empty.
    pub fn deps_module(&self, index: usize) -> Option<String> {
        let Scope { macros, crates, .. } = &self.scopes[index];
        let macros = macros.iter().map(|it| format!("    {MACRO_IMPORT}{};\n", it.path));
        let items: String = macros.chain(crates.values().map(|it| format!("    {it}\n"))).collect();
        let is_needed = self.has_wrapper && !items.is_empty();
        is_needed.then(|| format!("{}{items}}}", self.deps_heading(index)))
    }

    pub fn deps_heading(&self, index: usize) -> String {
        format!("pub mod {}{DEPS} {{\n", self.modules[index])
    }

    pub fn is_crate(&self, index: usize, name: &str) -> bool {
        self.has_wrapper && self.scopes[index].crates.contains_key(name)
    }

    pub fn is_macro(&self, index: usize, name: &str) -> bool {
        self.scopes[index].macros.iter().any(|known| known.name == name)
    }
}
