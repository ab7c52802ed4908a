//! Stage 4: makes each library a module of the binary, and decides what its names now mean.

use super::compact::one_statement_a_line;
use super::program::Program;
use super::relocate::Relocation;
use super::resolve::Crate;
use super::tokens::{invoked_macros, is_word, scan};
use proc_macro2::{TokenStream, TokenTree};
use quote::{format_ident, quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::{parse_quote, Attribute, File, Ident, Item};

/// A macro of the binary's root stays in scope for the modules after it, and must not hide these.
const STD_MACROS: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne \
    eprint eprintln format matches panic print println todo unimplemented unreachable vec write writeln";

pub fn link(crates: &[Crate], mut files: Vec<File>) -> Program {
    let modules = module_names(crates, &files);
    let roots: Vec<TokenStream> = modules
        .iter()
        .map(|module| module.as_ref().map_or(quote!(crate), |name| quote!(crate::#name)))
        .collect();
    let exports: Vec<BTreeSet<String>> = files.iter().map(exported_macros).collect();
    let offered: Vec<Vec<String>> = files.iter().map(public_modules).collect();
    let hidden: BTreeSet<String> = textual_macros(&files[0].items);
    let prologue = prologue(&mut files);

    let mut sections = Vec::new();
    for (index, (krate, mut file)) in crates.iter().zip(files).enumerate() {
        let tokens = file.to_token_stream();
        let mut relocation = Relocation {
            module: modules[index].clone(),
            externs: krate
                .externs
                .iter()
                .map(|(name, &used)| (name.clone(), roots[used].clone()))
                .collect(),
            macros: BTreeMap::new(),
            invoked: invoked_macros(tokens.clone()),
            modules: words_after(tokens.clone(), "mod"),
            offered: krate
                .externs
                .iter()
                .map(|(name, &used)| (name.clone(), offered[used].clone()))
                .collect(),
        };
        let mut import = |names: &mut dyn Iterator<Item = &str>, root: &TokenStream| {
            relocation.macros.extend(names.map(|name| (name.to_owned(), root.clone())));
        };
        if index > 0 {
            import(
                &mut STD_MACROS.split_whitespace().filter(|&name| hidden.contains(name)),
                &quote!(::std),
            );
        }
        for used in macro_use_crates(&mut file).iter().filter_map(|name| krate.externs.get(name)) {
            import(&mut exports[*used].iter().map(String::as_str), &roots[*used]);
        }
        if index > 0 {
            import(&mut exports[index].iter().map(String::as_str), &roots[index]);
        }
        for name in private_macros(tokens) {
            relocation.macros.remove(&name);
        }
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
    let mut taken: BTreeSet<String> =
        files[0].items.iter().flat_map(super::relocate::bound_names).collect();
    taken.extend(["alloc", "core", "std"].map(str::to_owned));
    let inner: Vec<_> =
        files.iter().map(|file| words_after(file.to_token_stream(), "mod")).collect();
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

    let declares_alloc = |file: &File| {
        file.items.iter().any(|item| matches!(item, Item::ExternCrate(item) if item.ident == "alloc" && item.rename.is_none()))
    };
    let is_missing = files.iter().any(declares_alloc) && !declares_alloc(&files[0]);
    let declaration = is_missing.then(|| quote! { #[allow(unused)] extern crate alloc; });
    declaration.into_token_stream()
}

/// Removes `#[macro_use]` from each `extern crate`, and returns the names of those crates.
fn macro_use_crates(file: &mut File) -> Vec<String> {
    let mut names = Vec::new();
    for item in &mut file.items {
        if let Item::ExternCrate(item) = item {
            if item.attrs.extract_if(.., |attribute| attribute.path().is_ident("macro_use")).count()
                > 0
            {
                names.push(item.ident.to_string());
                item.attrs.push(parse_quote!(#[allow(unused_imports)]));
            }
        }
    }
    names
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
    let is_public = |item: &&Item| matches!(item, Item::Mod(module) if matches!(module.vis, syn::Visibility::Public(_)));
    file.items.iter().filter(is_public).flat_map(super::relocate::bound_names).collect()
}

fn exported_macros(file: &File) -> BTreeSet<String> {
    struct Finder(BTreeSet<String>);
    impl syn::visit::Visit<'_> for Finder {
        fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
            let is_exported =
                item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export"));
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

fn words_after(tokens: TokenStream, keyword: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    scan(tokens, &mut |rest| {
        if let (true, Some(TokenTree::Ident(word))) = (is_word(rest.first(), keyword), rest.get(1))
        {
            words.insert(word.to_string());
        }
    });
    words
}
