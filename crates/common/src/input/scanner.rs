//! The careful path: one character at a time, whatever the encoding or spacing.

use super::{source::Source, Error};
use std::io::Read;

const CTRL_Z: char = '\x1a';
// How many characters of a token an error shows.
const EXCERPT: usize = 24;

/// A run of characters between blanks. It is empty at the end of the input.
#[derive(Default)]
pub(super) struct Token {
    // `None` unless it is a number that fits.
    pub value: Option<u32>,
    line: usize,
    length: usize,
    excerpt: [char; EXCERPT],
}

impl Token {
    pub fn is_end(&self) -> bool {
        self.length == 0
    }

    #[cold]
    pub fn instead_of(&self, expected: &str) -> Error {
        let text: String = self.excerpt.iter().take(self.length).collect();
        let found = match self.length {
            0 => "the end of the input".to_owned(),
            1..=EXCERPT => format!("{text:?}"),
            _ => format!("{text:?}..."),
        };
        Error::at(self.line, expected, &found)
    }

    fn push(&mut self, character: char) {
        if let Some(place) = self.excerpt.get_mut(self.length) {
            *place = character;
        }
        let starts_number = self.length == 0 || (self.length == 1 && self.excerpt[0] == '+');
        let so_far = if starts_number { Some(0) } else { self.value };
        self.value = so_far.and_then(|n| n.checked_mul(10)?.checked_add(character.to_digit(10)?));
        self.length += 1;
    }
}

pub(super) struct Scanner<R> {
    pub source: Source<R>,
    // How two bytes make a unit, once a byte-order mark has shown the input to be UTF-16.
    pub utf16: Option<fn([u8; 2]) -> u16>,
}

impl<R: Read> Scanner<R> {
    /// Reads the next token and stops just behind it, so never inside a CRLF.
    pub fn token(&mut self) -> Result<Token, Error> {
        let (mut token, mut previous) = (Token::default(), ' ');
        // Ctrl-Z is a blank only when nothing follows it.
        let mut ctrl_z_line = None;
        while let Some((blank, width)) = self.peek()?.filter(|next| is_blank(next.0)) {
            match blank {
                '\n' if previous == '\r' => {}
                '\n' | '\r' => self.source.line += 1,
                CTRL_Z => ctrl_z_line = ctrl_z_line.or(Some(self.source.line)),
                _ => {}
            }
            self.source.start += width;
            previous = blank;
        }
        token.line = ctrl_z_line.unwrap_or(self.source.line);
        while let Some((character, width)) = self.peek()?.filter(|next| !is_blank(next.0)) {
            token.push(if ctrl_z_line.is_some() { CTRL_Z } else { character });
            self.source.start += width;
            if ctrl_z_line.is_some() || token.value.is_none() && token.length > EXCERPT {
                break;
            }
        }
        Ok(token)
    }

    /// The next character and its width in bytes.
    #[inline(always)]
    fn peek(&mut self) -> Result<Option<(char, usize)>, Error> {
        Ok(match *self.source.peek(1)? {
            [byte @ 0..=127] if self.utf16.is_none() => Some((byte.into(), 1)),
            [byte] => Some(self.decode(byte)?),
            _ => None,
        })
    }

    fn decode(&mut self, first: u8) -> Result<(char, usize), Error> {
        let is_start = self.source.is_at_start();
        let width = if self.utf16.is_some() { 2 } else { first.leading_ones().min(4) };
        let bytes = self.source.peek(if first >= 0xfe { 2 } else { width as usize })?;
        match bytes {
            [0xff, 0xfe] if is_start => self.utf16 = Some(u16::from_le_bytes),
            [0xfe, 0xff] if is_start => self.utf16 = Some(u16::from_be_bytes),
            _ => {}
        }
        let character = match (self.utf16, bytes) {
            (Some(unit), &[a, b]) => char::from_u32(unit([a, b]).into()),
            (Some(_), _) => None,
            (None, _) => std::str::from_utf8(bytes).ok().and_then(|text| text.chars().next()),
        };
        let width = if character.is_some() || self.utf16.is_some() { bytes.len() } else { 1 };
        Ok((character.unwrap_or('\u{fffd}'), width))
    }
}

/// White space, the zero-width characters of web pages, the byte-order mark and Ctrl-Z.
#[inline]
fn is_blank(character: char) -> bool {
    let is_invisible = matches!(character, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}');
    character.is_whitespace() || is_invisible || character == CTRL_Z
}
