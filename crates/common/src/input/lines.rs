//! Reads whole lines, and looks past blank ones.

use super::blanks::{is_blank, CTRL_Z};
use super::error::{found, Error};
use super::{cursor::CAPACITY, scanner::Scanner};
use std::io::Read;

impl<R: Read> Scanner<R> {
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
            // Most often a token ends its line.
            if follows_token && self.cursor.buffered().first() == Some(&b'\n') {
                self.cursor.advance(1);
            } else if let Some(line) = self.line_in_window() {
                if !(follows_token && line.chars().all(is_blank)) {
                    return Ok(line.to_owned());
                }
            } else if let Some(line) = self.unusual_line(follows_token)? {
                return Ok(line);
            }
        }
    }

    /// Reads up to the next line break and past it, if the window can hold all of that.
    #[inline(always)]
    fn line_in_window(&mut self) -> Option<&str> {
        let start = self.cursor.position();
        let length = find_break(self.window.from(start).as_bytes()).or_else(|| {
            self.window.move_to(&self.cursor);
            find_break(self.window.from(start).as_bytes())
        })?;
        self.cursor.advance(length + 1);
        let line = &self.window.from(start)[..length];
        Some(if self.window.is_usual { line } else { line.trim_start_matches('\u{feff}') })
    }

    /// A line that is long, is not UTF-8, ends the input, or has not arrived yet. It is
    /// `None` if it is only the blank rest of a line.
    #[inline(never)]
    fn unusual_line(&mut self, follows_token: bool) -> Result<Option<String>, Error> {
        let (mut bytes, mut has_break) = (Vec::new(), false);
        while !has_break && !self.cursor.fill(1)?.is_empty() {
            let (piece, end) = (self.cursor.buffered(), find_break(self.cursor.buffered()));
            let length = end.unwrap_or(piece.len());
            bytes.extend_from_slice(&piece[..length]);
            has_break = end.is_some();
            self.cursor.advance(length + usize::from(has_break));
        }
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
}

/// This is not `memchr2`, which would put code for every kind of processor into a bundle.
#[inline(always)]
fn find_break(bytes: &[u8]) -> Option<usize> {
    #[cfg(target_arch = "x86_64")]
    return memchr::arch::x86_64::sse2::memchr::Two::new(b'\n', b'\r')
        .expect("x86-64 has SSE2")
        .find(bytes);
    #[cfg(not(target_arch = "x86_64"))]
    memchr::memchr2(b'\n', b'\r', bytes)
}
