//! Gathers each crate's files into one text.

mod attributes;
mod cfg_if;
mod expand;
mod extents;
pub mod strings;

use super::program::Crate;
use crate::rustc::{DoesNotCompile, Rustc};
use crate::source::cfg::Cfgs;
use crate::source::tokens::{self, extent, invocation, Place, Token};
use crate::source::{comments::alone, Edits, Text};
use crate::workspace::{folder_of, shown};
use anyhow::{bail, ensure, Context, Result};
pub use attributes::evaluate as evaluate_attributes;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::{cell::RefCell, collections::HashMap};
use strings::{fixed_string, start_of_std_macro};
use syn::{Expr, File};

/// Deeper than any real crate nests its files and macros: a file that includes itself ends here.
const MAX_DEPTH: usize = 256;

/// `index` is the crate's number in the bundle.
pub fn load(krate: &Crate, index: usize, rustc: &Rustc) -> Result<Text> {
    let active = &[&rustc.judge_cfgs[..], &krate.cfgs()].concat();
    // If this system stands in for the judge's, it cannot compile code that is only for that one.
    let cfgs = Cfgs { active, leaves_system: krate.is_own() || rustc.stands_in() };
    let loader = Loader { krate, index, cfgs, depth: 0, declarers: &RefCell::default() };
    let root = krate.target.src_path.as_std_path();
    loader.file(root, folder_of(root)).with_context(|| krate.culprit())
}

#[derive(Clone, Copy)]
struct Loader<'a> {
    krate: &'a Crate,
    index: usize,
    cfgs: Cfgs<'a>,
    depth: usize,
    /// The rules of each macro so far that declares a module by a name that it is given.
    declarers: &'a RefCell<HashMap<String, Text>>,
}

/// Where the modules that some tokens declare are found.
#[derive(Clone)]
struct Scope {
    /// Where `name.rs` would be.
    folder: PathBuf,
    /// What `#[path]` is relative to.
    path_base: PathBuf,
    /// In a macro, a declaration may never take effect.
    is_in_macro: bool,
    /// In an exported one, `include!` looks for its file in the crate that invokes it.
    is_exported: bool,
}

/// One file while its modules and `include!`s are filled in.
struct Filling<'a> {
    loader: Loader<'a>,
    text: &'a Text,
    edits: Edits,
}

impl Loader<'_> {
    /// A file with its modules, which are looked for in `folder`.
    fn file(self, path: &Path, folder: PathBuf) -> Result<Text> {
        let scope =
            Scope { folder, path_base: folder_of(path), is_in_macro: false, is_exported: false };
        self.fill(Text::read(path, self.index)?, &scope)
    }

    fn fill(self, mut text: Text, scope: &Scope) -> Result<Text> {
        ensure!(self.depth < MAX_DEPTH, "{} includes itself", shown(&text.origin(0).file.path));
        // These come first, since an inactive module need not exist.
        cfg_if::keep_active_branches(&mut text, self.cfgs, self.krate)?;
        text.apply(attributes::evaluate(&text, self.cfgs, self.krate)?);

        let loader = Self { depth: self.depth + 1, ..self };
        let mut filling = Filling { loader, text: &text, edits: Edits::default() };
        filling.visit(&tokens::parse(&text)?, scope)?;
        Ok(text.edited(filling.edits))
    }
}

