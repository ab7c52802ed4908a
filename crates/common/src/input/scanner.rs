//! The careful path: one character at a time, whatever the encoding or spacing.

use super::{source::Source, Error};
use std::io::Read;

const CTRL_Z: char = '\x1a';
/// How many characters of a token an error shows.
const EXCERPT: usize = 24;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    Unknown,
    Utf8,
    Utf16 { high_byte: usize },
}

/// A run of characters between blanks. It is empty at the end of the input.
#[derive(Default)]
pub(super) struct Token {
    /// `None` unless it is a number that fits.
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
        Error::unexpected(self.line, expected, &found)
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
    pub encoding: Encoding,
}

impl<R: Read> Scanner<R> {
    /// Reads the next token and stops just behind it, so never inside a CRLF.
    pub fn token(&mut self) -> Result<Token, Error> {
        let ctrl_z_line = self.skip_blanks()?;
        let mut token = Token { line: ctrl_z_line.unwrap_or(self.source.line), ..Token::default() };
        while let Some((character, width)) = self.peek()? {
            if is_blank(character) || (token.value.is_none() && token.length > EXCERPT) {
                break;
            }
            if token.is_end() && ctrl_z_line.is_some() {
                // Ctrl-Z is a blank only when nothing follows it.
                token.push(CTRL_Z);
                break;
            }
            token.push(character);
            self.source.consume(width);
        }
        Ok(token)
    }

    /// Returns the line of the first Ctrl-Z among the blanks.
    fn skip_blanks(&mut self) -> Result<Option<usize>, Error> {
        let (mut previous, mut ctrl_z_line) = (' ', None);
        while let Some((blank, width)) = self.peek()?.filter(|next| is_blank(next.0)) {
            self.source.line += usize::from(blank == '\r' || (blank == '\n' && previous != '\r'));
            if blank == CTRL_Z {
                ctrl_z_line.get_or_insert(self.source.line);
            }
            self.source.consume(width);
            previous = blank;
        }
        Ok(ctrl_z_line)
    }

    /// The next character and its width in bytes.
    #[inline(always)]
    fn peek(&mut self) -> Result<Option<(char, usize)>, Error> {
        match self.source.peek(0)? {
            None => Ok(None),
            Some(byte @ 0..=127) if self.encoding == Encoding::Utf8 => Ok(Some((byte.into(), 1))),
            Some(byte) => self.decode(byte).map(Some),
        }
    }

    fn decode(&mut self, first: u8) -> Result<(char, usize), Error> {
        if self.encoding == Encoding::Unknown {
            self.encoding = match first {
                0xff if self.source.peek(1)? == Some(0xfe) => Encoding::Utf16 { high_byte: 1 },
                0xfe if self.source.peek(1)? == Some(0xff) => Encoding::Utf16 { high_byte: 0 },
                _ => Encoding::Utf8,
            };
        }
        let width = match self.encoding {
            Encoding::Utf16 { .. } => 2,
            _ => first.leading_ones().clamp(1, 4) as usize,
        };
        self.source.peek(width - 1)?;
        let character = self.source.buffered().get(..width).and_then(|bytes| match self.encoding {
            Encoding::Utf16 { high_byte } => {
                char::from_u32(u32::from(bytes[high_byte]) << 8 | u32::from(bytes[1 - high_byte]))
            }
            _ => std::str::from_utf8(bytes).ok()?.chars().next(),
        });
        Ok(match (character, self.encoding) {
            (Some(character), _) => (character, width),
            (None, Encoding::Utf8) => (char::REPLACEMENT_CHARACTER, 1),
            (None, _) => (char::REPLACEMENT_CHARACTER, width.min(self.source.buffered().len())),
        })
    }
}

/// White space, the zero-width characters of web pages, the byte-order mark and Ctrl-Z.
#[inline]
fn is_blank(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' | CTRL_Z)
}
