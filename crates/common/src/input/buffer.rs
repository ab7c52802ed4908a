//! The input that has arrived, and the one position in it.

use super::blanks::{blank_mask, has_rare_blank, line_breaks, starts_rare_blank, BLOCK};
use super::{error::Error, source::Source};
use std::{fmt::Display, io::Read, ops::Range, str};

/// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;
/// Spare bytes on each side of the input, so that a wide load needs no special case. A blank that
/// starts in a block can reach two bytes beyond it.
const MARGIN: usize = 2 * BLOCK;
/// A full buffer doubles, but it gains no more than this at once.
const MAX_GROWTH: usize = 32 << 20;
const MAX_MIB: usize = 256;

pub struct Buffer<R> {
    source: Source<R>,
    /// The unread input is `bytes[position..end]`. Zeros follow it.
    bytes: Vec<u8>,
    position: usize,
    end: usize,
    /// Lines are counted only when an error needs one, or when their bytes are thrown away.
    /// The byte at `counted` is on the line with the number `line`.
    counted: usize,
    line: usize,
    pub is_closed: bool,
    /// A token was too long and was refused, and the position is still inside it.
    pub is_in_bad_token: bool,
    /// From here on, only ASCII blanks start. It may be too high, which only costs time.
    plain_from: usize,
    pub hints: Hints,
}

/// These follow from the bytes and the position, and can be thrown away at any moment.
#[derive(Default)]
pub struct Hints {
    /// The whole tokens in the 64 bytes from `origin`, with a bit for each byte:
    ///
    /// ```text
    /// bytes    _ 1 2 _ 3 4 5 _ 6 7     `_` is a blank
    /// starts   0 1 0 0 1 0 0 0 1 0
    /// ends     0 0 0 1 0 0 0 1 0 0     67 has no end yet, so it is not handed out
    /// ```
    origin: usize,
    starts: u64,
    ends: u64,
    /// A copy of some bytes that are known to be UTF-8, and where they start.
    text: String,
    text_start: usize,
    /// There are only blanks from the position up to here.
    pub blank_until: usize,
}

impl<R: Read> Buffer<R> {
    pub fn new(source: R) -> Self {
        let mut bytes = vec![0; CAPACITY + 2 * MARGIN];
        bytes[MARGIN - 1] = b'\n';
        Self {
            source: Source::new(source),
            bytes,
            position: MARGIN,
            end: MARGIN,
            counted: MARGIN,
            line: 1,
            is_closed: false,
            is_in_bad_token: false,
            plain_from: 0,
            hints: Hints::default(),
        }
    }

