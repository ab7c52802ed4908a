//! The careful path: tokens and lines of any length, whatever the spacing.
//! Error messages are written here.

use super::blanks::{is_ascii_blank, is_blank, word_length, CTRL_Z};
use super::cursor::{Cursor, CAPACITY};
use super::{error::Error, window::Window};
use std::io::Read;

/// How many characters of a token an error shows.
const EXCERPT: usize = 24;
/// How many bytes of a bad token are kept: enough for the excerpt, even after leading zeros.
const KEPT: usize = 128;

pub struct Scanner<R> {
    pub cursor: Cursor<R>,
    pub window: Window,
    /// The last token: the characters between two blanks. It is empty at the end of the input.
    token: Vec<u8>,
    /// The line of a Ctrl-Z that stood before it.
    ctrl_z_line: Option<usize>,
    /// Where [`Self::has_more`] last saw a token start, plus 1.
    seen: usize,
    /// The blank lines that it had to pass on the way.
    passed_lines: usize,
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
        Error::at(
            self.ctrl_z_line.unwrap_or_else(|| self.cursor.line()),
            expected,
            &found(&self.token),
        )
    }

    pub fn found_the_end(&self) -> bool {
        self.token.is_empty()
    }

    /// Looks past the blanks without reading them, because [`Self::line`] may still need them.
    #[inline(never)]
    pub fn has_more(&mut self) -> Result<bool, Error> {
        let mut ahead = 0;
        while self.seen <= self.cursor.position() {
            match self.peek(ahead)? {
                None => return Ok(false),
                Some((character, _)) if !is_blank(character) => {
                    self.seen = self.cursor.position() + ahead + 1;
                }
                // A very long run of blank lines is only counted, so that memory stays constant.
                Some(('\n' | '\r', _)) if ahead > CAPACITY / 2 => {
                    self.pass_lines(std::mem::take(&mut ahead))
                }
                Some((_, width)) => ahead += width,
            }
        }
        Ok(true)
    }

    /// The rest of this line, or the next one if only blanks follow the last token.
    #[inline(always)]
    pub fn line(&mut self) -> Result<String, Error> {
        loop {
            let follows_token = self.follows_token();
            if follows_token {
                self.passed_lines = 0;
            } else if self.passed_lines > 0 {
                self.passed_lines -= 1;
                return Ok(String::new());
            }
            // The LF of a CRLF is passed only now, since waiting for it could hang a dialogue.
            if self.cursor.previous() == b'\r' && self.cursor.fill(1)?.first() == Some(&b'\n') {
                self.cursor.advance(1);
            }
            let line = match self.line_in_window() {
                Some(line) if follows_token && line.bytes().all(is_ascii_blank) => None,
                Some(line) => Some(line.to_owned()),
                None => self.odd_line(follows_token)?,
            };
            if let Some(line) = line {
                return Ok(line);
            }
        }
    }

    /// Reads up to the next line break and past it, if the window can hold all of that.
    #[inline(always)]
    fn line_in_window(&mut self) -> Option<&str> {
        let start = self.cursor.position();
        let find_break =
            |window: &Window| memchr::memchr2(b'\n', b'\r', window.from(start).as_bytes());
        let length = find_break(&self.window).or_else(|| {
            self.window.move_to(&self.cursor);
            find_break(&self.window)
        })?;
        self.cursor.advance(length + 1);
        self.window.get(start..start + length)
    }

    /// A line that is long, has odd characters, ends the input, or has not arrived yet. It is
    /// `None` if it is only the blank rest of a line.
    #[inline(never)]
    fn odd_line(&mut self, follows_token: bool) -> Result<Option<String>, Error> {
        let (bytes, has_break) = self.rest_of_line()?;
        let line = String::from_utf8(bytes).map_err(|error| {
            let line = self.cursor.line() - usize::from(has_break);
            Error::at(line, "a line in UTF-8", &found(error.as_bytes()))
        })?;
        if follows_token && has_break && line.chars().all(is_blank) {
            return Ok(None);
        }
        let text = line.trim_start_matches('\u{feff}');
        let text = if has_break { text } else { text.trim_end_matches(CTRL_Z) };
        if !has_break && text.chars().all(|character| follows_token && is_blank(character)) {
            return Err(Error::at(self.cursor.line(), "a line", &found(&[])));
        }
        Ok(Some(if text.len() == line.len() { line } else { text.to_owned() }))
    }

    /// Reads up to the next line break and past it, and says whether there was one.
    fn rest_of_line(&mut self) -> Result<(Vec<u8>, bool), Error> {
        let mut line = Vec::new();
        loop {
            let bytes = self.cursor.fill(1)?;
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let length = end.unwrap_or(bytes.len());
            line.extend_from_slice(&bytes[..length]);
            self.cursor.advance(length + usize::from(end.is_some()));
            if end.is_some() || length == 0 {
                return Ok((line, end.is_some()));
            }
        }
    }

    /// Moves past the line break that is `ahead`, and notes how many whole lines that took.
    #[cold]
    fn pass_lines(&mut self, ahead: usize) {
        let (first, follows_token) = (self.cursor.line(), self.follows_token());
        self.cursor.advance(ahead + 1);
        let passed = self.cursor.line() - first;
        self.passed_lines = if follows_token { passed - 1 } else { self.passed_lines + passed };
    }

    fn follows_token(&self) -> bool {
        !matches!(self.cursor.previous(), b'\n' | b'\r')
    }

    /// The character that starts `ahead` bytes on, and its width.
    #[inline]
    fn peek(&mut self, ahead: usize) -> Result<Option<(char, usize)>, Error> {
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

/// `text` as an error shows it: cut short, and with its control characters escaped.
fn found(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(KEPT)]);
    match text.char_indices().nth(EXCERPT) {
        _ if text.is_empty() => "the end of the input".to_owned(),
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
