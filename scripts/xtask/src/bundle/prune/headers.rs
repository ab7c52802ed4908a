//! Reads the header of each impl from its tokens, so that those in macros are found too.

use super::references::Reference;
use crate::source::tokens::{extent, places, Kind as TokenKind, Place, Token};
use std::ops::Range;

/// `impl<..> TRAIT for TYPE`, wherever it is written. Bounds are not owners, so they are left out.
pub struct Header {
    pub start: usize,
    /// From the end of its generics to its body or its `where`.
    subject: Range<usize>,
    /// The trait and the type, or the type alone, if they are written plainly.
    pub parts: Vec<Range<usize>>,
    pub may_be_of_trait: bool,
    /// Whether a macro's argument is a part of its trait or its type.
    pub has_variable: bool,
    /// It is empty unless the impl is of a trait.
    trait_members: Range<usize>,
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
    let body = tokens[end..].iter().find(|token| token.is_block());
    let tokens = &tokens[length_of_generics(&tokens[..end])..end];
    let parts = tokens.splitn(2, |token| token.is("for"));
    // `<A as B>::C`, `[u8; A::N]`, `B<{ A::N }>` and a macro may be types that have nothing to do with `A`.
    let is_indirect = |it: &Place| ["as", ";", "!"].contains(&it.text) || it.is_block();
    let is_plain = |part: &&[Token]| !part.is_empty() && !places(part).iter().any(is_indirect);
    let path = tokens.split(|token| token.is("<") || token.is("for")).next()?;
    let is_of_trait = tokens.iter().any(|token| token.is("for"));
    Some(Header {
        start: place.range.start,
        subject: tokens.first().map(|_| extent(tokens))?,
        parts: parts.filter(is_plain).map(extent).collect(),
        may_be_of_trait: is_of_trait || tokens.iter().any(|token| token.is("$")),
        has_variable: places(tokens).iter().any(|place| place.kind == TokenKind::Variable),
        trait_members: body.filter(|_| is_of_trait).map_or(0..0, |body| body.range.clone()),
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

    pub fn has_member_at(&self, offset: usize) -> bool {
        self.trait_members.contains(&offset)
    }
}
