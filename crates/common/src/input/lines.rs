//! Reads whole lines, and looks past blank ones.

use super::blanks::{is_blank, BYTE_ORDER_MARK, CTRL_Z};
use super::{error::found, Error, Reader};
use std::io::Read;

impl<R: Read> Reader<R> {
    /// Whether a token is left. A line of spaces counts too, unless a token was read since the last
    /// call. It reads nothing, so a line keeps its indentation.
    #[inline(always)]
    pub fn has_more(&mut self) -> Result<bool, Error> {
        self.reads_lines = self.buffer.has_plain_token() || self.look_ahead()?;
        Ok(self.reads_lines)
    }

    /// Reads the rest of this line, or the next line if only blanks follow the last token, and
    /// returns it without its line break. Fails at the end of the input, or if it is not UTF-8.
    #[inline(always)]
    pub fn line(&mut self) -> Result<String, Error> {
        self.leave_bad_token()?;
        loop {
            let previous = self.buffer.bytes()[self.buffer.position() - 1];
            // The LF of a CRLF is passed only now, because waiting for it could hang a dialogue.
            if previous == b'\r' && self.buffer.fill(1)?.first() == Some(&b'\n') {
                self.buffer.advance(1);
            }
            let (length, has_break) = self.measure_line()?;
            let start = self.buffer.advance(length + usize::from(has_break)).start;
            let Some(mut line) = self.buffer.text(start..start + length) else {
                let found = found(&self.buffer.bytes()[start..start + length]);
                return Err(Error::at(self.buffer.line_at(start), "a line in UTF-8", &found));
            };
            while let Some(rest) = line.strip_prefix(BYTE_ORDER_MARK) {
                line = rest;
            }
            let line = if has_break { line } else { line.trim_end_matches(CTRL_Z) };
            let is_passed = !matches!(previous, b'\n' | b'\r') && line.chars().all(is_blank);
            if !has_break && (is_passed || line.is_empty()) {
                return Err(Error::at(self.buffer.line_at(start), "a line", &found(&[])));
            } else if !is_passed {
                return Ok(line.to_owned());
            }
        }
    }

    /// Waits for the rest of this line. Returns its length, and whether a line break follows.
    #[inline(always)]
    fn measure_line(&mut self) -> Result<(usize, bool), Error> {
        let mut searched = 0;
        loop {
            let unread = self.buffer.fill(searched + 1)?;
            match find_break(&unread[searched..]) {
                Some(rest) => return Ok((searched + rest, true)),
                None if unread.len() == searched => return Ok((searched, false)),
                None => searched = unread.len(),
            }
        }
    }
}

#[inline(always)]
fn find_break(bytes: &[u8]) -> Option<usize> {
    // This is not `memchr2`, which would bring along code for every kind of processor.
    #[cfg(target_arch = "x86_64")]
    return memchr::arch::x86_64::sse2::memchr::Two::new(b'\n', b'\r')
        .expect("x86-64 has SSE2")
        .find(bytes);
    #[cfg(not(target_arch = "x86_64"))]
    memchr::memchr2(b'\n', b'\r', bytes)
}
