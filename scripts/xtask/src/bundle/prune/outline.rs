//! The program as a tree of the parts that can be removed, each with its place in the text.

use crate::bundle::program::Program;
use crate::source::cfg::{conditions, is_forwarded, names_a_system, Cfgs};
use crate::source::tokens::{Place, Token};
use crate::source::Text;
use proc_macro2::Span;
use std::ops::Range;
use syn::{spanned::Spanned, Attribute, Ident, UseTree, Visibility};
use syn::{ForeignItem, ImplItem, Item, TraitItem};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Module,
    /// A struct, enum, union or trait: what an impl can belong to.
    Type,
    /// A type alias.
    Alias,
    /// A function, constant or static.
    Value,
    Macro,
    /// An impl without a trait, or an `extern` block.
    InherentImpl,
    TraitImpl,
    /// A method or constant of a trait or an impl.
    Member,
    /// A macro's call where an item or a member could stand, or a `const _`.
    Call,
    /// An item or a member under a `#[cfg]` that may hold elsewhere, but does not here.
    Unseen,
    /// A `use` item, or a list in one.
    Imports,
    /// One name or glob of a `use` item, or an `extern crate`.
    Import,
}

/// Node 0 is the whole program. The others follow in the order of the text.
#[derive(Default)]
pub struct Node {
    pub kind: Kind,
    /// The name that it binds, if it is known.
    pub name: String,
    pub range: Range<usize>,
    pub parent: usize,
    pub children: Vec<usize>,
    /// For an import, the last segment of its path, and where that starts.
    pub imported: String,
    pub segment: usize,
    /// For an import, whether other modules may use it.
    pub is_public: bool,
    pub krate: usize,
    /// Whether some of its code is for another operating system, and so was not compiled.
    pub hides_code: bool,
    /// Whether it names a crate that waits outside the bundle.
    pub names_outside: bool,
}

/// `None` if the program does not parse.
pub fn outline(text: &Text, places: &[Place], program: &Program) -> Option<Vec<Node>> {
    // Bodies have no nodes, and would take most of the time of parsing.
    let file: syn::File =
        syn::parse_str(&text.blanked(places.iter().filter_map(Place::inside_of_function))).ok()?;
    let hiding = places.iter().filter(|place| may_hide_code(place, text, program));
    let hidden = hiding.map(|place| place.range.start).collect();
    let root = Node { range: 0..text.len(), ..Node::default() };
    let mut outline = Outline { nodes: vec![root], hidden };
    file.items.iter().for_each(|item| outline.add_item(0, item));
    for node in &mut outline.nodes {
        node.krate = text.crate_at(node.range.start);
        node.hides_code = node.children.is_empty() && holds_any(&node.range, &outline.hidden);
    }
    for place in places.iter().filter(|it| program.waiting.contains_key(it.text)) {
        let id = node_at(&outline.nodes, place.range.start);
        outline.nodes[id].names_outside = true;
    }
    Some(outline.nodes)
}

/// Whether a `cfg` starts here that may be off on this machine, and on at the judge.
fn may_hide_code(place: &Place, text: &Text, Program { crates, rustc, .. }: &Program) -> bool {
    let may_differ_at_the_judge = |condition: &[Token]| {
        let is_own = crates[text.crate_at(place.range.start)].is_own();
        // A download is made for the judge's system alone, unless another system stands in for it.
        names_a_system(condition) && (is_own || rustc.stands_in())
            || is_forwarded(condition) && is_own
    };
    let is_on_here = |condition: &[Token]| {
        let cfgs = Cfgs { active: &rustc.cfgs, leaves_system: false };
        place.is("cfg") && !place.is_in_macro() && cfgs.holds(condition) == Some(true)
    };
    // Both sides of a `cfg!` are compiled.
    conditions(place)
        .into_iter()
        .any(|it| !place.starts("cfg !") && may_differ_at_the_judge(it) && !is_on_here(it))
}

/// `offsets` are sorted.
fn holds_any(range: &Range<usize>, offsets: &[usize]) -> bool {
    offsets.get(offsets.partition_point(|&at| at < range.start)).is_some_and(|&at| at < range.end)
}

/// The module that directly holds node `id`.
pub fn module_of(nodes: &[Node], id: usize) -> usize {
    match nodes[id].parent {
        parent if nodes[parent].kind == Kind::Module => parent,
        parent => module_of(nodes, parent),
    }
}

/// The innermost node at `offset`.
pub fn node_at(nodes: &[Node], offset: usize) -> usize {
    let mut id = nodes.partition_point(|node| node.range.start <= offset) - 1;
    while id > 0 && !nodes[id].range.contains(&offset) {
        id = nodes[id].parent;
    }
    id
}

struct Outline {
    nodes: Vec<Node>,
    /// Where the conditions stand that may hide code.
    hidden: Vec<usize>,
}

impl Outline {
    fn add(&mut self, parent: usize, kind: Kind, name: Option<&Ident>, span: Span) -> usize {
        let (id, name) = (self.nodes.len(), name.map(Ident::to_string).unwrap_or_default());
        self.nodes[parent].children.push(id);
        let (range, is_public) = (span.byte_range(), self.nodes[parent].is_public);
        self.nodes.push(Node { kind, name, range, parent, is_public, ..Node::default() });
        id
    }

