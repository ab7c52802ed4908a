//! Part of stage 3: cfgs inside macros, where nothing says what an attribute belongs to.
//!
//! They may be a macro's arguments or patterns, so they stay where they are. Only the conditions
//! that the judge cannot know, like features, become `all()` or `any()`.

use super::cfg::{split_cfg_attr, Cfgs};
use super::resolve::Crate;
use super::tokens::{
    attribute, drop_from_expansions, invocation, invoked_macros, is_punct, is_word, regroup,
    rewrite, scan, trees,
};
use anyhow::{ensure, Result};
use cargo_platform::Cfg;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::collections::BTreeSet;
use syn::visit_mut::VisitMut;

pub fn settle(file: &mut syn::File, krate: &Crate, binary: &Crate, cfgs: &Cfgs) -> Result<()> {
    let tokens = file.to_token_stream();
    let mut settler = Settler {
        krate,
        binary,
        cfgs,
        invoked: invoked_macros(tokens.clone()),
        forwarders: forwarders(tokens),
        has_variable_feature: false,
    };
    settler.visit_file_mut(file);
    ensure!(
        !settler.has_variable_feature || krate.cfgs.is_empty(),
        "one of its macros takes the name of a feature as an argument, which only Cargo can evaluate"
    );
    Ok(())
}

/// The macros that build a condition from their arguments, as in `#[cfg($condition)]`.
fn forwarders(tokens: TokenStream) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    scan(tokens, &mut |rest| {
        let [keyword, _, TokenTree::Ident(name), TokenTree::Group(rules), ..] = rest else {
            return;
        };
        if is_word(Some(keyword), "macro_rules") {
            scan(rules.stream(), &mut |rest| {
                if condition_at(rest).is_some_and(|index| rest[index].to_string().contains('$')) {
                    names.insert(name.to_string());
                }
            });
        }
    });
    names
}

/// The index of the brackets, if `tokens` starts with `cfg(...)`, `cfg_attr(...)` or `cfg!(...)`.
fn condition_at(tokens: &[TokenTree]) -> Option<usize> {
    let index = 1 + usize::from(is_punct(tokens.get(1), '!'));
    let is_cfg = is_word(tokens.first(), "cfg") || is_word(tokens.first(), "cfg_attr");
    (is_cfg && matches!(tokens.get(index), Some(TokenTree::Group(_)))).then_some(index)
}

struct Settler<'a> {
    krate: &'a Crate,
    binary: &'a Crate,
    cfgs: &'a Cfgs,
    invoked: BTreeSet<String>,
    forwarders: BTreeSet<String>,
    has_variable_feature: bool,
}

impl Settler<'_> {
    fn conditions(&mut self, stream: TokenStream, active: &[Cfg]) -> TokenStream {
        rewrite(stream, &mut |written, rest| {
            let forwards =
                invocation(rest).is_some_and(|(name, _)| self.forwarders.contains(&name));
            let index = if forwards { 2 } else { condition_at(rest)? };
            let TokenTree::Group(group) = &rest[index] else { return None };
            written.extend_from_slice(&rest[..index]);
            written.push(regroup(group, self.atoms(group.stream(), active)));
            Some(index + 1)
        })
    }

    fn atoms(&mut self, stream: TokenStream, active: &[Cfg]) -> TokenStream {
        rewrite(stream, &mut |written, rest| {
            let (TokenTree::Ident(key), false) = (&rest[0], is_punct(written.last(), '$')) else {
                return None;
            };
            let length = if is_punct(rest.get(1), '=') { 3 } else { 1 };
            self.has_variable_feature |=
                key == "feature" && length == 3 && is_punct(rest.get(2), '$');
            let atom = rest.get(..length)?.iter().cloned().collect::<TokenStream>().to_string();
            match atom.parse::<Cfg>().ok()? {
                cfg if active.contains(&cfg) => written.extend(quote!(all())),
                Cfg::KeyPair(..) if key == "feature" => written.extend(quote!(any())),
                _ => return None,
            }
            Some(length)
        })
    }

    /// How many tokens at the start of `rest` are an attribute that has no effect, or a block
    /// that is inactive.
    fn inert_length(&self, written: &[TokenTree], rest: &[TokenTree]) -> Option<usize> {
        let [name, TokenTree::Group(arguments)] = &trees(attribute(rest)?.stream())[..] else {
            return None;
        };
        let holds = self.cfgs.holds(&split_cfg_attr(arguments.stream()).0)?;
        let starts_statement =
            written.last().is_none_or(|last| is_punct(Some(last), ';') || is_block(last));
        match (name.to_string().as_str(), holds) {
            ("cfg", true) | ("cfg_attr", false) => Some(2),
            ("cfg", false) if starts_statement && rest.get(2).is_some_and(is_block) => Some(3),
            _ => None,
        }
    }
}

fn is_block(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

impl VisitMut for Settler<'_> {
    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let settled = self.conditions(call.to_token_stream(), &self.krate.cfgs);
        if let Some(TokenTree::Group(arguments)) = settled.into_iter().last() {
            call.tokens = arguments.stream();
        }
    }

    fn visit_item_macro_mut(&mut self, item: &mut syn::ItemMacro) {
        let Some(name) = &item.ident else { return self.visit_macro_mut(&mut item.mac) };
        // A macro sees the features of the crate that invokes it.
        let caller =
            if self.invoked.contains(&name.to_string()) { self.krate } else { self.binary };
        let rules = self.conditions(item.mac.tokens.clone(), &caller.cfgs);
        item.mac.tokens =
            drop_from_expansions(rules, |written, rest| self.inert_length(written, rest));
    }
}
