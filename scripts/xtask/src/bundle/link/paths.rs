//! Rewrites the paths that change when a crate becomes a module: `crate`, `::dependency` and
//! `extern crate`. Each has its own keyword or punctuation, so no name has to be resolved.

use super::names::Names;
use crate::source::tokens::{self, extent, starts_with, Place, Token};
use crate::source::{Edits, Text};
use crate::{bundle::fill_in::Callers, source::cfg::split};
use anyhow::{ensure, Result};

pub struct Paths<'a> {
    pub index: usize,
    pub text: &'a Text,
    pub names: &'a Names,
    pub callers: &'a Callers,
    /// The places of every crate.
    pub all_places: &'a [Vec<Place<'a>>],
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
        let is_crate = |scope: &[Token]| matches!(scope, [only] if only.is("crate"));
        let is_exported_by_root =
            |it: &Place| it.is_directly_in(places[0].rest) && it.follows("pub use");
        // The `(crate)` of the last `pub(crate)`.
        let mut visibility = 0..0;
        for place in places.iter().filter(|place| place.argument_of != Some("stringify")) {
            match place.rest {
                [keyword, scope, ..] if keyword.is("pub") && is_crate(&scope.inner) => {
                    visibility = scope.range.clone();
                    self.restrict(place, edits)?;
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

    /// Keeps a `pub(crate)` from becoming more visible, since other crates might see new methods.
    /// If several crates invoke its macro it has to, which is safe unless it can hide a namesake.
    fn restrict(&self, keyword: &Place, edits: &mut Edits) -> Result<()> {
        if self.callers.of(self.index, keyword).len() == 1 {
            if let Some(root) = self.callers_root(keyword)? {
                edits.replace(keyword.rest[1].range.clone(), format!("(in {root})"));
            }
            return Ok(());
        }
        let mut heading =
            tokens::level(keyword.rest).take_while(|it| !it.is_block() && !it.is(";"));
        let Some(method) = heading.find(is_method) else { return Ok(()) };
        let methods = self.all_places.iter().flatten().filter(|it| is_method(it));
        ensure!(
            methods.filter(|it| it.is(method.text)).count() == 1,
            "{}: several crates invoke this macro, so its `pub(crate)` method `{}` could hide \
             another of that name; rename it, or make it `pub`",
            self.text.origin(keyword.range.start),
            method.text
        );
        Ok(())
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

/// Whether this is the name of a function that takes `self`.
fn is_method(name: &Place) -> bool {
    let parameters = || name.rest.iter().find(|token| token.is_group());
    name.follows("fn") && parameters().is_some_and(|list| list.inner.iter().any(|it| it.is("self")))
}

/// Whether the `::` at `place` starts a path, rather than continues one.
fn starts_path(place: &Place) -> bool {
    match place.before.last() {
        // `Vec::<T>::name()` and `a > ::name::f()`: an associated item has no path below it.
        Some(last) if last.is(">") => place.starts(":: _ ::") && !place.starts(":: _ :: <"),
        last => !last.is_some_and(|last| last.is_name()),
    }
}
