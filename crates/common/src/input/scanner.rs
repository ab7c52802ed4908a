//! The careful path for tokens of any length, whatever the spacing.

use super::blanks::{is_blank, word_length, CTRL_Z};
use super::error::{found, Error, KEPT};
use super::{cursor::Cursor, window::Window};
use std::io::Read;

pub struct Scanner<R> {
    pub cursor: Cursor<R>,
    pub window: Window,
    /// The last token: the characters between two blanks. It is empty at the end of the input.
    pub token: Vec<u8>,
    /// The line of a Ctrl-Z that stood before it.
    ctrl_z_line: Option<usize>,
    /// Where `has_more` last saw a token start, plus 1.
    pub seen: usize,
    /// The blank lines that it had to pass on the way.
    pub passed_lines: usize,
}

impl<R: Read> Scanner<R> {
    pub fn new(input: R) -> Self {
        let (cursor, window) = (Cursor::new(input), Window::default());
        Self { cursor, window, token: Vec::new(), ctrl_z_line: None, seen: 0, passed_lines: 0 }
    }

    /// Reads the next token and stops just behind it; `None` if there is no proper one.
    ///
    /// An integer takes constant memory, however long it is: extra leading zeros are dropped,
    /// and a token that is still too long is not read to its end.
    pub fn token(&mut self, is_integer: bool) -> Result<Option<&[u8]>, Error> {
        self.token.clear();
        self.ctrl_z_line = None;
        while let Some((blank, width)) = self.peek(0)?.filter(|next| is_blank(next.0)) {
            if blank == CTRL_Z && self.ctrl_z_line.is_none() {
                self.ctrl_z_line = Some(self.cursor.line());
            }
            self.cursor.advance(width);
        }
        while let Some((_, width)) = self.peek(0)?.filter(|next| !is_blank(next.0)) {
            if self.ctrl_z_line.is_some() {
                // Ctrl-Z is a blank only when nothing follows it.
                self.token.push(CTRL_Z as u8);
                return Ok(None);
            }
            let bytes = self.cursor.buffered();
            let length = width + word_length(&bytes[width..]);
            self.token.extend_from_slice(&bytes[..length]);
            self.cursor.advance(length);
            if is_integer && self.token.len() > KEPT {
                let zeros = self.token[1..].iter().take_while(|&&byte| byte == b'0').count();
                self.token.drain(zeros.min(KEPT / 2)..zeros);
                if self.token.len() > KEPT {
                    return Ok(None);
                }
            }
        }
        Ok((!self.token.is_empty()).then_some(&self.token))
    }

    /// The error which says that the last token is not what was `expected`.
    #[cold]
    pub fn instead_of(&self, expected: &str) -> Error {
        let line = self.ctrl_z_line.unwrap_or_else(|| self.cursor.line());
        Error::at(line, expected, &found(&self.token))
    }

    /// Reads the next token if the window has all of it, and `make` accepts it.
    #[inline(always)]
    pub fn token_in_window<T>(&mut self, make: impl Fn(&str) -> Option<T>) -> Option<T> {
        let text = self.window.from(self.cursor.position());
        let start = text.bytes().position(|byte| byte > b' ').filter(|_| self.window.is_usual)?;
        let end = start + text[start..].bytes().position(|byte| byte <= b' ')?;
        let value = make(&text[start..end])?;
        self.cursor.advance(end);
        Some(value)
    }

    /// The character that starts `ahead` bytes on, and its width.
    #[inline]
    pub fn peek(&mut self, ahead: usize) -> Result<Option<(char, usize)>, Error> {
        let Some(&first) = self.cursor.fill(ahead + 1)?.get(ahead) else { return Ok(None) };
        if first.is_ascii() {
            return Ok(Some((first.into(), 1)));
        }
        for width in 1..=4 {
            let Some(bytes) = self.cursor.fill(ahead + width)?.get(ahead..ahead + width) else {
                break;
            };
            match std::str::from_utf8(bytes) {
                Ok(text) => return Ok(text.chars().next().map(|character| (character, width))),
                Err(error) if error.error_len().is_some() => break,
                Err(_) => {}
            }
        }
        Ok(Some((char::REPLACEMENT_CHARACTER, 1)))
    }
}
