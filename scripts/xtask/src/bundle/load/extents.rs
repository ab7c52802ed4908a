//! Finds the end of the code that an attribute applies to. That needs a parser.

use crate::source::{tokens::Place, Text};
use std::collections::HashMap;
use syn::{spanned::Spanned, visit, visit::Visit};

/// The end of each item, statement, arm, field and variant, by the start of its attributes.
pub struct Extents(pub HashMap<usize, usize>);

impl Extents {
    /// There are none if `text` does not parse. Then nothing is removed, and rustc reports why.
    pub fn new(text: &Text, places: &[Place]) -> Self {
        // Most bodies have no attribute, and would take most of the time of parsing.
        let bodies = places.iter().filter_map(Place::inside_of_function);
        let outline = text.blanked(bodies.filter(|body| !text[body.clone()].contains('#')));
        let mut extents = Self(HashMap::new());
        syn::parse_str(&outline).iter().for_each(|file| extents.visit_file(file));
        extents
    }

    fn record(&mut self, node: &impl Spanned) {
        let range = node.span().byte_range();
        self.0.entry(range.start).or_insert(range.end);
    }
}

macro_rules! record {
    ($($visit:ident: $node:ident),*) => {$(
        fn $visit(&mut self, node: &syn::$node) {
            self.record(node);
            visit::$visit(self, node);
        }
    )*};
}

impl Visit<'_> for Extents {
    record!(
        visit_item: Item, visit_impl_item: ImplItem, visit_trait_item: TraitItem,
        visit_foreign_item: ForeignItem, visit_stmt: Stmt, visit_arm: Arm, visit_field: Field,
        visit_field_value: FieldValue, visit_variant: Variant
    );
}
