//! What the text of each node holds, apart from the text of its children.

use super::headers::{headers, Header};
use super::outline::{node_at, Kind, Node};
use super::references::Reference;
use crate::bundle::{link::STD_MACROS, program::DEPS};
use crate::source::tokens::{attribute, invocation, is_among, places, Kind as TokenKind, Place};
use itertools::chain;
use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

/// Attributes by which code has an effect without being named.
const AT_A_DISTANCE: &str = "export_name global_allocator link no_mangle panic_handler used";
/// What the name of a new item follows.
const DECLARING: [&str; 11] = [
    "const",
    "enum",
    "fn",
    "mod",
    "static",
    "static mut",
    "static ref",
    "struct",
    "trait",
    "type",
    "union",
];
const PRIMITIVES: &str =
    "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize";
/// Stands for a name that is a macro's argument.
const VARIABLE: &str = "$";

#[derive(Default)]
pub struct Content<'a> {
    pub references: Vec<&'a Reference>,
    /// The nodes of the macros that it expands, directly or not.
    pub macros: BTreeSet<usize>,
    pub headers: Vec<Header>,
    pub words: HashSet<&'a str>,
    /// The words that may be a module which it imports, whole or by a glob.
    pub modules: HashSet<&'a str>,
    /// The words that may be a member of a type that is not named with them, as in `x.len()`.
    pub loose_members: HashSet<&'a str>,
    /// The names of the items that it declares, apart from those in an impl of a trait.
    declared: Vec<&'a str>,
    /// The names of the macros that it defines from inside another macro.
    made_macros: Vec<&'a str>,
    /// The words that it gives to a macro which is not of `std`.
    pub arguments: Vec<Argument<'a>>,
    /// Where the path of the trait stands in each `dyn Trait`.
    pub object_traits: Vec<Range<usize>>,
    /// It has an attribute by which it takes effect without being named.
    pub acts_unnamed: bool,
    /// It has an import that other modules may use.
    pub re_exports: bool,
    /// The names that its imports bind, and whether one of them is a glob.
    pub imported: Vec<&'a str>,
    pub has_glob: bool,
    pub calls_a_macro: bool,
}

pub struct Argument<'a> {
    pub word: &'a str,
    macro_name: &'a str,
}

pub struct Contents<'a> {
    pub nodes: &'a [Node],
    all: Vec<Content<'a>>,
    /// Where the words stand that are arguments of a macro.
    arguments: HashSet<usize>,
}

impl<'a> Contents<'a> {
    pub fn new(nodes: &'a [Node], references: &'a [Reference], places: &[Place<'a>]) -> Self {
        let mut all: Vec<Content> = nodes.iter().map(|_| Content::default()).collect();
        for reference in references {
            let content = &mut all[reference.from];
            content.references.push(reference);
            content.macros.extend(Some(reference.to).filter(|&to| nodes[to].kind == Kind::Macro));
        }
        headers(places).into_iter().for_each(|it| all[node_at(nodes, it.start)].headers.push(it));
        places.iter().for_each(|it| all[node_at(nodes, it.range.start)].add(it));
        let arguments = places.iter().filter(|it| it.argument_of.is_some() && it.is_name());
        Self { nodes, all, arguments: arguments.map(|place| place.range.start).collect() }
    }

    pub fn of(&self, id: usize) -> &Content<'a> {
        &self.all[id]
    }

