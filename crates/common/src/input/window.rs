//! A stretch of the input that is known to be valid UTF-8.
//!
//! Checking a few kilobytes at once costs far less than checking each short token or line.

use super::blanks::{is_ascii_blank, starts_unusual};
use super::cursor::{Cursor, MARGIN};
use super::ends::CHUNK;
use crate::cpu::accelerated;
use std::{io::Read, ops::Range, str};

#[derive(Default)]
pub struct Window {
    text: String,
    /// The position of `text` in the input.
    start: usize,
    /// Whether its blanks are all ASCII, and it has no control character. If not, it gives no token.
    pub is_usual: bool,
    /// If it has no tokens, the position up to which it stays, so that nothing is checked twice.
    stays_until: usize,
}

impl Window {
    /// The text between two positions, without the blanks at its start, if all of it is here.
    #[inline(always)]
    pub fn token(&self, range: Range<usize>) -> Option<&str> {
        let (bytes, mut start) = (self.text.as_bytes(), range.start.wrapping_sub(self.start));
        // Most often there is exactly one. A guessed branch lets the processor run ahead.
        if matches!(*bytes.get(start..).filter(|_| self.is_usual)?, [0..=b' ', b'!'..=0x7f, ..]) {
            return self.text.get(start + 1..range.end.wrapping_sub(self.start));
        }
        while *bytes.get(start)? <= b' ' {
            start += 1;
        }
        self.text.get(start..range.end.wrapping_sub(self.start))
    }

    /// The text from a position in the input to the end of the window.
    #[inline(always)]
    pub fn from(&self, position: usize) -> &str {
        self.text.get(position.wrapping_sub(self.start)..).unwrap_or_default()
    }

    /// Moves the window to what the cursor will read next.
    #[inline(never)]
    pub fn move_to(&mut self, cursor: &Cursor<impl Read>) {
        if cursor.position() < self.stays_until {
            return;
        }
        let bytes = &cursor.buffered()[..cursor.buffered().len().min(CHUNK)];
        // The chunk may end in the middle of a character.
        let last_start = bytes.iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or(0);
        let is_cut = bytes.get(last_start).is_some_and(|byte| !byte.is_ascii());
        let bytes = if is_cut { &bytes[..last_start] } else { bytes };

        let (text, more) = (str::from_utf8(bytes), &cursor.with_margins()[MARGIN + 1..]);
        let may_be_unusual = |byte: u8| ((byte as i8) < 32) & !is_ascii_blank(byte);
        let threes = bytes.iter().zip(more).zip(&more[1..]);
        // Folds over bytes rather than `any`, since only those are vectorised.
        let is_usual = accelerated(
            #[inline(always)]
            || {
                bytes.iter().fold(0, |any, &byte| any | u8::from(may_be_unusual(byte))) == 0
                    || threes.fold(0, |any, ((&a, &b), &c)| any | u8::from(starts_unusual(a, b, c)))
                        == 0
            },
        );
        self.text.clear();
        self.text.push_str(text.unwrap_or_default());
        (self.start, self.is_usual) = (cursor.position(), text.is_ok() && is_usual);
        self.stays_until = if self.is_usual { 0 } else { self.start + bytes.len() };
    }
}