    fn add_item(&mut self, parent: usize, item: &Item) {
        let (kind, name, attributes) = match item {
            Item::Mod(it) if it.content.is_some() => (Kind::Module, Some(&it.ident), &it.attrs),
            Item::Enum(it) => (Kind::Type, Some(&it.ident), &it.attrs),
            Item::Struct(it) => (Kind::Type, Some(&it.ident), &it.attrs),
            Item::Trait(it) => (Kind::Type, Some(&it.ident), &it.attrs),
            Item::Union(it) => (Kind::Type, Some(&it.ident), &it.attrs),
            Item::Type(it) => (Kind::Alias, Some(&it.ident), &it.attrs),
            Item::Const(it) if it.ident != "_" => (Kind::Value, Some(&it.ident), &it.attrs),
            Item::Const(it) => (Kind::Call, None, &it.attrs),
            Item::Fn(it) => (Kind::Value, Some(&it.sig.ident), &it.attrs),
            Item::Static(it) => (Kind::Value, Some(&it.ident), &it.attrs),
            Item::Macro(it) if it.ident.is_some() => (Kind::Macro, it.ident.as_ref(), &it.attrs),
            Item::Macro(it) => (Kind::Call, None, &it.attrs),
            Item::Impl(it) if it.trait_.is_some() => (Kind::TraitImpl, None, &it.attrs),
            Item::Impl(it) => (Kind::InherentImpl, None, &it.attrs),
            Item::ForeignMod(it) => (Kind::InherentImpl, None, &it.attrs),
            Item::Use(it) => (Kind::Imports, None, &it.attrs),
            Item::ExternCrate(it) => (Kind::Import, None, &it.attrs),
            _ => (Kind::Call, None, &Vec::new()),
        };
        let is_hidden = self.is_hidden(attributes);
        let id = self.add(parent, if is_hidden { Kind::Unseen } else { kind }, name, item.span());
        self.nodes[id].is_public = match item {
            Item::Use(it) => !matches!(it.vis, Visibility::Inherited),
            Item::ExternCrate(it) => !matches!(it.vis, Visibility::Inherited),
            _ => false,
        };
        match item {
            _ if is_hidden => {}
            Item::Mod(it) => {
                it.content.iter().flat_map(|it| &it.1).for_each(|it| self.add_item(id, it))
            }
            Item::Use(it) => self.add_imports(id, &it.tree, None, it.tree.span()),
            Item::Impl(it) => it.items.iter().for_each(|member| match member {
                ImplItem::Const(it) => self.add_member(id, it.span(), &it.ident, &it.attrs),
                ImplItem::Fn(it) => self.add_member(id, it.span(), &it.sig.ident, &it.attrs),
                ImplItem::Type(_) => {}
                _ => _ = self.add(id, Kind::Call, None, member.span()),
            }),
            Item::ForeignMod(it) => it.items.iter().for_each(|member| match member {
                ForeignItem::Fn(it) => self.add_member(id, it.span(), &it.sig.ident, &it.attrs),
                ForeignItem::Static(it) => self.add_member(id, it.span(), &it.ident, &it.attrs),
                _ => _ = self.add(id, Kind::Call, None, member.span()),
            }),
            Item::Trait(it) => it.items.iter().for_each(|member| match member {
                TraitItem::Const(it) => self.add_member(id, it.span(), &it.ident, &it.attrs),
                TraitItem::Fn(it) => self.add_member(id, it.span(), &it.sig.ident, &it.attrs),
                TraitItem::Type(_) => {}
                _ => _ = self.add(id, Kind::Call, None, member.span()),
            }),
            _ => {}
        }
    }

    fn add_member(&mut self, parent: usize, span: Span, name: &Ident, attributes: &[Attribute]) {
        let kind = if self.is_hidden(attributes) { Kind::Unseen } else { Kind::Member };
        self.add(parent, kind, Some(name), span);
    }

    /// `span` takes in the path before `tree`, and the comma after it.
    fn add_imports(&mut self, parent: usize, tree: &UseTree, last: Option<&Ident>, span: Span) {
        let (segment, alias) = match tree {
            UseTree::Path(it) => return self.add_imports(parent, &it.tree, Some(&it.ident), span),
            UseTree::Group(group) => {
                let list = self.add(parent, Kind::Imports, None, span);
                for branch in group.items.pairs() {
                    self.add_imports(list, branch.value(), last, branch.span());
                }
                return;
            }
            UseTree::Name(leaf) => (Some(&leaf.ident), None),
            UseTree::Rename(leaf) => (Some(&leaf.ident), Some(&leaf.rename)),
            UseTree::Glob(_) => (None, None),
        };
        let target = segment.filter(|segment| *segment != "self").or(last);
        let id = self.add(parent, Kind::Import, alias.or(segment.and(target)), span);
        self.nodes[id].imported = target.map(Ident::to_string).unwrap_or_default();
        self.nodes[id].segment = target.map_or(0, |target| target.span().byte_range().start);
    }

    fn is_hidden(&self, attributes: &[Attribute]) -> bool {
        attributes.iter().any(|it| holds_any(&it.span().byte_range(), &self.hidden))
    }
}
