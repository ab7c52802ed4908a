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
        let end = range.end.wrapping_sub(self.start);
        bytes.get(end).filter(|_| self.is_usual && start < end)?;
        // Most often there is exactly one. A guessed branch lets the processor run ahead.
        if bytes[start] <= b' ' && bytes[start + 1] > b' ' {
            return self.text.get(start + 1..end);
        }
        while *bytes.get(start)? <= b' ' {
            start += 1;
        }
        self.text.get(start..end)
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

        let padded = &cursor.with_margins()[MARGIN..][..bytes.len() + 2];
        let is_odd = |byte: u8, _: u8, _: u8| ((byte as i8) < 32) & !is_ascii_blank(byte);
        let (text, is_unusual) = accelerated(
            #[inline(always)]
            || (text_of(bytes), any_three(padded, is_odd) && any_three(padded, starts_unusual)),
        );
        self.text.clear();
        self.text.push_str(text.unwrap_or_default());
        (self.start, self.is_usual) = (cursor.position(), text.is_some() && !is_unusual);
        self.stays_until = if self.is_usual { 0 } else { self.start + bytes.len() };
    }
}

/// As `str::from_utf8`. With that alone, reading Korean words takes 70% longer.
#[inline(always)]
fn text_of(bytes: &[u8]) -> Option<&str> {
    // `c` continues a character just when it should, and no character is overlong or a surrogate.
    // One of four bytes is rare, and is left to `from_utf8`.
    let is_doubtful = |a: u8, b: u8, c: u8| {
        let is_banned = (b | 1 == 0xc1) | (b == 0xe0) & (c < 0xa0) | (b == 0xed) & (c >= 0xa0);
        ((c & 0xc0 == 0x80) != (b >= 0xc0) | (a >= 0xe0)) | is_banned | (b >= 0xf0)
    };
    let [a, b, .., y, z] = *bytes else { return str::from_utf8(bytes).ok() };
    let edges = [y, z, 0, 0, a, b];
    if !bytes.is_ascii() && (any_three(&edges, is_doubtful) || any_three(bytes, is_doubtful)) {
        return str::from_utf8(bytes).ok();
    }
    // SAFETY: every three bytes were checked, as if two zeros stood at each end.
    Some(unsafe { str::from_utf8_unchecked(bytes) })
}

/// Tests every three neighbours. It is a fold and not `any`, since only that is vectorised.
#[inline(always)]
fn any_three(bytes: &[u8], test: impl Fn(u8, u8, u8) -> bool) -> bool {
    let threes = bytes.iter().zip(&bytes[1..]).zip(&bytes[2..]);
    threes.fold(0, |any, ((&a, &b), &c)| any | u8::from(test(a, b, c))) != 0
}
