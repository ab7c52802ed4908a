//! Patterns in token trees, for the code inside macros that has no syntax tree.

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use std::collections::BTreeSet;

pub fn trees(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

pub fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

pub fn is_punct(token: Option<&TokenTree>, symbol: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
}

/// Whether `tokens` starts with `::`.
pub fn starts_with_colons(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(first), second, ..]
        if first.as_char() == ':' && first.spacing() == Spacing::Joint && is_punct(Some(second), ':'))
}

/// What precedes the `::` that `tokens` ends with, if it does.
pub fn before_colons(tokens: &[TokenTree]) -> Option<&[TokenTree]> {
    let (before, colons) = tokens.split_at(tokens.len().checked_sub(2)?);
    starts_with_colons(colons).then_some(before)
}

/// The name and the arguments, if `tokens` starts with `name!(...)`.
pub fn invocation(tokens: &[TokenTree]) -> Option<(String, &Group)> {
    match tokens {
        [TokenTree::Ident(name), bang, TokenTree::Group(arguments), ..]
            if is_punct(Some(bang), '!') =>
        {
            Some((name.to_string(), arguments))
        }
        _ => None,
    }
}

/// The brackets, if `tokens` starts with `#[...]`.
pub fn attribute(tokens: &[TokenTree]) -> Option<&Group> {
    match tokens {
        [hash, TokenTree::Group(group), ..] if is_punct(Some(hash), '#') => {
            Some(group).filter(|group| group.delimiter() == Delimiter::Bracket)
        }
        _ => None,
    }
}

/// The same delimiters around other tokens.
pub fn regroup(group: &Group, stream: TokenStream) -> TokenTree {
    Group::new(group.delimiter(), stream).into()
}

/// Calls `visit` with the tokens from each position on, at every depth.
pub fn scan(stream: TokenStream, visit: &mut impl FnMut(&[TokenTree])) {
    let tokens = trees(stream);
    for (index, token) in tokens.iter().enumerate() {
        visit(&tokens[index..]);
        if let TokenTree::Group(group) = token {
            scan(group.stream(), visit);
        }
    }
}

/// Rebuilds `stream`. At each position, outermost first, `replace` sees the tokens already
/// written and those that remain, and may write something in place of a number of the latter.
pub fn rewrite(
    stream: TokenStream,
    replace: &mut impl FnMut(&mut Vec<TokenTree>, &[TokenTree]) -> Option<usize>,
) -> TokenStream {
    let (tokens, mut written, mut index) = (trees(stream), Vec::new(), 0);
    while let Some(token) = tokens.get(index) {
        index += replace(&mut written, &tokens[index..]).unwrap_or_else(|| {
            written.push(match token {
                TokenTree::Group(group) => regroup(group, rewrite(group.stream(), replace)),
                other => other.clone(),
            });
            1
        });
    }
    written.into_iter().collect()
}

/// The names of the macros that are invoked anywhere in `stream`.
pub fn invoked_macros(stream: TokenStream) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    scan(stream, &mut |rest| names.extend(invocation(rest).map(|(name, _)| name)));
    names
}

/// Removes tokens from what the `rules` of a macro expand to: as many as `length` says at each
/// position. Patterns and the arguments of other macros are spared, since any token counts there.
pub fn drop_from_expansions(
    rules: TokenStream,
    length: impl Fn(&[TokenTree], &[TokenTree]) -> Option<usize>,
) -> TokenStream {
    let mut edit = |written: &mut Vec<TokenTree>, rest: &[TokenTree]| {
        let spared = match invocation(rest) {
            Some(_) => 3,
            None if is_word(rest.first(), "macro_rules") => rest.len(),
            None => return length(written, rest),
        };
        written.extend_from_slice(&rest[..spared]);
        Some(spared)
    };
    let mut rules = trees(rules);
    for index in 1..rules.len() {
        if let (true, TokenTree::Group(body)) = (is_punct(rules.get(index - 1), '>'), &rules[index])
        {
            rules[index] = regroup(body, rewrite(body.stream(), &mut edit));
        }
    }
    rules.into_iter().collect()
}
