//! Stage 4: makes each library a module of the binary, and decides what its names now mean.

use super::bindings::bound_names;
use super::compact::one_statement_a_line;
use super::macro_scope::MacroScopes;
use super::paths::STD_CRATES;
use super::program::Program;
use super::relocate::Relocation;
use super::resolve::Crate;
use super::tokens::{invoked_macros, is_word, scan};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::{Attribute, File, Ident, Item, ItemMod, Visibility};

pub fn link(crates: &[Crate], mut files: Vec<File>) -> Program {
    let modules = module_names(crates, &files);
    let roots: Vec<TokenStream> = modules
        .iter()
        .map(|module| module.as_ref().map_or(quote!(crate), |name| quote!(crate::#name)))
        .collect();
    let macro_scopes = MacroScopes::new(&files, &roots);
    let offered: Vec<Vec<String>> = files.iter().map(public_modules).collect();
    let prologue = prologue(&mut files);

    let mut sections = Vec::new();
    for (index, (krate, mut file)) in crates.iter().zip(files).enumerate() {
        let externs = krate.externs.iter().map(|(name, &used)| (name.clone(), used));
        let mut relocation = Relocation {
            module: modules[index].clone(),
            externs: externs.clone().map(|(name, used)| (name, roots[used].clone())).collect(),
            offered: externs.map(|(name, used)| (name, offered[used].clone())).collect(),
            macros: macro_scopes.of(index, krate, &mut file),
            invoked: invoked_macros(file.to_token_stream()),
            modules: declared_modules(&file),
        };
        add_crate_aliases(&file, &mut relocation.externs, &roots[index]);

        let (attributes, items) = (&file.attrs, relocation.items(file.items));
        sections.push(one_statement_a_line(match &modules[index] {
            Some(name) => quote!(mod #name { #(#attributes)* #items }),
            None => quote!(#(#attributes)* #prologue #items),
        }));
    }
    Program { sections }
}

/// A library's module takes the crate's name, unless that could mean something else.
fn module_names(crates: &[Crate], files: &[File]) -> Vec<Option<Ident>> {
    let mut taken: BTreeSet<String> = files[0].items.iter().flat_map(bound_names).collect();
    taken.extend(STD_CRATES.iter().map(|&name| name.to_owned()));
    let inner: Vec<_> = files.iter().map(declared_modules).collect();
    let name = |index: usize| {
        // The binary may import another crate's module of this name with a glob.
        let elsewhere = |name: &String| {
            (0..inner.len()).any(|other| other != index && inner[other].contains(name))
        };
        let mut name = crates[index].target.name.replace('-', "_");
        while elsewhere(&name)
            || syn::parse_str::<Ident>(&name).is_err()
            || !taken.insert(name.clone())
        {
            name += "_crate";
        }
        Some(format_ident!("{name}"))
    };
    [None].into_iter().chain((1..crates.len()).map(name)).collect()
}

/// Takes over what works only at the root of a crate, and returns the items to put there.
fn prologue(files: &mut [File]) -> TokenStream {
    let is_root_only = |attribute: &Attribute| {
        ["recursion_limit", "type_length_limit", "crate_name", "crate_type"]
            .iter()
            .any(|name| attribute.path().is_ident(name))
    };
    let mut limits = Vec::new();
    for file in files.iter_mut() {
        limits.extend(file.attrs.extract_if(.., |attribute| is_root_only(attribute)));
    }
    limits.retain(|attribute| attribute.path().is_ident("recursion_limit"));
    let value = |attribute: &Attribute| {
        attribute.to_token_stream().to_string().split('"').nth(1)?.parse::<u32>().ok()
    };
    files[0].attrs.extend(limits.into_iter().max_by_key(value));

    let is_alloc = |item: &Item| match item {
        Item::ExternCrate(item) => item.ident == "alloc" && item.rename.is_none(),
        _ => false,
    };
    let declares_alloc = |file: &File| file.items.iter().any(is_alloc);
    let is_missing = files.iter().any(declares_alloc) && !declares_alloc(&files[0]);
    let declaration = is_missing.then(|| quote! { #[allow(unused)] extern crate alloc; });
    declaration.into_token_stream()
}

/// At a crate's root, `extern crate a as b` names `b` in every module.
fn add_crate_aliases(
    file: &File,
    externs: &mut BTreeMap<String, TokenStream>,
    own_root: &TokenStream,
) {
    for item in &file.items {
        let Item::ExternCrate(syn::ItemExternCrate { ident, rename: Some((_, alias)), .. }) = item
        else {
            continue;
        };
        let known = if ident == "self" { Some(own_root) } else { externs.get(&ident.to_string()) };
        let root = known.cloned().unwrap_or_else(|| quote!(#own_root::#alias));
        externs.insert(alias.to_string(), root);
    }
}

fn public_modules(file: &File) -> Vec<String> {
    let names = file.items.iter().filter_map(|item| match item {
        Item::Mod(ItemMod { vis: Visibility::Public(_), ident, .. }) => Some(ident.to_string()),
        _ => None,
    });
    names.collect()
}

/// At any depth, and inside macros too.
fn declared_modules(file: &File) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    scan(file.to_token_stream(), &mut |rest| {
        names
            .extend(rest.get(1).filter(|_| is_word(rest.first(), "mod")).map(TokenTree::to_string));
    });
    names
}
