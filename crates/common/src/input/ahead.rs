//! The fast path for single tokens of any type.
//!
//! The ends of all tokens in a chunk are found at once. A token is then the text between two ends.
//! When an integer is first wanted, the rest of the chunk is converted in one go, too.

use super::blanks::is_ascii_blank;
use super::cursor::{Cursor, MARGIN};
use super::ends::{self, CHUNK};
use super::integer::{convert, UNUSUAL};
use super::window::Window;
use crate::cpu::accelerated;
use std::io::Read;

/// The next tokens. Taking one does not move the cursor: [`Self::hand_over`] does that for all.
pub struct Ahead {
    /// The position in the input where each token ends. The entry before `next` is always the
    /// position up to which the input has been read.
    ends: Vec<u32>,
    /// Each token as an integer, or [`UNUSUAL`]. It is empty until an integer is wanted.
    values: Vec<i64>,
    /// The first token that has not been taken yet.
    next: usize,
    /// How far a search has found no end, so that unusual input is not searched again.
    searched: usize,
}

impl Ahead {
    pub fn new() -> Self {
        Self { ends: vec![0], values: Vec::new(), next: 1, searched: 0 }
    }

    /// The next tokens as integers. It may be empty although tokens are left.
    #[inline(always)]
    pub fn integers(&self) -> &[i64] {
        self.values.get(self.next..).unwrap_or_default()
    }

    /// The next token, if it is known to be a plain integer.
    #[inline(always)]
    pub fn integer(&self) -> Option<i64> {
        self.values.get(self.next).copied().filter(|&value| value != UNUSUAL)
    }

    /// The next token, if `window` has it.
    #[inline(always)]
    pub fn text<'a>(&self, window: &'a Window) -> Option<&'a str> {
        let end = *self.ends.get(self.next)?;
        window.token(self.ends[self.next - 1] as usize..end as usize)
    }

    /// The next token, if it is one ASCII character that is no blank or control character.
    #[inline(always)]
    pub fn ascii(&self, cursor: &Cursor<impl Read>) -> Option<u8> {
        match *cursor.two_before(*self.ends.get(self.next)?) {
            [b' ' | b'\t'..=b'\r', only @ b'!'..=b'~'] => Some(only),
            _ => None,
        }
    }

    /// The bytes of the next token. The cursor must have been [handed over](Self::hand_over).
    #[inline(always)]
    pub fn bytes<'a>(&self, cursor: &'a Cursor<impl Read>) -> Option<&'a [u8]> {
        let length = *self.ends.get(self.next)? as usize - cursor.position();
        let bytes = &cursor.buffered()[..length];
        bytes.get(bytes.iter().position(|&byte| !is_ascii_blank(byte))?..)
    }

    /// Takes `count` of the tokens that are left.
    #[inline(always)]
    pub fn take(&mut self, count: usize) {
        self.next += count;
    }

    /// Takes up to `most` of the next integers, for as long as `make` accepts them.
    #[inline(always)]
    pub fn take_integers<T>(&mut self, most: usize, make: fn(i64) -> Option<T>, into: &mut Vec<T>) {
        let (ready, before) = (&self.integers()[..most.min(self.integers().len())], into.len());
        let plain = ready.iter().copied().take_while(|&value| value != UNUSUAL);
        into.extend(plain.map_while(make));
        self.take(into.len() - before);
    }

    /// Whether [`Self::refill`] would search.
    pub fn is_used_up(&self) -> bool {
        self.next == self.ends.len() && self.ends[self.next - 1] as usize >= self.searched
    }

    /// Moves the cursor past the tokens that were taken.
    #[inline(always)]
    pub fn hand_over(&self, cursor: &mut Cursor<impl Read>) {
        cursor.advance(self.ends[self.next - 1] as usize - cursor.position());
    }

    /// Passes over the tokens that the cursor has read since.
    #[inline(always)]
    pub fn catch_up(&mut self, cursor: &Cursor<impl Read>) {
        let (position, ends) = (cursor.position() as u32, &self.ends[self.next..]);
        self.next += ends.iter().take_while(|&&end| end <= position).count();
        self.ends[self.next - 1] = position;
    }

    /// Hands over, and finds the ends in the next chunk if no token is left.
    pub fn refill(&mut self, cursor: &mut Cursor<impl Read>) {
        self.hand_over(cursor);
        let (position, length) = (cursor.position(), cursor.buffered().len().min(CHUNK));
        if !self.is_used_up() || length == 0 {
            return;
        }
        self.ends.truncate(1);
        self.values.clear();
        let (text, ends) = (cursor.with_margins(), &mut self.ends);
        accelerated(
            #[inline(always)]
            || ends::collect(text, length, ends, |end, _| (position + end) as u32),
        );
        (self.ends[0], self.next) = (position as u32, 1);
        self.searched = if self.ends.len() == 1 { position + length } else { 0 };
    }

    /// As [`Self::refill`], and converts the tokens to integers if that has not been done.
    #[inline(never)]
    pub fn refill_integers(&mut self, cursor: &mut Cursor<impl Read>) {
        self.refill(cursor);
        let (count, Self { ends, values, next, .. }) = (self.ends.len(), self);
        if values.is_empty() && *next < count {
            // Whole vectors of four, filled up with copies of the last end.
            ends.resize(*next + (count - *next + 3) / 4 * 4, ends[count - 1]);
            values.resize(*next, UNUSUAL);
            let origin = (cursor.position() as u32).wrapping_sub(MARGIN as u32);
            convert(cursor.with_margins(), origin, &ends[*next..], values);
            ends.truncate(count);
            values.truncate(count);
        }
    }
}
