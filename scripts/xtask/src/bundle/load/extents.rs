//! Finds the end of the code that an attribute applies to. That needs a parser.

use std::collections::HashMap;
use syn::{spanned::Spanned, visit, visit::Visit};

/// The end of each item, statement, arm, field and variant, by the start of its attributes.
///
/// There are none if the file does not parse. Then nothing is removed,
/// and the compiler reports the error.
pub fn extents(text: &str) -> HashMap<usize, usize> {
    let mut extents = Extents(HashMap::new());
    if let Ok(file) = syn::parse_str(text) {
        extents.visit_file(&file);
    }
    extents.0
}

struct Extents(HashMap<usize, usize>);

impl Extents {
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
