//! Part of stage 2: drops the attributes that do nothing in a submission, or would do harm.

use super::tokens::{attribute, drop_from_expansions, is_word, trees};
use proc_macro2::TokenTree;
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, ExprLit, Lit};

/// Stricter lint levels would spread to other crates, or fail on a compiler of another age.
const HARMFUL: &[&str] = &["deny", "forbid", "warn", "no_std"];
const FOR_READERS: &[&str] =
    &["doc", "allow", "must_use", "deprecated", "rustfmt", "clippy", "diagnostic"];

/// The user's own code keeps its doc comments, without their examples, which are tests.
pub fn tidy(file: &mut syn::File, is_own: bool) {
    Tidier { is_own }.visit_file_mut(file);
}

struct Tidier {
    is_own: bool,
}

impl VisitMut for Tidier {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<Attribute>) {
        attributes.retain_mut(|attribute| {
            // `expect` is newer than some judges, and pruning can leave it unfulfilled.
            match &mut attribute.meta {
                syn::Meta::List(list) if list.path.is_ident("expect") => {
                    list.path = syn::parse_quote!(allow)
                }
                _ => {}
            }
            let name = attribute.path().segments[0].ident.to_string();
            match name.as_str() {
                "doc" => self.is_own && doc_line(attribute).is_some(),
                name => !HARMFUL.contains(&name) && (self.is_own || !FOR_READERS.contains(&name)),
            }
        });
        drop_examples(attributes);
    }

    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        visit_mut::visit_item_macro_mut(self, item);
        if item.ident.is_some() && !self.is_own {
            item.mac.tokens = drop_from_expansions(item.mac.tokens.clone(), |_, rest| {
                let content = trees(attribute(rest)?.stream());
                let is_fixed =
                    !content.iter().map(TokenTree::to_string).any(|token| token.contains('$'));
                let is_inert = FOR_READERS.iter().any(|name| is_word(content.first(), name));
                (is_fixed && is_inert).then_some(2)
            });
        }
    }
}

fn doc_line(attribute: &Attribute) -> Option<String> {
    let pair = attribute.meta.require_name_value().ok().filter(|pair| pair.path.is_ident("doc"))?;
    match &pair.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
        _ => None,
    }
}

/// Removes each fenced block of Rust, with the blank lines and the heading that lead up to it.
fn drop_examples(attributes: &mut Vec<Attribute>) {
    let (mut in_fence, mut in_example) = (false, false);
    for attribute in std::mem::take(attributes) {
        let line = doc_line(&attribute);
        let was_in_example = in_example && line.is_some();
        if let Some(language) = line.as_ref().and_then(|line| line.strip_prefix("```")) {
            in_fence = !in_fence;
            in_example = in_fence
                && ["", "rust", "no_run", "should_panic", "compile_fail"].contains(&language);
        }
        if in_example && !was_in_example && line.is_some() {
            let leads_up = |line: String| line.is_empty() || line.starts_with("# Example");
            while attributes.pop_if(|last| doc_line(last).is_some_and(leads_up)).is_some() {}
        } else if !was_in_example {
            attributes.push(attribute);
        }
    }
}
