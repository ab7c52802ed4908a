//! Expands one invocation of a `macro_rules!` macro. Only macros that declare modules need this.
//!
//! It knows the fragments whose length is plain to see. With any other it gives up, and then the
//! compiler reports the module whose file is missing.

use crate::source::tokens::{self, extent, Kind, Token, Tokens};
use crate::source::{Edits, Text};
use anyhow::Result;
use std::{collections::HashMap, ops::Range};

/// The bytes that a variable matched, by its name and its turn in each enclosing repetition.
type Bindings<'a> = HashMap<(&'a str, Vec<usize>), Range<usize>>;

/// The `rules` of a macro and the arguments of its `call` both come with their brackets.
pub fn expand(rules: &Text, call: Text) -> Result<Option<Text>> {
    // A doc comment would match `#[$attribute:meta]`. It is simpler to leave it out.
    let tokens = tokens::parse(&call)?;
    let comments = tokens::places(&tokens).into_iter().filter(|it| it.kind == Kind::DocComment);
    let call = call.blanked(comments.map(|comment| comment.range.clone()));

    let (call, arguments) = (&call, &tokens::parse(&call)?[0]);
    let tokens = tokens::parse(rules)?;
    for rule in tokens[0].inner.split(|token| token.is(";")) {
        let [pattern, _, _, body] = rule else { break };
        let mut matcher = Matcher::default();
        let rest = matcher.sequence(&pattern.inner, &arguments.inner);
        if matcher.gave_up {
            break;
        } else if rest.is_some_and(<[Token]>::is_empty) {
            let transcriber = Transcriber { rules, call, bindings: matcher.bindings };
            return Ok(Some(transcriber.group(body, &[])));
        }
    }
    Ok(None)
}

/// `$(inner) separator operator`
struct Repetition<'a> {
    inner: &'a Token<'a>,
    separator: Tokens<'a>,
    operator: &'a Token<'a>,
}

/// The repetition that `tokens` starts with, and the tokens after it.
fn repetition<'a>(tokens: Tokens<'a>) -> Option<(Repetition<'a>, Tokens<'a>)> {
    let [dollar, inner, rest @ ..] = tokens else { return None };
    (dollar.is("$") && inner.is_group()).then_some(())?;
    let end = rest.iter().position(|token| ["*", "+", "?"].contains(&token.text))?;
    Some((Repetition { inner, separator: &rest[..end], operator: &rest[end] }, &rest[end + 1..]))
}

#[derive(Default)]
struct Matcher<'a> {
    bindings: Bindings<'a>,
    /// The turn of each repetition that is being matched.
    turns: Vec<usize>,
    gave_up: bool,
}

impl<'a> Matcher<'a> {
    /// Matches the start of `input`, and returns the rest of it.
    fn sequence(&mut self, mut pattern: Tokens<'a>, mut input: Tokens<'a>) -> Option<Tokens<'a>> {
        while let [first, after @ ..] = pattern {
            (pattern, input) = if let Some((repeated, after)) = repetition(pattern) {
                (after, self.repeat(&repeated, input)?)
            } else if let (Kind::Variable, [_, fragment, after @ ..]) = (first.kind, after) {
                let (taken, rest) = input.split_at(self.length_of(fragment.text, input)?);
                let bytes = if taken.is_empty() { 0..0 } else { extent(taken) };
                self.bindings.insert((first.text, self.turns.clone()), bytes);
                (after, rest)
            } else {
                let (next, rest) = input.split_first().filter(|it| it.0.kind == first.kind)?;
                let is_same = match first.is_group() {
                    true => self.sequence(&first.inner, &next.inner)?.is_empty(),
                    false => first.is(next.text),
                };
                is_same.then_some((after, rest))?
            };
        }
        Some(input)
    }

    fn repeat(&mut self, repeated: &Repetition<'a>, mut input: Tokens<'a>) -> Option<Tokens<'a>> {
        let mut count = 0;
        while !(input.is_empty() || count == 1 && repeated.operator.is("?")) {
            let before = self.bindings.clone();
            let next = self.sequence(if count == 0 { &[] } else { repeated.separator }, input);
            self.turns.push(count);
            let rest = next.and_then(|next| self.sequence(&repeated.inner.inner, next));
            self.turns.pop();
            match rest {
                Some(rest) if rest.len() < input.len() => (input, count) = (rest, count + 1),
                _ => {
                    self.bindings = before;
                    break;
                }
            }
        }
        (count > 0 || !repeated.operator.is("+")).then_some(input)
    }

    /// How many tokens at the start of `input` make up a fragment of this kind.
    fn length_of(&mut self, fragment: &str, input: &[Token]) -> Option<usize> {
        let first = input.first()?;
        match fragment {
            "tt" => Some(1),
            "ident" => (first.kind == Kind::Word).then_some(1),
            "literal" => (first.kind == Kind::Literal).then_some(1),
            "meta" => Some(input.iter().take_while(|token| !token.is(",")).count()),
            "vis" if !first.is("pub") => Some(0),
            "vis" => Some(1 + usize::from(input.get(1).is_some_and(Token::is_group))),
            _ => {
                self.gave_up = true;
                None
            }
        }
    }
}

struct Transcriber<'a> {
    rules: &'a Text,
    call: &'a Text,
    bindings: Bindings<'a>,
}

impl Transcriber<'_> {
    /// What is inside the brackets of `group`, with its variables filled in.
    fn group(&self, group: &Token, turns: &[usize]) -> Text {
        let start = group.range.start + 1;
        let (mut edits, mut tokens) = (Edits::default(), &group.inner[..]);
        while let [first, after @ ..] = tokens {
            let (mut range, mut new) = (first.range.clone(), Text::default());
            if let Some((repeated, after)) = repetition(tokens) {
                let separator: String = repeated.separator.iter().map(|it| it.text).collect();
                let all_turns = (0..).map(|count| [turns, &[count]].concat());
                for turn in all_turns.take_while(|turn| self.has_turn(repeated.inner, turn)) {
                    let before = if new.is_empty() { "" } else { &separator };
                    new.push(&self.group(repeated.inner, &turn).wrapped(before, "\n"));
                }
                (range.end, tokens) = (repeated.operator.range.end, after);
            } else {
                tokens = after;
                let bound = (0..=turns.len())
                    .find_map(|depth| self.bindings.get(&(first.text, turns[..depth].to_vec())));
                match bound {
                    Some(bytes) => new = self.call.part(bytes.clone()),
                    None if first.is("$crate") => new = self.rules.part(range.start + 1..range.end),
                    None if first.is_group() => {
                        (range, new) = (range.start + 1..range.end - 1, self.group(first, turns))
                    }
                    None => continue,
                }
            }
            edits.splice(range.start - start..range.end - start, new);
        }
        self.rules.part(start..group.range.end - 1).edited(edits)
    }

    /// Whether a variable in `group` matched something in this turn.
    fn has_turn(&self, group: &Token, turn: &[usize]) -> bool {
        let places = tokens::places(&group.inner);
        let is_used = |name: &str| places.iter().any(|place| place.is(name));
        self.bindings.keys().any(|(name, turns)| turns.starts_with(turn) && is_used(name))
    }
}
