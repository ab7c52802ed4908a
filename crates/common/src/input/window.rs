//! A stretch of the input that is known to be valid UTF-8, with no odd blanks or control characters.
//!
//! Checking a few kilobytes at once costs far less than checking each short token or line.

use super::blanks::{is_odd, may_be_odd};
use super::cursor::{Cursor, MARGIN};
use super::ends::CHUNK;
use crate::cpu::accelerated;
use std::{io::Read, ops::Range, str};

#[derive(Default)]
pub struct Window {
    text: String,
    /// The position of `text` in the input.
    start: usize,
    /// If odd input cut `text` short, the position up to which it is left to the careful path.
    odd_until: usize,
}

impl Window {
    /// The text between two positions in the input, if all of it is here.
    #[inline(always)]
    pub fn get(&self, range: Range<usize>) -> Option<&str> {
        self.text.get(range.start.wrapping_sub(self.start)..range.end.wrapping_sub(self.start))
    }

    /// The same, without the blanks at its start.
    #[inline(always)]
    pub fn token(&self, range: Range<usize>) -> Option<&str> {
        let (bytes, mut start) = (self.text.as_bytes(), range.start.wrapping_sub(self.start));
        // Most often there is exactly one. A guessed branch lets the processor run ahead.
        if matches!(*bytes.get(start..)?, [0..=b' ', b'!'..=0x7f, ..]) {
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
        if cursor.position() < self.odd_until {
            return;
        }
        let bytes = &cursor.buffered()[..cursor.buffered().len().min(CHUNK)];
        // The chunk may end in the middle of a character.
        let last_start = bytes.iter().rposition(|byte| byte & 0xc0 != 0x80).unwrap_or(0);
        let is_cut = bytes.get(last_start).is_some_and(|byte| !byte.is_ascii());
        let bytes = if is_cut { &bytes[..last_start] } else { bytes };

        let text = str::from_utf8(bytes).unwrap_or_default();
        let pairs = text.as_bytes().iter().zip(&cursor.with_margins()[MARGIN + 1..]);
        // A fold over bytes rather than `any`, since only that is vectorised.
        let suspects = accelerated(
            #[inline(always)]
            || pairs.fold(0, |any, (&first, &second)| any | u8::from(may_be_odd(first, second))),
        );
        let length = if suspects == 0 { None } else { text.find(is_odd) }.unwrap_or(text.len());
        self.text.clear();
        self.text.push_str(&text[..length]);
        self.start = cursor.position();
        self.odd_until = if length < bytes.len() { self.start + bytes.len() } else { 0 };
    }
}
