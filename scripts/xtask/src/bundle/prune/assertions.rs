//! The `debug_assert!` statements that can go, since a judge's build never runs them.
//!
//! One can still help the compiler to infer a type. Its absence is then an error, which brings it
//! back, except for a bare number, which would silently become an `i32`: those assertions stay.

use super::words;
use quote::ToTokens;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};

const NAMES: &[&str] = &["debug_assert", "debug_assert_eq", "debug_assert_ne"];

/// The variables of one function that may have taken their type from a bare number.
#[derive(Default)]
pub struct LooseVariables(BTreeSet<String>);

impl LooseVariables {
    pub fn of(body: &syn::Block) -> Self {
        let mut variables = Self::default();
        variables.visit_block(body);
        variables
    }

    pub fn can_do_without(&self, statement: &syn::StmtMacro) -> bool {
        let is_assertion = NAMES.iter().any(|name| statement.mac.path.is_ident(name));
        is_assertion && !words(&statement.mac.tokens.to_string()).any(|word| self.0.contains(word))
    }

    fn bind(&mut self, pattern: &syn::Pat, value: &syn::Expr) {
        let is_loose = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_digit()) || self.0.contains(word)
        };
        if words(&value.to_token_stream().to_string()).any(is_loose) {
            self.0.extend(words(&pattern.to_token_stream().to_string()).map(str::to_owned));
        }
    }
}

impl Visit<'_> for LooseVariables {
    fn visit_local(&mut self, local: &syn::Local) {
        match (&local.pat, &local.init) {
            (syn::Pat::Type(_), _) => {}
            (pattern, Some(value)) => self.bind(pattern, &value.expr),
            (pattern, None) => self.bind(pattern, &syn::parse_quote!(0)),
        }
        visit::visit_local(self, local);
    }

    fn visit_expr_for_loop(&mut self, each: &syn::ExprForLoop) {
        self.bind(&each.pat, &each.expr);
        visit::visit_expr_for_loop(self, each);
    }
}