impl Filling<'_> {
    fn visit(&mut self, tokens: &[Token], scope: &Scope) -> Result<()> {
        for place @ Place { rest, .. } in tokens::level(tokens) {
            self.expand_declarer(place, scope)?;
            if place.starts("mod _ _") && (rest[2].is(";") || rest[2].is_block()) {
                self.module(place, scope)?;
            } else if let Some(("include", arguments)) = invocation(rest) {
                if !scope.is_exported {
                    self.include(place, arguments)?;
                }
            } else if place.is_group() && !(place.is_block() && place.follows("mod _")) {
                let enters_macro = place.follows("!") || place.follows("macro_rules ! _");
                let is_in_macro = scope.is_in_macro || enters_macro;
                let (before, rest) = tokens.split_at(place.before.len().saturating_sub(3));
                let heading = Place { before, rest, ..place };
                let is_exported = scope.is_exported || heading.starts_exported_macro();
                self.visit(&place.inner, &Scope { is_in_macro, is_exported, ..scope.clone() })?;
            }
        }
        Ok(())
    }

    /// Only its expansion tells which file `mod $name;` means. So a macro that holds such a
    /// declaration is remembered, and each invocation of it is replaced with what it expands to.
    fn expand_declarer(&mut self, place: Place, scope: &Scope) -> Result<()> {
        let (declarers, Place { before, rest, .. }) = (self.loader.declarers, place);
        if place.starts("macro_rules ! _ _") {
            let mut declarers = declarers.borrow_mut();
            let declares = |it: &Place| {
                it.starts("mod _ ;") && it.rest[1].text.starts_with('$')
                    || invocation(it.rest).is_some_and(|(name, _)| declarers.contains_key(name))
            };
            match tokens::places(&rest[3].inner).iter().any(declares) {
                true => declarers.insert(rest[2].text.into(), self.text.part(extent(&rest[3..4]))),
                false => declarers.remove(rest[2].text),
            };
        } else if let Some((name, arguments)) = invocation(rest).filter(|_| !scope.is_in_macro) {
            let Some(rules) = declarers.borrow().get(name).cloned() else { return Ok(()) };
            let call = self.text.part(arguments.range.clone());
            let Some(items) = expand::expand(&rules, call)? else { return Ok(()) };
            let path = before.rchunks_exact(2).take_while(|step| step[1].is("::")).last();
            let start = path.map_or(&rest[0], |step| &step[0]).range.start;
            let end = rest.get(3).filter(|next| next.is(";")).unwrap_or(arguments).range.end;
            // A `#[cfg]` that is left on the invocation would cover only the first item.
            if place.attributes("cfg").is_empty() {
                self.edits.splice(start..end, self.loader.fill(items, scope)?);
            }
        }
        Ok(())
    }

    fn module(&mut self, item: Place, scope: &Scope) -> Result<()> {
        let (name, body) = (item.rest[1].text.trim_start_matches("r#"), &item.rest[2]);
        let mut explicit = None;
        if let Some(path) = item.attributes("path = _").first() {
            explicit = fixed_string(&path.content[2..], self.loader.krate).ok();
            self.edits.remove(alone(self.text, extent(path.tokens)));
        }
        let explicit = explicit.map(|path| scope.path_base.join(path));
        if body.is_block() {
            let folder = explicit.unwrap_or_else(|| scope.folder.join(name));
            return self.visit(&body.inner, &Scope { path_base: folder.clone(), folder, ..*scope });
        }

        let in_folder = |folder: PathBuf| {
            [folder.with_extension("rs"), folder.join("mod.rs")].map(|path| (path, folder.clone()))
        };
        let mut choices = match explicit {
            Some(path) => vec![(path.clone(), folder_of(&path))],
            None => in_folder(scope.folder.join(name)).to_vec(),
        };
        if scope.is_in_macro {
            // A macro's module lies where the macro is invoked: here, or else most likely the root.
            let root = folder_of(&self.loader.krate.target.src_path);
            choices.extend(in_folder(root.join(name)));
        }
        match choices.iter().find(|(path, _)| path.is_file()) {
            Some((path, folder)) => {
                let file = self.loader.file(path, folder.clone())?;
                self.edits.splice(body.range.clone(), file.wrapped(" {\n", "}"));
            }
            None if scope.is_in_macro || !item.attributes("cfg").is_empty() => {}
            None => {
                let origin = self.text.origin(item.range.start);
                let paths = choices.iter().map(|(path, _)| shown(path)).join(" or ");
                bail!(DoesNotCompile(format!("{origin}: module `{name}` has no file {paths}")));
            }
        }
        Ok(())
    }

    /// A call that names no file is left alone. A later stage knows whether it is the user's macro.
    fn include(&mut self, call: Place, arguments: &Token) -> Result<()> {
        let Some(start) = start_of_std_macro(&call) else { return Ok(()) };
        let folder = folder_of(&self.text.origin(start).file.path);
        let path = fixed_string(&arguments.inner, self.loader.krate).map(|path| folder.join(path));
        let Some(path) = path.ok().filter(|path| path.is_file()) else { return Ok(()) };
        let file = self.loader.file(&path, folder_of(&path))?;
        if syn::parse_str::<Expr>(&file).is_ok() && syn::parse_str::<File>(&file).is_err() {
            self.edits.splice(start..arguments.range.end, file.wrapped("(", ")"));
        } else {
            let end = call.rest.get(3).filter(|next| next.is(";")).unwrap_or(arguments).range.end;
            self.edits.splice(start..end, file);
        }
        Ok(())
    }
}
