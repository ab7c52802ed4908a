//! The program as a tree of the parts that can be removed, each with its place in the text.

use super::{assertions::LooseVariables, names, words};
use crate::bundle::{macro_scope::export_attribute, program::Program};
use anyhow::Result;
use quote::ToTokens;
use std::ops::Range;
use syn::visit::{self, Visit};
use syn::{ext::IdentExt, spanned::Spanned, Ident, ImplItem, Item, TraitItem, UseTree};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Module,
    /// A struct, enum, union, alias or trait.
    Type,
    /// A function, constant or static.
    Value,
    /// An item of a trait or an impl.
    Member,
    Macro,
    ExportedMacro,
    InherentImpl,
    TraitImpl,
    /// A `use` item, or a branch of one.
    Imports,
    /// One name or glob of a `use` item.
    Import,
    /// A `debug_assert!` that nothing should depend on.
    Assertion,
    /// A macro's invocation, which is always kept.
    Invocation,
    /// Anything else that is always kept.
    Opaque,
}

impl Kind {
    /// Whether it has no purpose without children.
    pub fn is_container(self) -> bool {
        matches!(self, Self::Module | Self::InherentImpl | Self::Imports)
    }
}

pub struct Node {
    pub kind: Kind,
    /// The name that it binds; `*` for a glob.
    pub name: String,
    /// Where the compiler points when it calls the node unused.
    pub name_at: Option<usize>,
    pub range: Range<usize>,
    /// The crate that it is in.
    pub section: usize,
    /// The body of a trait's method, if a stub could stand in for it.
    pub body: Option<Range<usize>>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
    /// What an import imports. For an impl: its trait if it has one, then the types it names.
    pub paths: Vec<Vec<String>>,
    /// Whether it is an impl of a trait that is not in the outline, like those of `std`.
    pub is_of_outside_trait: bool,
    /// It cannot outlive the last node of any of these lists.
    pub needs: Vec<Vec<usize>>,
}

#[derive(Default)]
pub struct Outline {
    pub nodes: Vec<Node>,
    /// The node whose children are being added.
    current: Option<usize>,
    /// Those of the outermost block being visited.
    variables: Option<LooseVariables>,
}

impl Outline {
    pub fn new(program: &Program) -> Result<Self> {
        let mut outline = Self::default();
        outline.visit_file(&syn::parse_str(&program.text())?);
        for node in &mut outline.nodes {
            node.section = program.section_at(node.range.start);
        }
        names::resolve(&mut outline.nodes);
        Ok(outline)
    }

    /// Adds a node, whose children are those that `fill` adds.
    fn add(
        &mut self,
        kind: Kind,
        name: Option<&Ident>,
        range: Range<usize>,
        fill: impl FnOnce(&mut Self),
    ) -> &mut Node {
        let (id, parent) = (self.nodes.len(), self.current);
        self.nodes.push(Node {
            kind,
            name: name.map(|name| name.unraw().to_string()).unwrap_or_default(),
            name_at: name.map(|name| name.span().byte_range().start),
            range,
            section: 0,
            body: None,
            parent,
            children: Vec::new(),
            paths: Vec::new(),
            is_of_outside_trait: false,
            needs: Vec::new(),
        });
        if let Some(parent) = parent {
            self.nodes[parent].children.push(id);
        }
        self.current = Some(id);
        fill(self);
        self.current = parent;
        &mut self.nodes[id]
    }

    /// `range` takes in the comma that follows the branch.
    fn add_imports(&mut self, tree: &UseTree, mut path: Vec<String>, range: Range<usize>) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.unraw().to_string());
                return self.add_imports(&step.tree, path, range);
            }
            UseTree::Group(group) => {
                self.add(Kind::Imports, None, range, |outline| {
                    for branch in group.items.pairs() {
                        outline.add_imports(
                            branch.value(),
                            path.clone(),
                            branch.span().byte_range(),
                        );
                    }
                });
                return;
            }
            UseTree::Name(leaf) => (Some(&leaf.ident), None),
            UseTree::Rename(leaf) => (Some(&leaf.ident), Some(leaf.rename.unraw().to_string())),
            UseTree::Glob(_) => (None, Some("*".to_owned())),
        };
        path.extend(last.filter(|last| *last != "self").map(|last| last.unraw().to_string()));
        let node = self.add(Kind::Import, None, range, |_| {});
        node.name = name.or(path.last().cloned()).unwrap_or_default();
        node.name_at = Some(tree.span().byte_range().start);
        node.paths = vec![path];
    }
}