    /// The whole buffer. The byte before the position tells whether a line break was read last.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.position..self.end]
    }

    /// Moves past `count` unread bytes, and returns where they are.
    pub fn advance(&mut self, count: usize) -> Range<usize> {
        self.hints.ends = 0;
        self.position += count;
        self.position - count..self.position
    }

    /// Throws away `count` unread bytes that follow the first `kept`. None may be a line break.
    pub fn cut_out(&mut self, kept: usize, count: usize) {
        self.bytes.copy_within(self.position..self.position + kept, self.position + count);
        self.hints = Hints::default();
        self.position += count;
    }

    /// Whether a whole token lies within 64 bytes, with only ASCII blanks around it.
    #[inline(always)]
    pub fn has_plain_token(&mut self) -> bool {
        if self.hints.ends == 0 && !self.is_in_bad_token && self.is_block_plain() {
            let inside = !blank_mask(&self.bytes[self.position..]);
            self.hints.origin = self.position;
            self.hints.starts = inside & !(inside << 1);
            self.hints.ends = !inside & inside << 1;
        }
        self.hints.ends != 0
    }

    /// Whether no rare blank starts in the next 64 bytes.
    #[inline(always)]
    fn is_block_plain(&self) -> bool {
        self.position >= self.plain_from
            || !has_rare_blank(&self.bytes[self.position..][..BLOCK + 2])
    }

    /// Moves past such a token, and returns where it is.
    #[inline(always)]
    pub fn take_plain_token(&mut self) -> Option<Range<usize>> {
        if !self.has_plain_token() {
            return None;
        }
        let Hints { origin, starts, ends, .. } = self.hints;
        // `x & (x - 1)` clears the lowest set bit.
        self.hints.starts = starts & starts.wrapping_sub(1);
        self.hints.ends = ends & ends.wrapping_sub(1);
        self.position = origin + ends.trailing_zeros() as usize;
        Some(origin + starts.trailing_zeros() as usize..self.position)
    }

    /// How many of the bytes that start `ahead` are known to be inside a token. It is at most 64.
    pub fn surely_not_blank(&self, ahead: usize) -> usize {
        let start = self.position + ahead;
        // The last two bytes may be the start of a blank whose rest has not arrived.
        let whole = self.end.saturating_sub(start + 2);
        let run = whole.min(blank_mask(&self.bytes[start..]).trailing_zeros() as usize);
        if start >= self.plain_from {
            return run;
        }
        let mut triples = self.bytes[start..start + run + 2].windows(3);
        triples.position(|it| starts_rare_blank([it[0], it[1], it[2]])).unwrap_or(run)
    }

    /// The bytes in `range`, which were read last, as text if they are UTF-8.
    #[inline(always)]
    pub fn text(&mut self, range: Range<usize>) -> Option<&str> {
        let Hints { text, text_start: start, .. } = &mut self.hints;
        // One check of 2 KiB is much faster than one for each short word in them.
        if range.end > *start + text.len() && range.len() < BLOCK {
            let ahead = &self.bytes[range.start..self.end.min(range.start + 2048)];
            let whole_characters = ahead.iter().rposition(u8::is_ascii).unwrap_or(0);
            str::from_utf8(&ahead[..whole_characters]).unwrap_or_default().clone_into(text);
            *start = range.start;
        }
        let copy = text.get(range.start - *start..range.end - *start);
        copy.or_else(|| str::from_utf8(&self.bytes[range]).ok())
    }

    /// The number of the line that `index` is on. It must not lie on an earlier line than the last
    /// one that was asked for. So each byte is counted once.
    pub fn line_at(&mut self, index: usize) -> usize {
        if index > self.counted {
            self.line += line_breaks(&self.bytes[self.counted - 1..index]);
            self.counted = index;
        }
        self.line
    }

    /// Waits until `count` bytes are unread or the input ends, and returns all that are unread.
    pub fn fill(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.end - self.position < count && !self.is_closed {
            self.refill()?;
        }
        Ok(self.unread())
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        self.hints = Hints::default();
        self.discard_what_was_read();
        if self.end + MARGIN == self.bytes.len() {
            self.grow()?;
        }
        self.receive()?;
        if self.source.bytes_taken() > MAX_MIB << 20 {
            let expected = format!("at most {MAX_MIB} MiB of input");
            return Err(Error::at(self.line_at(self.position), &expected, "more"));
        }
        Ok(())
    }

    /// Moves the unread bytes to the front.
    fn discard_what_was_read(&mut self) {
        let discarded = self.position - MARGIN;
        if discarded == 0 {
            return;
        }
        self.line_at(self.position);
        // The last byte that was read stays, because it may be a line break.
        self.bytes.copy_within(self.position - 1..self.end, MARGIN - 1);
        self.position = MARGIN;
        self.counted = MARGIN;
        self.end -= discarded;
        self.plain_from = self.plain_from.saturating_sub(discarded);
    }

    fn grow(&mut self) -> Result<(), Error> {
        let growth = self.bytes.len().min(MAX_GROWTH);
        self.bytes.try_reserve_exact(growth).map_err(|_| unreadable("out of memory"))?;
        self.bytes.resize(self.bytes.len() + growth, 0);
        Ok(())
    }

    /// Waits for more bytes, and puts them behind the unread ones.
    fn receive(&mut self) -> Result<(), Error> {
        let room = self.end..(self.bytes.len() - MARGIN).min(self.end + CAPACITY);
        let received = self.source.read(&mut self.bytes[room]);
        let old_end = self.end;
        self.end += received.as_ref().unwrap_or(&0);
        self.bytes[self.end..][..MARGIN].fill(0);
        // A blank has up to three bytes, and two of them may have arrived before.
        if has_rare_blank(&self.bytes[old_end - 2..self.end + 2]) {
            self.plain_from = self.end;
        }
        self.is_closed = received.map_err(unreadable)? == 0;
        Ok(())
    }
}

fn unreadable(cause: impl Display) -> Error {
    Error(format!("cannot read the input: {cause}").into())
}
