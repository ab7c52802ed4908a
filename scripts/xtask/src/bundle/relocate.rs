//! Part of stage 4: rewrites one crate's paths for its new place, inside macros too.

use super::tokens::{
    before_colons, invocation, is_punct, is_word, regroup, starts_with_colons, trees,
};
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use quote::{format_ident, quote, ToTokens};
use std::collections::{BTreeMap, BTreeSet};
use syn::{parse_quote, Ident, Item, ItemMacro, UseName, UseRename, UseTree, Visibility};

/// Words after which `::` starts a path rather than continues one.
const KEYWORDS: &str =
    "as break const dyn else for if impl in let match move mut pub return use where while";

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

/// Where some tokens stand.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The crate names that mean something else in this module.
    shadowed: &'a BTreeSet<String>,
    /// How many modules down from the crate's root; unknown inside a macro.
    depth: Option<usize>,
    /// In a macro for other crates, `crate` means the caller's.
    is_for_callers: bool,
    has_local_inner_macros: bool,
    /// In the braces of `use a::{...}`.
    continues_path: bool,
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

    fn root(&self) -> TokenStream {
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
        let place = Place {
            shadowed,
            depth: Some(depth),
            is_for_callers: false,
            has_local_inner_macros: false,
            continues_path: false,
        };
        let mut relocate = |item: Item| match item {
            Item::Mod(mut module) if module.content.is_some() => {
                let (braces, items) = module.content.take().unwrap_or_default();
                let items = self.module_items(items, depth + 1, shadowed, exports);
                module.vis = Visibility::clone(
                    &syn::parse2(self.tokens(module.vis.to_token_stream(), place))
                        .unwrap_or(module.vis),
                );
                module.content = Some((braces, vec![Item::Verbatim(items)]));
                module.into_token_stream()
            }
            Item::Macro(item) if self.module.is_some() && export_of(&item).is_some() => {
                self.exported(item, place, exports)
            }
            mut item => {
                self.adjust_import(&mut item, depth);
                self.tokens(item.into_token_stream(), place)
            }
        };
        items.into_iter().flat_map(&mut relocate).collect()
    }

    fn exported(
        &self,
        mut item: ItemMacro,
        place: Place,
        exports: &mut BTreeSet<Ident>,
    ) -> TokenStream {
        let has_local_inner_macros =
            export_of(&item).is_some_and(|text| text.contains("local_inner_macros"));
        item.attrs.retain(|attribute| !attribute.path().is_ident("macro_export"));
        item.attrs.push(parse_quote!(#[macro_export]));
        let is_for_callers =
            item.ident.as_ref().is_some_and(|name| !self.invoked.contains(&name.to_string()));
        exports.extend(item.ident.clone());
        item.ident = item.ident.map(|name| self.unique_name(&name));
        self.tokens(
            item.into_token_stream(),
            Place { is_for_callers, has_local_inner_macros, ..place },
        )
    }

    fn adjust_import(&self, item: &mut Item, depth: usize) {
        let (visibility, paths) = match item {
            Item::ExternCrate(item) => (&mut item.vis, vec![vec![item.ident.to_string()]]),
            Item::Use(item) => {
                // `use name;` of an exported macro relied on the name that it was defined with.
                if let (
                    1..,
                    UseTree::Name(UseName { ident }) | UseTree::Rename(UseRename { ident, .. }),
                ) = (depth, &item.tree)
                {
                    let (name, tree) = (ident.to_string(), &item.tree);
                    let is_own_macro = self
                        .macros
                        .get(&name)
                        .is_some_and(|root| root.to_string() == self.root().to_string());
                    if is_own_macro && !self.externs.contains_key(&name) {
                        item.tree = parse_quote!(crate::#tree);
                    }
                }
                let named = imports(&item.tree).into_iter().filter(|(_, name)| name.is_some());
                let paths = named.map(|(path, _)| path).collect();
                (&mut item.vis, paths)
            }
            _ => return,
        };
        // A crate has become a private module, which cannot be re-exported any further.
        let is_crate = |path: &Vec<String>| {
            path.len() == 1
                && (self.externs.contains_key(&path[0]) || path[0] == "crate" || path[0] == "self")
        };
        if matches!(visibility, Visibility::Public(_)) && paths.iter().any(is_crate) {
            *visibility = parse_quote!(pub(in bundle));
        }
    }

    /// The crate names that `item` gives another meaning.
    fn shadows(&self, item: &Item, outer: &BTreeSet<String>) -> Vec<String> {
        let mut names = match item {
            Item::Use(item) => imports(&item.tree)
                .into_iter()
                .flat_map(|(path, name)| {
                    let is_module = ["std", "core", "alloc"].contains(&path[0].as_str())
                        || path.last().is_some_and(|last| self.modules.contains(last))
                            && !self.externs.contains_key(&path[0]);
                    match name {
                        Some(name) if is_module => vec![name],
                        None if path == ["super"] => outer.iter().cloned().collect(),
                        None => self.offered.get(&path.join("::")).cloned().unwrap_or_default(),
                        _ => Vec::new(),
                    }
                })
                .collect(),
            Item::ExternCrate(_) => Vec::new(),
            item => bound_names(item),
        };
        names.retain(|name| self.externs.contains_key(name));
        names
    }

    fn tokens(&self, stream: TokenStream, place: Place) -> TokenStream {
        let tokens = trees(stream);
        let mut written = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let (before, rest) = tokens.split_at(index);
            match token {
                TokenTree::Group(group) => written.push(self.group(group, before, place)),
                TokenTree::Ident(word) => self.word(word, before, rest, place, &mut written),
                other => written.push(other.clone()),
            }
        }
        written.into_iter().collect()
    }

    fn group(&self, group: &Group, before: &[TokenTree], place: Place) -> TokenTree {
        if is_word(before.last(), "pub") && group.delimiter() == Delimiter::Parenthesis {
            let root = self.root();
            // As far as before and no further, or other crates might see new methods and names.
            match (group.stream().to_string().as_str(), place.depth) {
                ("in bundle", _) => return regroup(group, quote!(crate)),
                ("crate", _) if self.module.is_none() || place.is_for_callers => {
                    return group.clone().into()
                }
                ("crate", Some(0)) => return regroup(group, quote!(self)),
                ("crate", Some(1)) => return regroup(group, quote!(super)),
                ("crate", _) => return regroup(group, quote!(in #root)),
                _ => {}
            }
        }
        let back = |count: usize| before.len().checked_sub(count).map(|index| &before[index]);
        let leaves_module =
            is_punct(back(1), '!') || is_punct(back(2), '!') || is_word(back(2), "mod");
        let continues_path = group.delimiter() == Delimiter::Brace
            && (before_colons(before).is_some() || place.continues_path);
        let place =
            Place { depth: place.depth.filter(|_| !leaves_module), continues_path, ..place };
        regroup(group, self.tokens(group.stream(), place))
    }

    fn word(
        &self,
        word: &Ident,
        before: &[TokenTree],
        rest: &[TokenTree],
        place: Place,
        written: &mut Vec<TokenTree>,
    ) {
        let (name, is_variable) = (word.to_string(), is_punct(before.last(), '$'));
        let after_colons = before_colons(before);
        let is_fragment = name == "ident"
            && is_punct(before.last(), ':')
            && is_punct(before.iter().nth_back(2), '$');
        let is_bare = !is_variable && after_colons.is_none() && !place.continues_path;

        if is_word(before.last(), "crate") && is_word(before.iter().nth_back(1), "extern") {
            let own_root = self.root();
            if let Some(root) = if name == "self" {
                Some(&own_root)
            } else {
                self.externs.get(&name).filter(|_| !is_std(&name))
            } {
                written.truncate(written.len() - 2);
                written.extend(quote!(use #root));
                return written.extend(
                    (!is_word(rest.get(1), "as")).then(|| quote!(as #word)).into_iter().flatten(),
                );
            }
        } else if name == "crate"
            && !is_word(before.last(), "extern")
            && (is_variable || !place.is_for_callers)
        {
            return written.extend(self.root());
        } else if is_bare
            && !is_fragment
            && invocation(rest).is_some()
            && !KEYWORDS.split(' ').any(|keyword| keyword == name)
        {
            let own_root = place.has_local_inner_macros.then(|| self.root());
            if let Some(root) = own_root.as_ref().or(self.macros.get(&name)) {
                written.extend(quote!(#root::));
            }
        } else if let Some(root) = self.externs.get(&name) {
            let is_absolute = after_colons.is_some_and(|before| !ends_in_path(before));
            let start = after_colons.unwrap_or(before);
            let goes_on = starts_with_colons(&rest[1..]) && !is_punct(rest.get(3), '<');
            let is_imported = is_word(start.last(), "use") && !goes_on;
            let is_relative = is_bare && !is_method(before) && !place.shadowed.contains(&name);
            if (is_absolute || is_relative) && (goes_on || is_imported) {
                written.truncate(written.len() - (before.len() - start.len()));
                written.extend(root.clone());
                let keeps_name = is_imported && !is_word(rest.get(1), "as");
                return written.extend(keeps_name.then(|| quote!(as #word)).into_iter().flatten());
            }
        }
        written.push(word.clone().into());
    }
}

fn is_std(name: &str) -> bool {
    ["std", "core", "alloc"].contains(&name)
}

/// Whether a `.` precedes, other than the second of `..`.
fn is_method(before: &[TokenTree]) -> bool {
    let is_range = matches!(before.iter().nth_back(1), Some(TokenTree::Punct(dot)) if dot.as_char() == '.' && dot.spacing() == Spacing::Joint);
    is_punct(before.last(), '.') && !is_range
}

fn ends_in_path(tokens: &[TokenTree]) -> bool {
    let Some((TokenTree::Ident(word), before)) = tokens.split_last() else { return false };
    !is_punct(before.last(), '\'') && !KEYWORDS.split(' ').any(|keyword| word == keyword)
}

fn export_of(item: &ItemMacro) -> Option<String> {
    let attribute =
        item.attrs.iter().find(|attribute| attribute.path().is_ident("macro_export"))?;
    Some(attribute.to_token_stream().to_string())
}

/// The names that `item` may give to a module or a type.
pub fn bound_names(item: &Item) -> Vec<String> {
    let name = match item {
        Item::Use(item) => {
            return imports(&item.tree).into_iter().filter_map(|(_, name)| name).collect()
        }
        Item::ExternCrate(item) => item.rename.as_ref().map_or(&item.ident, |(_, alias)| alias),
        Item::Mod(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        _ => return Vec::new(),
    };
    vec![name.to_string()]
}

/// Each path in `tree` and the name that it binds; none for a glob.
fn imports(tree: &UseTree) -> Vec<(Vec<String>, Option<String>)> {
    match tree {
        UseTree::Name(leaf) => vec![(vec![leaf.ident.to_string()], Some(leaf.ident.to_string()))],
        UseTree::Rename(leaf) => {
            vec![(vec![leaf.ident.to_string()], Some(leaf.rename.to_string()))]
        }
        UseTree::Glob(_) => vec![(Vec::new(), None)],
        UseTree::Group(group) => group.items.iter().flat_map(imports).collect(),
        UseTree::Path(step) => {
            let head = step.ident.to_string();
            let extend = |(mut path, name): (Vec<String>, Option<String>)| {
                path.retain(|segment| segment != "self");
                path.insert(0, head.clone());
                (path, name.map(|name| if name == "self" { head.clone() } else { name }))
            };
            imports(&step.tree).into_iter().map(extend).collect()
        }
    }
}
