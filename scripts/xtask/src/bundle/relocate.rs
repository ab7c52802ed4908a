//! Part of stage 4: moves one crate's items to their new place.

use super::bindings::{bound_names, imports};
use super::macro_scope::export_attribute;
use super::paths::{Paths, STD_CRATES};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::{parse_quote, Ident, Item, ItemMacro, ItemUse, UseTree, Visibility};

pub struct Relocation {
    /// The module that the crate becomes. The binary stays the root.
    pub module: Option<Ident>,
    /// The new path of each crate that it names.
    pub externs: BTreeMap<String, TokenStream>,
    /// The module of each macro that it could invoke by a bare name, but no longer can.
    pub macros: BTreeMap<String, TokenStream>,
    /// The macros that it invokes.
    pub invoked: BTreeSet<String>,
    /// The names of its modules.
    pub modules: BTreeSet<String>,
    /// The public modules at the root of each crate that it names, which a glob would import.
    pub offered: BTreeMap<String, Vec<String>>,
}

impl Relocation {
    pub fn items(&self, items: Vec<Item>) -> TokenStream {
        let mut exports = BTreeSet::new();
        let items = self.module_items(items, 0, &BTreeSet::new(), &mut exports);
        let aliases = exports.iter().map(|name| {
            let unique = self.unique_name(name);
            quote!(pub use crate::#unique as #name;)
        });
        quote!(#items #(#aliases)*)
    }

    pub fn root(&self) -> TokenStream {
        self.module.as_ref().map_or(quote!(crate), |module| quote!(crate::#module))
    }

    /// Exported macros all land in the bundle's root, so each carries its crate's name.
    fn unique_name(&self, name: &Ident) -> Ident {
        self.module.as_ref().map_or(name.clone(), |module| format_ident!("__{module}_{}", name))
    }

    fn module_items(
        &self,
        items: Vec<Item>,
        depth: usize,
        outer: &BTreeSet<String>,
        exports: &mut BTreeSet<Ident>,
    ) -> TokenStream {
        let shadowed = &items.iter().flat_map(|item| self.shadows(item, outer)).collect();
        let paths = Paths {
            krate: self,
            shadowed,
            depth: Some(depth),
            is_for_callers: false,
            has_local_inner_macros: false,
            continues_path: false,
        };
        let relocate = |mut item: Item| {
            if let (Item::Use(import), 1..) = (&mut item, depth) {
                self.import_macro_by_path(import);
            }
            // A crate has become a private module, which cannot be re-exported any further.
            let visibility = self.take_crate_export(&mut item).then(|| quote!(pub(crate)));
            match item {
                Item::Mod(mut module) if module.content.is_some() => {
                    let (braces, items) = module.content.take().unwrap_or_default();
                    let items = self.module_items(items, depth + 1, shadowed, exports);
                    module.content = Some((braces, vec![Item::Verbatim(items)]));
                    let visibility = paths.rewrite(module.vis.to_token_stream());
                    module.vis = parse_quote!(#visibility);
                    module.into_token_stream()
                }
                Item::Macro(item) if self.module.is_some() && export_attribute(&item).is_some() => {
                    exports.extend(item.ident.clone());
                    self.exported(item, paths)
                }
                item => {
                    let item = paths.rewrite(item.into_token_stream());
                    quote!(#visibility #item)
                }
            }
        };
        items.into_iter().flat_map(relocate).collect()
    }

    fn exported(&self, mut item: ItemMacro, paths: Paths) -> TokenStream {
        let has_local_inner_macros =
            export_attribute(&item).to_token_stream().to_string().contains("local_inner_macros");
        let is_for_callers =
            item.ident.as_ref().is_some_and(|name| !self.invoked.contains(&name.to_string()));
        item.attrs.retain(|attribute| !attribute.path().is_ident("macro_export"));
        item.attrs.push(parse_quote!(#[macro_export]));
        item.ident = item.ident.map(|name| self.unique_name(&name));
        Paths { is_for_callers, has_local_inner_macros, ..paths }.rewrite(item.into_token_stream())
    }

    /// `use name;` of an exported macro relied on the name that it was defined with.
    fn import_macro_by_path(&self, import: &mut ItemUse) {
        let name = match &import.tree {
            UseTree::Name(leaf) => leaf.ident.to_string(),
            UseTree::Rename(leaf) => leaf.ident.to_string(),
            _ => return,
        };
        let home = self.macros.get(&name).map(TokenStream::to_string);
        if home == Some(self.root().to_string()) && !self.externs.contains_key(&name) {
            let tree = &import.tree;
            import.tree = parse_quote!(crate::#tree);
        }
    }

    /// If `item` publicly re-exports a whole crate, strips its `pub` and its attributes.
    fn take_crate_export(&self, item: &mut Item) -> bool {
        let is_crate =
            |name: &str| self.externs.contains_key(name) || name == "crate" || name == "self";
        let (attributes, visibility, names_crate) = match item {
            Item::ExternCrate(item) => {
                (&mut item.attrs, &mut item.vis, is_crate(&item.ident.to_string()))
            }
            Item::Use(item) => {
                let mut named = imports(&item.tree).into_iter().filter(|(_, name)| name.is_some());
                (&mut item.attrs, &mut item.vis, named.any(|(path, _)| is_crate(&path.join("::"))))
            }
            _ => return false,
        };
        let is_export = names_crate && matches!(visibility, Visibility::Public(_));
        if is_export {
            (*attributes, *visibility) = (Vec::new(), Visibility::Inherited);
        }
        is_export
    }

    /// The crate names that `item` gives another meaning.
    fn shadows(&self, item: &Item, outer: &BTreeSet<String>) -> Vec<String> {
        let imported = |(path, name): (Vec<String>, Option<String>)| match name {
            Some(name) => Vec::from_iter(self.may_be_module(&path).then_some(name)),
            None if path == ["super"] => outer.iter().cloned().collect(),
            None => self.offered.get(&path.join("::")).cloned().unwrap_or_default(),
        };
        let mut names = match item {
            Item::Use(item) => imports(&item.tree).into_iter().flat_map(imported).collect(),
            Item::ExternCrate(_) => Vec::new(),
            item => bound_names(item),
        };
        names.retain(|name| self.externs.contains_key(name));
        names
    }

    /// Whereas `use memchr::memchr` imports a function, and hides no crate.
    fn may_be_module(&self, path: &[String]) -> bool {
        let is_own_module = path.last().is_some_and(|last| self.modules.contains(last));
        STD_CRATES.contains(&path[0].as_str())
            || is_own_module && !self.externs.contains_key(&path[0])
    }
}
