//! Finds the owners of an impl: its type and its trait. No code refers to a trait impl by name,
//! so it is kept if all its owners are.

use super::outline::{Kind, Node};
use super::references::Reference;
use crate::source::tokens::{extent, places, Place, Token};
use std::ops::Range;

/// `impl<..> TRAIT for TYPE`, wherever it is written. Bounds are not owners, so they are left out.
pub struct Header {
    pub start: usize,
    /// From the end of its generics to its body or its `where`.
    subject: Range<usize>,
    /// The trait and the type, or the type alone, if they are written plainly.
    parts: Vec<Range<usize>>,
    pub may_be_of_trait: bool,
    /// Where the last segment of the first part's path starts.
    pub trait_name: Option<usize>,
}

pub fn headers(places: &[Place]) -> Vec<Header> {
    places.iter().filter(|place| place.is("impl")).filter_map(header).collect()
}

fn header(place: &Place) -> Option<Header> {
    let tokens = &place.rest[1..];
    // Inside `<..>`, a block is a constant, and not the body.
    let ends = |(token, depth): (&Token, i32)| {
        token.is_block() && depth <= 0 || token.is("where") || token.is(";")
    };
    let end = tokens.iter().zip(depths(tokens)).position(ends).unwrap_or(tokens.len());
    let tokens = &tokens[length_of_generics(&tokens[..end])..end];
    let parts = tokens.splitn(2, |token| token.is("for"));
    // `<A as B>::C`, `[u8; A::N]`, `B<{ A::N }>` and a macro may be types that have nothing to do with `A`.
    let is_indirect = |it: &Place| ["as", ";", "!"].contains(&it.text) || it.is_block();
    let is_plain = |part: &&[Token]| !part.is_empty() && !places(part).iter().any(is_indirect);
    let path = tokens.split(|token| token.is("<") || token.is("for")).next()?;
    Some(Header {
        start: place.range.start,
        subject: tokens.first().map(|_| extent(tokens))?,
        parts: parts.filter(is_plain).map(extent).collect(),
        may_be_of_trait: tokens.iter().any(|token| token.is("for") || token.is("$")),
        trait_name: path.last().map(|name| name.range.start),
    })
}

/// How many `<` are open after each token.
fn depths<'a>(tokens: &'a [Token]) -> impl Iterator<Item = i32> + 'a {
    tokens.iter().enumerate().scan(0, |depth, (index, token)| {
        let is_arrow = index > 0 && tokens[index - 1].is("-");
        *depth += i32::from(token.is("<")) - i32::from(token.is(">") && !is_arrow);
        Some(*depth)
    })
}

fn length_of_generics(tokens: &[Token]) -> usize {
    let last = depths(tokens).position(|depth| depth == 0);
    last.map_or(tokens.len(), |last| last + usize::from(last > 0))
}

impl Header {
    pub fn covers(&self, reference: &Reference) -> bool {
        self.subject.contains(&reference.at)
    }

    /// The first item that each part names. A later one could be inferred from the impl itself,
    /// and an alias says nothing of whether its type is in use.
    pub fn owners(&self, references: &[&Reference], nodes: &[Node]) -> Vec<usize> {
        let first = |part: &Range<usize>| {
            let within = references.iter().filter(|reference| part.contains(&reference.at));
            within.min_by_key(|reference| reference.at).filter(|it| !it.names_alias).map(|it| it.to)
        };
        let is_owner = |&id: &usize| matches!(nodes[id].kind, Kind::Type | Kind::Module);
        self.parts.iter().filter_map(first).filter(is_owner).collect()
    }
}
