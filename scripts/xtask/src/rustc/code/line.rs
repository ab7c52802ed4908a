//! One line of LLVM IR, with its symbols taken out of its text.

use memchr::{memchr, memchr3, memrchr};
use std::{collections::HashSet, str::FromStr};

#[derive(Clone, Default)]
pub struct Line {
    /// The text, with `@` for each symbol, and with no hints for the optimiser.
    pub(super) shape: String,
    pub symbols: Vec<String>,
    pub(super) position_note: Option<u32>,
}

impl Line {
    pub(super) fn of_text(text: &str) -> Self {
        Self { shape: text.to_owned(), ..Self::default() }
    }

    /// `plain_types` are the names like `%Point` that are types, and so are symbols too.
    pub(super) fn parse(text: &str, plain_types: &HashSet<&str>) -> Self {
        // The notes, like `!dbg !12`, come after everything else.
        let after_strings = memrchr(b'"', text.as_bytes()).unwrap_or(0);
        let notes = memchr(b'!', &text.as_bytes()[after_strings..]).map(|at| after_strings + at);
        let (mut rest, notes) = text.split_at(notes.unwrap_or(text.len()));
        let position_note = notes.split_once("!dbg !").and_then(|(_, it)| leading_number(it));
        let mut line = Self { position_note, ..Self::default() };

        // Few lines can hold a type, and looking at every local value would be slow.
        let instruction = memchr(b'=', rest.as_bytes()).map_or("", |at| &rest[at..]);
        let may_name_a_type =
            instruction.starts_with("= type") || instruction.starts_with("= getel");
        let next_token = |text: &[u8]| {
            let sign = memchr3(b'@', b'"', b'#', text);
            let before_sign = &text[..sign.unwrap_or(text.len())];
            match before_sign {
                _ if may_name_a_type => memchr(b'%', before_sign).or(sign),
                [before_quoted_name @ .., b'%'] => Some(before_quoted_name.len()),
                _ => sign,
            }
        };
        while let Some(start) = next_token(rest.as_bytes()) {
            let token = &rest[start..start + token_length(&rest.as_bytes()[start..])];
            line.shape += &rest[..start];
            match token.as_bytes() {
                // The number of a list of hints.
                [b'#', ..] => line.shape.truncate(line.shape.trim_end().len()),
                [b'@', ..] | [b'%', b'"', ..] => line.add_symbol(token),
                _ if plain_types.contains(token) => line.add_symbol(token),
                _ => line.shape += token,
            }
            rest = &rest[start + token.len()..];
        }
        line.shape += rest.trim_end_matches([',', ' ']);
        line
    }

    fn add_symbol(&mut self, symbol: &str) {
        self.shape.push('@');
        self.symbols.push(symbol.to_owned());
    }

    /// A call that may unwind has a second line, which says where it goes on.
    pub(super) fn continues_a_call(&self) -> bool {
        self.shape.trim_ascii_start().starts_with("to label")
    }

    pub(super) fn append(&mut self, second: Self) {
        self.shape += &second.shape;
        self.symbols.extend(second.symbols);
        self.position_note = second.position_note;
    }

    pub fn has_the_text_of(&self, other: &Self) -> bool {
        self.shape == other.shape
    }

    /// Its text in the smallest parts that can each be one value: words, and the bytes of a string.
    pub fn values(&self) -> Vec<&str> {
        let mut values = Vec::new();
        // Between quotes, a byte is one character, or a backslash and two digits.
        for (index, mut part) in self.shape.split('"').enumerate() {
            let is_quoted = index % 2 == 1;
            if !is_quoted {
                values.extend(part.split(' '));
                continue;
            }
            while !part.is_empty() {
                let is_escape = part.starts_with('\\');
                let length = if part.starts_with("\\\\") {
                    2
                } else if is_escape {
                    3
                } else {
                    1
                };
                let (byte, rest) = part.split_at_checked(length).unwrap_or((part, ""));
                values.push(byte);
                part = rest;
            }
        }
        values
    }

    /// The symbol of the function that it calls by name.
    pub fn callee(&self) -> Option<&str> {
        let (before, _) = self.shape.split_once("@(")?;
        self.symbols.get(before.matches('@').count()).map(String::as_str)
    }

    /// Whether it calls a function through a pointer.
    pub fn calls_a_pointer(&self) -> bool {
        self.does(&["call", "invoke"]) && self.callee().is_none()
    }

    /// Whether its instruction is one of these.
    pub(super) fn does(&self, instructions: &[&str]) -> bool {
        let after_result = self.shape.split_once(" = ").map_or(&self.shape[..], |(_, rest)| rest);
        after_result.split_whitespace().next().is_some_and(|it| instructions.contains(&it))
    }
}

/// Of the string, or the sign with a name, that starts `text`. A string holds no quote.
fn token_length(text: &[u8]) -> usize {
    match text {
        [b'"', rest @ ..] | [_, b'"', rest @ ..] => {
            let after_string = memchr(b'"', rest).map_or(0, |quote| rest.len() - quote - 1);
            text.len() - after_string
        }
        // A symbol is long, and a loop over its bytes would take most of the time of reading.
        _ => {
            let word = &text[..memchr3(b' ', b',', b'(', text).unwrap_or(text.len())];
            memchr3(b')', b']', b'}', word).unwrap_or(word.len())
        }
    }
}

pub(super) fn leading_number<T: FromStr>(text: &str) -> Option<T> {
    text.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
