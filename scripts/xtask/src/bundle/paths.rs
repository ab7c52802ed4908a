//! Part of stage 4: rewrites paths token by token, which works inside macros too.

use super::relocate::Relocation;
use super::tokens::{
    before_colons, invocation, is_punct, is_word, regroup, starts_with_colons, trees,
};
use proc_macro2::{Delimiter, Group, Ident, Spacing, TokenStream, TokenTree};
use quote::quote;
use std::collections::BTreeSet;

/// Words after which `::` starts a path, and `!` is a negation.
const KEYWORDS: &str =
    "as break const dyn else for if impl in let match move mut pub return use where while";
pub const STD_CRATES: &[&str] = &["alloc", "core", "std"];

/// Rewrites the tokens of one place in a crate.
#[derive(Clone, Copy)]
pub struct Paths<'a> {
    pub krate: &'a Relocation,
    /// The crate names that mean something else in this module.
    pub shadowed: &'a BTreeSet<String>,
    /// How many modules down from the crate's root; unknown inside a macro.
    pub depth: Option<usize>,
    /// In a macro for other crates, `crate` means the caller's.
    pub is_for_callers: bool,
    pub has_local_inner_macros: bool,
    /// In the braces of `use a::{...}`.
    pub continues_path: bool,
}

/// A word among its neighbours.
struct Word<'a> {
    ident: &'a Ident,
    before: &'a [TokenTree],
    /// From the word itself on.
    rest: &'a [TokenTree],
}

/// What stands in for a word, and how many tokens before it go too.
type Replacement = Option<(usize, TokenStream)>;

impl Paths<'_> {
    pub fn rewrite(self, stream: TokenStream) -> TokenStream {
        let (tokens, mut written) = (trees(stream), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            let (before, rest) = tokens.split_at(index);
            let replacement = match token {
                TokenTree::Group(group) => Some((0, self.group(group, before).into())),
                TokenTree::Ident(ident) => {
                    let word = &Word { ident, before, rest };
                    let rules =
                        [Self::extern_crate, Self::own_root, Self::bare_macro, Self::other_crate];
                    rules.into_iter().find_map(|rule| rule(self, word))
                }
                _ => None,
            };
            let (swallowed, tokens) = replacement.unwrap_or_else(|| (0, token.clone().into()));
            written.truncate(written.len() - swallowed);
            written.extend(tokens);
        }
        written.into_iter().collect()
    }

    fn group(self, group: &Group, before: &[TokenTree]) -> TokenTree {
        let [last, second_last] = [0, 1].map(|steps| before.iter().nth_back(steps));
        if is_word(last, "pub") && group.stream().to_string() == "crate" {
            return regroup(group, self.crate_visibility());
        }
        let leaves_module =
            is_punct(last, '!') || is_punct(second_last, '!') || is_word(second_last, "mod");
        let continues_path = group.delimiter() == Delimiter::Brace
            && (before_colons(before).is_some() || self.continues_path);
        let inner = Self { depth: self.depth.filter(|_| !leaves_module), continues_path, ..self };
        regroup(group, inner.rewrite(group.stream()))
    }

    /// `pub(crate)` reaches no further than before, or other crates might see new methods.
    fn crate_visibility(self) -> TokenStream {
        let root = self.krate.root();
        match self.depth {
            _ if self.krate.module.is_none() || self.is_for_callers => quote!(crate),
            Some(0) => quote!(self),
            Some(1) => quote!(super),
            _ => quote!(in #root),
        }
    }

    /// `extern crate name` becomes an import.
    fn extern_crate(self, word: &Word) -> Replacement {
        let name = word.ident.to_string();
        let is_declared = word.follows(0, "crate")
            && word.follows(1, "extern")
            && !STD_CRATES.contains(&name.as_str());
        let root = match is_declared.then_some(name)?.as_str() {
            "self" => self.krate.root(),
            name => self.krate.externs.get(name)?.clone(),
        };
        let alias = word.own_name_as_alias();
        Some((2, quote!(use #root #alias)))
    }

    /// `crate` and `$crate` lead to the crate's module.
    fn own_root(self, word: &Word) -> Replacement {
        let is_own = word.ident == "crate" && (word.is_variable() || !self.is_for_callers);
        (is_own && !word.follows(0, "extern")).then(|| (0, self.krate.root()))
    }

    /// `name!` gets a path where the name alone no longer finds the macro.
    fn bare_macro(self, word: &Word) -> Replacement {
        let (name, _) =
            invocation(word.rest).filter(|_| self.is_bare(word) && !is_keyword(word.ident))?;
        let is_fragment = name == "ident" && is_punct(word.before.iter().nth_back(2), '$');
        let root = match self.has_local_inner_macros && !is_fragment {
            true => self.krate.root(),
            false => self.krate.macros.get(&name)?.clone(),
        };
        let ident = word.ident;
        Some((0, quote!(#root::#ident)))
    }

    /// `name::`, `::name::` and `use name` lead to that crate's module.
    fn other_crate(self, word: &Word) -> Replacement {
        let name = word.ident.to_string();
        let root = self.krate.externs.get(&name)?;
        let start = match before_colons(word.before) {
            Some(start) if !ends_in_path(start) => start,
            _ if self.is_bare(word)
                && !is_method(word.before)
                && !self.shadowed.contains(&name) =>
            {
                word.before
            }
            _ => return None,
        };
        let goes_on = starts_with_colons(&word.rest[1..]) && !is_punct(word.rest.get(3), '<');
        let alias = if goes_on { None } else { word.own_name_as_alias() };
        (goes_on || is_word(start.last(), "use"))
            .then(|| (word.before.len() - start.len(), quote!(#root #alias)))
    }

    fn is_bare(self, word: &Word) -> bool {
        !word.is_variable() && before_colons(word.before).is_none() && !self.continues_path
    }
}

impl Word<'_> {
    fn follows(&self, steps: usize, other: &str) -> bool {
        is_word(self.before.iter().nth_back(steps), other)
    }

    fn is_variable(&self) -> bool {
        is_punct(self.before.last(), '$')
    }

    /// Keeps an import's name although its path changes, unless it is renamed anyway.
    fn own_name_as_alias(&self) -> Option<TokenStream> {
        let ident = self.ident;
        (!is_word(self.rest.get(1), "as")).then(|| quote!(as #ident))
    }
}

fn is_keyword(word: &Ident) -> bool {
    KEYWORDS.split(' ').any(|keyword| word == keyword)
}

/// Whether a `.` precedes, other than the second of `..`.
fn is_method(before: &[TokenTree]) -> bool {
    let is_range = match before {
        [.., TokenTree::Punct(first), _] => {
            first.as_char() == '.' && first.spacing() == Spacing::Joint
        }
        _ => false,
    };
    is_punct(before.last(), '.') && !is_range
}

fn ends_in_path(tokens: &[TokenTree]) -> bool {
    let Some((TokenTree::Ident(word), before)) = tokens.split_last() else { return false };
    !is_punct(before.last(), '\'') && !is_keyword(word)
}