impl<'a> Visit<'a> for Outline {
    fn visit_item(&mut self, item: &'a Item) {
        let range = item.span().byte_range();
        let (kind, name) = match item {
            Item::Use(item) => {
                let path = item.leading_colon.iter().map(|_| "::".to_owned()).collect();
                return self.add_imports(&item.tree, path, range);
            }
            Item::Mod(item) => (Kind::Module, Some(&item.ident)),
            Item::Enum(item) => (Kind::Type, Some(&item.ident)),
            Item::Struct(item) => (Kind::Type, Some(&item.ident)),
            Item::Trait(item) => (Kind::Type, Some(&item.ident)),
            Item::Type(item) => (Kind::Type, Some(&item.ident)),
            Item::Union(item) => (Kind::Type, Some(&item.ident)),
            Item::Const(item) => (Kind::Value, Some(&item.ident)),
            Item::Fn(item) => (Kind::Value, Some(&item.sig.ident)),
            Item::Static(item) => (Kind::Value, Some(&item.ident)),
            Item::Macro(item @ syn::ItemMacro { ident: Some(name), .. }) => {
                let is_exported = export_attribute(item).is_some();
                (if is_exported { Kind::ExportedMacro } else { Kind::Macro }, Some(name))
            }
            Item::Macro(_) => (Kind::Invocation, None),
            Item::Impl(item) if item.trait_.is_some() => (Kind::TraitImpl, None),
            Item::Impl(_) => (Kind::InherentImpl, None),
            _ => (Kind::Opaque, None),
        };
        let node = self.add(kind, name, range, |outline| visit::visit_item(outline, item));
        if let Item::Impl(item) = item {
            node.paths = header_paths(item);
        }
    }

    fn visit_block(&mut self, block: &'a syn::Block) {
        let is_outermost = self.variables.is_none();
        self.variables.get_or_insert_with(|| LooseVariables::of(block));
        visit::visit_block(self, block);
        self.variables.take_if(|_| is_outermost);
    }

    fn visit_stmt_macro(&mut self, statement: &'a syn::StmtMacro) {
        if self.variables.as_ref().is_some_and(|variables| variables.can_do_without(statement)) {
            self.add(Kind::Assertion, None, statement.span().byte_range(), |_| {});
        }
    }

    fn visit_impl_item(&mut self, item: &'a ImplItem) {
        let is_of_trait =
            self.current.is_some_and(|parent| self.nodes[parent].kind == Kind::TraitImpl);
        let (name, body) = match item {
            ImplItem::Const(item) => (Some(&item.ident), None),
            ImplItem::Type(item) => (Some(&item.ident), None),
            ImplItem::Fn(item) => {
                (Some(&item.sig.ident), stubbable(&item.sig, &item.block).filter(|_| is_of_trait))
            }
            _ => (None, None),
        };
        self.add(Kind::Member, name, item.span().byte_range(), |outline| {
            visit::visit_impl_item(outline, item)
        })
        .body = body;
    }

    fn visit_trait_item(&mut self, item: &'a TraitItem) {
        let (name, body) = match item {
            TraitItem::Const(item) => (Some(&item.ident), None),
            TraitItem::Type(item) => (Some(&item.ident), None),
            TraitItem::Fn(item) => (
                Some(&item.sig.ident),
                item.default.as_ref().and_then(|body| stubbable(&item.sig, body)),
            ),
            _ => (None, None),
        };
        self.add(Kind::Member, name, item.span().byte_range(), |outline| {
            visit::visit_trait_item(outline, item)
        })
        .body = body;
    }
}

/// A body is more than code if it decides the return type, or holds an impl.
fn stubbable(signature: &syn::Signature, body: &syn::Block) -> Option<Range<usize>> {
    let has_impl = |tokens: &dyn ToTokens| {
        words(&tokens.to_token_stream().to_string()).any(|word| word == "impl")
    };
    let is_plain = signature.asyncness.is_none() && !has_impl(&signature.output) && !has_impl(body);
    is_plain.then(|| body.brace_token.span.join().byte_range())
}

/// The paths in `impl Trait for Type`, other than its own parameters.
fn header_paths(item: &syn::ItemImpl) -> Vec<Vec<String>> {
    struct Paths(Vec<Vec<String>>);
    impl Visit<'_> for Paths {
        fn visit_path(&mut self, path: &syn::Path) {
            let start = path.leading_colon.iter().map(|_| "::".to_owned());
            self.0.push(
                start
                    .chain(path.segments.iter().map(|step| step.ident.unraw().to_string()))
                    .collect(),
            );
            visit::visit_path(self, path);
        }
    }
    let mut paths = Paths(Vec::new());
    item.trait_.iter().for_each(|(path, _)| paths.visit_path(path));
    paths.visit_type(&item.self_ty);
    let types = item.generics.type_params().map(|parameter| &parameter.ident);
    let parameters: Vec<&Ident> =
        types.chain(item.generics.const_params().map(|parameter| &parameter.ident)).collect();
    paths.0.retain(|path| !parameters.iter().any(|parameter| *parameter == &path[0]));
    paths.0
}
