//! Token trees that point into their text. Unlike a syntax tree, they reach inside macros.

use super::text::Text;
use crate::rustc::DoesNotCompile;
use anyhow::Result;
use proc_macro2::{Delimiter, LexError, TokenStream, TokenTree};
use std::ops::{Deref, Range};

/// Words after which `::` starts a path, and `!` is a negation.
const KEYWORDS: &str =
    "as break const dyn else for if impl in let match move mut pub return use where while";
pub const BUILT_IN_DERIVES: &str = "Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    /// `$name`, or `$crate`.
    Variable,
    Lifetime,
    Literal,
    /// One character, or `::`.
    Punct,
    DocComment,
    Group(Delimiter),
}

pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub range: Range<usize>,
    /// What a group holds.
    pub inner: Vec<Token<'a>>,
}

/// Some tokens that follow each other in one group.
pub type Tokens<'a> = &'a [Token<'a>];

/// A token among its neighbours.
#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    pub before: Tokens<'a>,
    /// From the token itself to the end of its group.
    pub rest: Tokens<'a>,
    /// The name of the outermost `macro_rules!` that it is in.
    pub definition: Option<&'a Token<'a>>,
    /// The innermost macro that it is an argument or a pattern of, where every token may count.
    pub argument_of: Option<&'a str>,
}

pub fn parse(text: &Text) -> Result<Vec<Token<'_>>> {
    let stream = text.parse().map_err(|error: LexError| {
        let origin = text.origin(error.span().byte_range().start);
        DoesNotCompile(format!("{origin}: an unmatched bracket or quote, or a stray character"))
    })?;
    Ok(convert(stream, text))
}

fn convert(stream: TokenStream, source: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    for tree in stream {
        let mut range = tree.span().byte_range();
        let last = tokens.last();
        // A doc comment comes as the tokens of an attribute, all with its span.
        if last.is_some_and(|last| last.range.end > range.start) {
            continue;
        }
        let follows = |text: &str| last.is_some_and(|last| last.is(text));
        let touches = last.is_some_and(|last| last.range.end == range.start);
        let (kind, joins_last) = match &tree {
            TokenTree::Group(group) => (Kind::Group(group.delimiter()), false),
            TokenTree::Ident(_) if follows("$") => (Kind::Variable, true),
            TokenTree::Ident(_) if follows("'") => (Kind::Lifetime, true),
            TokenTree::Ident(_) => (Kind::Word, false),
            TokenTree::Literal(_) => (Kind::Literal, false),
            TokenTree::Punct(_) if range.len() > 1 => (Kind::DocComment, false),
            TokenTree::Punct(it) => (Kind::Punct, it.as_char() == ':' && follows(":") && touches),
        };
        if let Some(last) = tokens.pop_if(|_| joins_last) {
            range.start = last.range.start;
        }
        let inner = match tree {
            TokenTree::Group(group) => convert(group.stream(), source),
            _ => Vec::new(),
        };
        tokens.push(Token { kind, text: &source[range.clone()], range, inner });
    }
    tokens
}

impl Token<'_> {
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    pub fn is_among(&self, words: &str) -> bool {
        self.kind == Kind::Word && is_among(self.text, words)
    }

    /// Whether it could be a segment of a path, or a macro's name.
    pub fn is_name(&self) -> bool {
        self.kind == Kind::Variable || self.kind == Kind::Word && !self.is_among(KEYWORDS)
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Group(_))
    }

    pub fn is_block(&self) -> bool {
        self.kind == Kind::Group(Delimiter::Brace)
    }
}

/// Whether `name` is one of the `words`, which are separated by spaces.
pub fn is_among(name: &str, words: &str) -> bool {
    words.contains(name) && words.split(' ').any(|word| word == name)
}

/// Whether `tokens` starts with the words of `pattern`, in which `_` stands for any token.
pub fn starts_with(tokens: &[Token], pattern: &str) -> bool {
    let (mut tokens, mut words) = (tokens.iter(), pattern.split_ascii_whitespace());
    words.all(|word| tokens.next().is_some_and(|token| word == "_" || token.is(word)))
}

pub fn ends_with(tokens: &[Token], pattern: &str) -> bool {
    let (mut tokens, mut words) = (tokens.iter().rev(), pattern.split_ascii_whitespace().rev());
    words.all(|word| tokens.next().is_some_and(|token| word == "_" || token.is(word)))
}

/// The bytes from the first of `tokens` to the last. There must be one.
pub fn extent(tokens: &[Token]) -> Range<usize> {
    tokens[0].range.start..tokens[tokens.len() - 1].range.end
}

/// The name and the arguments, if `tokens` starts with `name!(...)`.
pub fn invocation<'a>(tokens: Tokens<'a>) -> Option<(&'a str, &'a Token<'a>)> {
    let [name, bang, arguments, ..] = tokens else { return None };
    (bang.is("!") && arguments.is_group() && name.is_name()).then_some((name.text, arguments))
}

/// `#[content]` or `#![content]`.
pub struct Attribute<'a> {
    pub tokens: Tokens<'a>,
    pub content: Tokens<'a>,
    pub is_inner: bool,
}

