//! Rewrites the paths that change when a crate becomes a module: `crate`, `::dependency` and
//! `extern crate`. Each has its own keyword or punctuation, so no name has to be resolved.

use super::names::Names;
use crate::source::tokens::{self, extent, starts_with, Place, Token};
use crate::source::{Edits, Origin, Text};
use crate::{bundle::fill_in::Callers, source::cfg::split};
use anyhow::{ensure, Result};

/// Code that may mean something else in one file and still compile. `confirm` finds out if it does.
pub struct Doubt {
    pub origin: Origin,
    /// With its remedy.
    pub reason: &'static str,
}

const WIDENED: &str =
    "several crates invoke this macro, so each of them would see its `pub(crate)` \
                       item; rename that item, or make it `pub`";
const OUTRANKED: &str =
    "this import would put the names of the dependencies above your own; import \
                         what you need by name, or move the import out of the function";

pub struct Paths<'a> {
    pub index: usize,
    pub text: &'a Text,
    pub names: &'a Names,
    pub callers: &'a Callers,
}

impl Paths<'_> {
    pub fn relocate(&self, places: &[Place], edits: &mut Edits) -> Result<()> {
        let Self { index, names, .. } = *self;
        let glob = |user: usize| {
            let import =
                |it: &str| format!("#[allow(unused_imports)] use {}::{it};\n", names.deps(user));
            let overrides = names.scopes[user].overrides.iter().map(|name| import(name));
            names.deps_module(user).map(|_| import("*") + &overrides.collect::<String>())
        };
        let is_exported_by_root =
            |it: &Place| it.is_directly_in(places[0].rest) && it.follows("pub use");
        // The `(crate)` of the last `pub(crate)`.
        let mut visibility = 0..0;
        for place in places.iter().filter(|place| place.argument_of != Some("stringify")) {
            match place.rest {
                [_, scope, ..] if is_pub_crate(place) => {
                    visibility = scope.range.clone();
                    // Other crates must not see it. With several callers that is a doubt instead.
                    if let Ok(Some(root)) = self.callers_root(place) {
                        edits.replace(scope.range.clone(), format!("(in {root})"));
                    }
                }
                _ if visibility.contains(&place.range.start) => {}
                [keyword, ..] if keyword.is("crate") && !place.follows("extern") => {
                    if let Some(root) = self.callers_root(place)? {
                        edits.replace(keyword.range.clone(), root);
                    }
                }
                _ if place.text.strip_prefix('$').map(str::trim) == Some("crate") => {
                    edits.insert(place.range.end, &names.root(index)["crate".len()..]);
                }
                [colons, list, ..] if colons.is("::") && list.is_block() && starts_path(place) => {
                    edits.replace(colons.range.clone(), self.gap(colons.range.start));
                    self.distribute_colons(place, list, edits);
                }
                [colons, name, ..] if colons.is("::") && starts_path(place) => {
                    if let Some(deps) = self.deps_with(place, name.text) {
                        edits.insert(colons.range.start, self.gap(colons.range.start) + &deps);
                    }
                }
                // `clashes` would repair this too, but with two more runs of the compiler.
                [name, end, ..] if end.is(";") && is_exported_by_root(place) => {
                    if let Some(deps) = self.deps_with(place, name.text) {
                        edits.insert(name.range.start, deps + "::");
                    }
                }
                rest if starts_with(rest, "extern crate _") => self.extern_crate(place, edits),
                [_, _, body, ..] if place.is("mod") && self.needs_glob(place) => {
                    let globs = self.callers.of(index, place).into_iter().filter_map(glob);
                    edits.insert(body.range.end - 1, globs.collect::<String>());
                }
                _ => {}
            }
        }
        edits.insert(self.text.len(), glob(index).unwrap_or_default());
        Ok(())
    }

    pub fn doubts(&self, places: &[Place]) -> Vec<Doubt> {
        let modules =
            places.iter().filter(|it| it.starts("mod _ _")).map(|it| &it.rest[2].inner[..]);
        let bodies = Vec::from_iter(modules.chain(places.first().map(|root| root.rest)));
        // Such a glob brings the outer module's glob of dependencies along, into an inner scope.
        let may_outrank = |import: &Place| {
            let block = [import.before, import.rest].into_iter().flat_map(tokens::places);
            let mut paths = block.filter(|it| it.starts("_ ::") && !it.follows("::"));
            !bodies.iter().any(|body| import.is_directly_in(body))
                && paths.any(|it| self.names.is_crate(self.index, it.text))
        };
        let doubt = |place: &Place| {
            let is_widened = is_pub_crate(place) && self.callers.of(self.index, place).len() > 1;
            let is_outranked = is_outer_glob(place) && may_outrank(place);
            let reason = is_widened.then_some(WIDENED).or(is_outranked.then_some(OUTRANKED))?;
            Some(Doubt { origin: self.text.origin(place.range.start), reason })
        };
        places.iter().filter_map(doubt).collect()
    }

    /// Gives each path in `use ::{a, b}` a start of its own, because only some are dependencies.
    fn distribute_colons(&self, place: &Place, list: &Token, edits: &mut Edits) {
        for first in split(&list.inner).map(|path| &path[0]) {
            if first.is_block() {
                self.distribute_colons(place, first, edits);
            } else {
                let deps = self.deps_with(place, first.text).unwrap_or_default();
                edits.insert(first.range.start, format!("{deps}::"));
            }
        }
    }

    /// What `crate` has to become here. `None` in the binary, where it stays.
    fn callers_root(&self, place: &Place) -> Result<Option<String>> {
        let callers = self.callers.of(self.index, place);
        ensure!(
            callers.len() == 1,
            "{}: several crates invoke this macro, and `crate` means another in each; \
             write `$crate`, or pass the path as an argument",
            self.text.origin(place.range.start)
        );
        Ok(callers.first().filter(|&&caller| caller > 0).map(|&caller| self.names.root(caller)))
    }

    /// A module that has the crate which `name` means here.
    fn deps_with(&self, place: &Place, name: &str) -> Option<String> {
        let mut users = self.callers.of(self.index, place).into_iter().chain([self.index]);
        users.find(|&user| self.names.is_crate(user, name)).map(|user| self.names.deps(user))
    }

    /// The space that keeps a new word at `offset` from joining the one before.
    fn gap(&self, offset: usize) -> String {
        " ".repeat(self.text[..offset].ends_with(char::is_alphanumeric).into())
    }

    fn extern_crate(&self, place: &Place, edits: &mut Edits) {
        let name = place.rest[2].text;
        let path = match name {
            "self" if self.index > 0 => Some(self.names.root(self.index)),
            "self" | "alloc" => None,
            _ => self.deps_with(place, name).map(|deps| format!("{deps}::{name}")),
        };
        let is_replaced = path.is_some() || self.index > 0;
        for macro_use in place.attributes("macro_use").iter().filter(|_| is_replaced) {
            edits.replace(extent(macro_use.tokens), "#[allow(unused_imports)]");
        }
        if let Some(path) = path {
            edits.replace(extent(&place.rest[..3]), format!("use {path}"));
        }
    }

    /// In a macro's arguments and patterns every token may count, so none is added without need.
    fn needs_glob(&self, module: &Place) -> bool {
        let Self { index, names, .. } = *self;
        let is_imported = |it: &Place| {
            let may_be_macro = !names.scopes[index].macro_sources.is_empty() && it.starts("_ !");
            may_be_macro || names.is_crate(index, it.text) || names.is_macro(index, it.text)
        };
        let (body, is_argument) = (&module.rest[2], module.argument_of.is_some());
        body.is_block() && (!is_argument || tokens::places(&body.inner).iter().any(is_imported))
    }
}

fn is_pub_crate(place: &Place) -> bool {
    place.is("pub")
        && place.starts("pub _")
        && matches!(&place.rest[1].inner[..], [only] if only.is("crate"))
}

/// Like `use super::*`.
fn is_outer_glob(place: &Place) -> bool {
    let is_outer = place.starts("use _") && place.rest[1].is_among("crate self super");
    is_outer && place.rest.iter().take_while(|it| !it.is(";")).any(|it| it.text.contains('*'))
}

/// Whether the `::` at `place` starts a path, rather than continues one.
fn starts_path(place: &Place) -> bool {
    match place.before.last() {
        // `Vec::<T>::name()` and `a > ::name::f()`: an associated item has no path below it.
        Some(last) if last.is(">") => place.starts(":: _ ::") && !place.starts(":: _ :: <"),
        last => !last.is_some_and(|last| last.is_name()),
    }
}
