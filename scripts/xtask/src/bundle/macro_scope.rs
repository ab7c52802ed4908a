//! Part of stage 4: the macros that a crate invokes by a bare name, and where each now lives.

use super::resolve::Crate;
use super::tokens::{is_word, scan};
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::{parse_quote, Attribute, File, Ident, Item, ItemMacro};

/// A macro of the binary's root stays in scope for the modules after it, and must not hide these.
const STD_MACROS: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne \
    eprint eprintln format matches panic print println todo unimplemented unreachable vec write writeln";

pub struct MacroScopes<'a> {
    /// The new path of each crate.
    roots: &'a [TokenStream],
    exports: Vec<BTreeSet<String>>,
    hidden: BTreeSet<String>,
}

impl<'a> MacroScopes<'a> {
    pub fn new(files: &[File], roots: &'a [TokenStream]) -> Self {
        let exports = files.iter().map(exported_macros).collect();
        Self { roots, exports, hidden: textual_macros(&files[0].items) }
    }

    /// The module of each macro that needs a path in crate `index`. That replaces `#[macro_use]`
    /// on `extern crate`, which is taken out of `file`.
    pub fn of(
        &self,
        index: usize,
        krate: &Crate,
        file: &mut File,
    ) -> BTreeMap<String, TokenStream> {
        let mut homes = BTreeMap::new();
        let mut sources: Vec<usize> = take_macro_uses(file)
            .iter()
            .filter_map(|name| krate.externs.get(name).copied())
            .collect();
        if index > 0 {
            let hidden = STD_MACROS.split_whitespace().filter(|&name| self.hidden.contains(name));
            homes.extend(hidden.map(|name| (name.to_owned(), quote!(::std))));
            sources.push(index);
        }
        for source in sources {
            homes.extend(
                self.exports[source].iter().map(|name| (name.clone(), self.roots[source].clone())),
            );
        }
        let private = private_macros(file.to_token_stream());
        homes.retain(|name, _| !private.contains(name));
        homes
    }
}

pub fn export_attribute(item: &ItemMacro) -> Option<&Attribute> {
    item.attrs.iter().find(|attribute| attribute.path().is_ident("macro_export"))
}

fn take_macro_uses(file: &mut File) -> Vec<String> {
    let mut names = Vec::new();
    for item in &mut file.items {
        let Item::ExternCrate(item) = item else { continue };
        for attribute in
            item.attrs.iter_mut().filter(|attribute| attribute.path().is_ident("macro_use"))
        {
            *attribute = parse_quote!(#[allow(unused_imports)]);
            names.push(item.ident.to_string());
        }
    }
    names
}

fn exported_macros(file: &File) -> BTreeSet<String> {
    struct Finder(BTreeSet<String>);
    impl syn::visit::Visit<'_> for Finder {
        fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
            let is_exported = export_attribute(item).is_some();
            self.0.extend(item.ident.iter().filter(|_| is_exported).map(Ident::to_string));
        }
    }
    let mut finder = Finder(BTreeSet::new());
    syn::visit::visit_file(&mut finder, file);
    finder.0
}

/// The macros that are defined anywhere without `#[macro_export]`.
fn private_macros(tokens: TokenStream) -> BTreeSet<String> {
    let (mut names, mut is_exported) = (BTreeSet::new(), false);
    scan(tokens, &mut |rest| {
        is_exported |= is_word(rest.first(), "macro_export");
        if let (true, Some(TokenTree::Ident(name))) =
            (is_word(rest.first(), "macro_rules"), rest.get(2))
        {
            if !std::mem::take(&mut is_exported) {
                names.insert(name.to_string());
            }
        }
    });
    names
}

/// The macros that are in scope after `items`.
fn textual_macros(items: &[Item]) -> BTreeSet<String> {
    let names = items.iter().flat_map(|item| match item {
        Item::Macro(item) => item.ident.iter().map(Ident::to_string).collect(),
        Item::Mod(syn::ItemMod { attrs, content: Some((_, items)), .. })
            if attrs.iter().any(|attribute| attribute.path().is_ident("macro_use")) =>
        {
            textual_macros(items)
        }
        _ => BTreeSet::new(),
    });
    names.collect()
}