/// The attribute that `tokens` starts with.
pub fn attribute<'a>(tokens: Tokens<'a>) -> Option<Attribute<'a>> {
    tokens.first().filter(|token| token.is("#"))?;
    let is_inner = tokens.get(1)?.is("!");
    let tokens = tokens.get(..2 + usize::from(is_inner))?;
    let brackets = tokens.last().filter(|group| group.kind == Kind::Group(Delimiter::Bracket))?;
    Some(Attribute { tokens, content: &brackets.inner, is_inner })
}

/// The outer attributes of an item that starts after `before`, and how many tokens precede them.
pub fn attributes_before<'a>(mut before: Tokens<'a>) -> (Vec<Attribute<'a>>, usize) {
    let mut found = Vec::new();
    loop {
        let is_outer_doc = |last: &Token| last.kind == Kind::DocComment && last.text[2..3] != *"!";
        let (rest, last_two) = before.split_at(before.len().saturating_sub(2));
        if before.last().is_some_and(is_outer_doc) {
            before = &before[..before.len() - 1];
        } else if let Some(attribute) = attribute(last_two) {
            found.push(attribute);
            before = rest;
        } else {
            return (found, before.len());
        }
    }
}

/// Each of `tokens`, but not the tokens inside them.
pub fn level<'a>(tokens: Tokens<'a>) -> impl Iterator<Item = Place<'a>> + Clone {
    let splits = (0..tokens.len()).map(|index| tokens.split_at(index));
    splits.map(|(before, rest)| Place { before, rest, ..Place::default() })
}

/// Every token at every depth, in the order of the text.
pub fn places<'a>(tokens: Tokens<'a>) -> Vec<Place<'a>> {
    let mut found = Vec::new();
    gather(tokens, Place::default(), &mut found);
    found
}

/// `outer` is the group that holds `tokens`.
fn gather<'a>(tokens: Tokens<'a>, outer: Place<'a>, found: &mut Vec<Place<'a>>) {
    // The name of the macro, if a group holds its rules.
    let defined = |it: Place<'a>| it.before.last().filter(|_| it.follows("macro_rules ! _"));
    for (index, token) in tokens.iter().enumerate() {
        let (before, rest) = tokens.split_at(index);
        let mut place = Place { before, rest, ..outer };
        found.push(place);
        if !token.is_group() {
            continue;
        }
        let invoked = index.checked_sub(2).and_then(|start| invocation(&tokens[start..]));
        let matched_by = defined(outer).filter(|_| place.starts("_ = >")).map(|name| name.text);
        place.definition = outer.definition.or(defined(place));
        place.argument_of = invoked.map(|(name, _)| name).or(matched_by).or(outer.argument_of);
        gather(&token.inner, place, found);
    }
}

impl<'a> Deref for Place<'a> {
    type Target = Token<'a>;

    fn deref(&self) -> &Token<'a> {
        &self.rest[0]
    }
}

impl<'a> Place<'a> {
    /// Whether `pattern` starts with this token. See [`starts_with`].
    pub fn starts(&self, pattern: &str) -> bool {
        starts_with(self.rest, pattern)
    }

    pub fn follows(&self, pattern: &str) -> bool {
        ends_with(self.before, pattern)
    }

    /// The attributes that start with `pattern`, of the item whose keyword this is.
    pub fn attributes(&self, pattern: &str) -> Vec<Attribute<'a>> {
        let visibility = self.before.iter().rev().take(2).position(|it| it.is("pub"));
        let start = self.before.len() - visibility.map_or(0, |at| at + 1);
        let all = attributes_before(&self.before[..start]).0.into_iter();
        all.filter(|it| starts_with(it.content, pattern)).collect()
    }

    /// Whether it is one of `group`'s own tokens, and not inside one of them.
    pub fn is_directly_in(&self, group: Tokens) -> bool {
        self.before.as_ptr() == group.as_ptr()
    }

    /// Whether `extern { .. }` or `extern "C" { .. }` starts here.
    pub fn starts_extern_block(&self) -> bool {
        self.is("extern") && self.rest.iter().take(3).any(Token::is_block)
    }

    /// Whether the `macro_rules!` of an exported macro starts here.
    pub fn starts_exported_macro(&self) -> bool {
        self.starts("macro_rules ! _ _") && !self.attributes("macro_export").is_empty()
    }

    /// The body of the function whose `fn` this is.
    pub fn function_body(&self) -> Option<&'a Token<'a>> {
        (self.starts("fn _") && self.rest[1].is_name()).then_some(())?;
        self.rest.iter().find(|it| it.is_block() || it.is(";")).filter(|end| end.is_block())
    }

    /// The bytes between the braces of that body.
    pub fn inside_of_function(&self) -> Option<Range<usize>> {
        self.function_body().map(|body| body.range.start + 1..body.range.end - 1)
    }

    pub fn is_in_macro(&self) -> bool {
        self.definition.is_some() || self.argument_of.is_some()
    }
}

/// The bytes of each token and bracket, in order. Between them lie only blanks and plain comments.
pub fn atoms(tokens: &[Token]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for token @ Token { range: Range { start, end }, inner, .. } in tokens {
        found.push(*start..if token.is_group() { start + 1 } else { *end });
        found.extend(atoms(inner).into_iter().chain(token.is_group().then(|| end - 1..*end)));
    }
    found
}