    /// The text of node `id`, and the text of each macro that it expands.
    pub fn with_macros(&self, id: usize) -> impl Iterator<Item = &Content<'a>> + Clone {
        chain([id], self.all[id].macros.iter().copied()).map(|id| &self.all[id])
    }

    /// The headers of the impls of traits that node `id` writes, also through its macros.
    pub fn trait_impls(&self, id: usize) -> impl Iterator<Item = &Header> + Clone {
        self.with_macros(id).flat_map(|text| &text.headers).filter(|header| header.may_be_of_trait)
    }

    pub fn is_argument(&self, reference: &Reference) -> bool {
        self.arguments.contains(&reference.at)
    }

    /// Whether `reference` may be the trait or the type of an impl that node `id` writes.
    pub fn may_be_in_a_header(&self, reference: &Reference, id: usize) -> bool {
        self.trait_impls(id).any(|header| header.covers(reference) || self.is_argument(reference))
    }

    /// The name of an item, or the names of the items that a macro's call may generate.
    pub fn names_of(&self, id: usize) -> Vec<&'a str> {
        let node = &self.nodes[id];
        if !node.name.is_empty() {
            vec![&node.name]
        } else if matches!(node.kind, Kind::Call | Kind::Unseen) {
            let mut names = Vec::from_iter(self.with_macros(id).flat_map(|it| it.declared.clone()));
            if self.calls_an_unknown_macro(id) {
                names.push(VARIABLE);
            }
            self.with_arguments(names, id)
        } else {
            Vec::new()
        }
    }

    /// The names of the macros that a macro's call may define.
    pub fn macros_made_by(&self, id: usize) -> Vec<&'a str> {
        let made = self.with_macros(id).flat_map(|text| text.made_macros.clone());
        let mut names = self.with_arguments(made.collect(), id);
        // These are in almost any code, and are hardly the name of a macro.
        names.retain(|name| !is_among(name, PRIMITIVES));
        names
    }

    /// A macro that another macro has made, or that comes from a judge's crate, carries no mark.
    pub fn calls_an_unknown_macro(&self, id: usize) -> bool {
        let Content { macros, calls_a_macro, words, .. } = &self.all[id];
        *calls_a_macro && macros.is_empty() && !words.contains("thread_local")
    }

    /// Whether some of its code, or of its macros' code, was not compiled here.
    pub fn hides_code(&self, id: usize) -> bool {
        self.nodes[id].hides_code || self.of(id).macros.iter().any(|&it| self.nodes[it].hides_code)
    }

    /// A name that is a variable may be any argument of a macro that declares such a name, or that
    /// hands its arguments on to another.
    fn with_arguments(&self, mut names: Vec<&'a str>, id: usize) -> Vec<&'a str> {
        if names.contains(&VARIABLE) {
            let only_uses_them = |name: &str| {
                let mut known = self.all[id]
                    .macros
                    .iter()
                    .filter(|&&it| self.nodes[it].name == name)
                    .peekable();
                known.peek().is_some()
                    && !known.any(|&it| self.all[it].may_declare_an_argument(name))
            };
            let arguments = self.with_macros(id).flat_map(|text| &text.arguments);
            names.extend(arguments.filter(|it| !only_uses_them(it.macro_name)).map(|it| it.word));
        }
        names.sort_unstable();
        names.dedup();
        names.retain(|it| syn::parse_str::<syn::Ident>(it).is_ok());
        names
    }
}

impl<'a> Content<'a> {
    /// For the text of the macro `own_name`.
    fn may_declare_an_argument(&self, own_name: &str) -> bool {
        chain(&self.declared, &self.made_macros).any(|&name| name == VARIABLE)
            || self.arguments.iter().any(|it| it.macro_name != own_name)
    }

    fn add(&mut self, place: &Place<'a>) {
        if let Some(attribute) = attribute(place.rest) {
            let mut words = attribute.content.iter().flat_map(|it| chain([it], &it.inner));
            self.acts_unnamed |= words.any(|it| it.is_among(AT_A_DISTANCE));
        }
        match place.kind {
            TokenKind::Word => self.add_name(place.text, place),
            TokenKind::Variable => self.add_name(VARIABLE, place),
            // Format strings name constants too.
            TokenKind::Literal => self.words.extend(place.text.split(['{', '}', ':', '$'])),
            _ => {}
        }
    }

    fn add_name(&mut self, name: &'a str, place: &Place<'a>) {
        // In `$name:ident`, the last word names nothing.
        if matches!(place.before, [.., it, colon] if it.kind == TokenKind::Variable && colon.is(":"))
            && place.argument_of == place.definition.map(|name| name.text)
        {
            return;
        }
        self.words.insert(name);
        let is_after_name =
            matches!(place.before, [.., it, _] if it.kind == TokenKind::Word && !it.is("Self"));
        if place.follows(".")
            || place.follows("::") && !is_after_name
            || place.argument_of.is_some()
        {
            self.loose_members.insert(name);
        }
        let macro_name = place.argument_of.filter(|it| !is_among(it, STD_MACROS));
        self.arguments.extend(macro_name.map(|macro_name| Argument { word: name, macro_name }));
        if place.is("dyn") {
            let path = place.rest[1..].iter().take_while(|it| it.is_name() || it.is("::"));
            self.object_traits.extend(path.last().map(|last| place.range.end..last.range.end));
        }
        self.calls_a_macro |= invocation(place.rest).is_some();
        if place.is("use") {
            self.add_import(place);
        }
        let Some(last) = place.before.last() else { return };
        if place.is("use") {
            self.re_exports |=
                last.is("pub") || place.follows("pub _") || last.kind == TokenKind::Variable;
        } else if place.is_in_macro() && place.follows("macro_rules !") {
            self.made_macros.push(name);
        } else if last.kind == TokenKind::Word && DECLARING.iter().any(|it| place.follows(it)) {
            let is_member = self.headers.iter().any(|it| it.has_member_at(place.range.start));
            self.declared.extend((!is_member).then_some(name));
        }
    }

    fn add_import(&mut self, keyword: &Place<'a>) {
        let length = keyword.rest.iter().take_while(|token| !token.is(";")).count();
        for part in places(&keyword.rest[1..length]) {
            self.has_glob |= part.is("*");
            // Every module has the glob of its crate's dependencies, so that brings nothing new.
            let is_on_the_way = part.starts("_ :: _") && part.rest[2].is_name();
            if !is_on_the_way && !part.text.ends_with(DEPS) {
                self.modules.insert(part.text);
            }
            self.declared.extend(part.follows("as").then_some(part.text));
            self.imported.extend(
                (part.kind == TokenKind::Word && !part.starts("_ ::")).then_some(part.text),
            );
        }
    }
}
