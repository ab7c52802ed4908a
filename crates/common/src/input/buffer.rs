//! The input that has arrived, and the one position in it.

use super::blanks::{blank_mask, has_rare_blank, BLOCK};
use super::{error::Error, utf16};
use crate::cpu::accelerated;
use std::io::{ErrorKind, Read};
use std::{cell::OnceCell, ops::Range, str};

/// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;
/// Spare bytes on each side of the input, so that a wide load needs no special case.
pub const MARGIN: usize = BLOCK;
const MAX_MIB: usize = 256;

pub struct Buffer<R> {
    source: R,
    // The unread input is `bytes[position..end]`. Zeros follow it.
    bytes: Vec<u8>,
    position: usize,
    end: usize,
    bytes_arrived: usize,
    // The line breaks that have left the buffer.
    breaks_gone: usize,
    is_closed: bool,
    // From here on, all blanks are ASCII. It may be too high, which only costs time.
    plain_from: usize,
    // The rest follows from the bytes and the position, and can be thrown away at any moment.
    next_tokens: NextTokens,
    // A copy of `bytes`, once they are known to be UTF-8.
    text: OnceCell<String>,
    // There are only blanks from the position up to here.
    pub blank_until: usize,
}

// The whole tokens in the 64 bytes from `origin`, with a bit for each byte:
//
//     bytes    _ 1 2 _ 3 4 5 _ 6 7     `_` is a blank
//     starts   0 1 0 0 1 0 0 0 1 0
//     ends     0 0 0 1 0 0 0 1 0 0     67 has no end yet, so it is not handed out
#[derive(Default)]
struct NextTokens {
    origin: usize,
    starts: u64,
    ends: u64,
}

impl<R: Read> Buffer<R> {
    pub fn new(source: R) -> Self {
        let mut bytes = vec![0; CAPACITY + 2 * MARGIN];
        bytes[MARGIN - 1] = b'\n';
        Self {
            source,
            bytes,
            position: MARGIN,
            end: MARGIN,
            bytes_arrived: 0,
            breaks_gone: 0,
            is_closed: false,
            plain_from: 0,
            next_tokens: NextTokens::default(),
            text: OnceCell::new(),
            blank_until: 0,
        }
    }

    /// The whole buffer. The byte before the position tells whether a line break was read last.
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline(always)]
    pub fn position(&self) -> usize {
        self.position
    }

    #[inline(always)]
    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.position..self.end]
    }

    /// Moves past `count` unread bytes, and returns where they are.
    #[inline(always)]
    pub fn advance(&mut self, count: usize) -> Range<usize> {
        self.next_tokens.ends = 0;
        self.position += count;
        self.position - count..self.position
    }

    /// Whether a whole token lies within 64 bytes, with only ASCII blanks around it.
    #[inline(always)]
    pub fn has_plain_token(&mut self) -> bool {
        if self.next_tokens.ends == 0 && self.position >= self.plain_from {
            let inside = !blank_mask(&self.bytes[self.position..]);
            let (starts, ends) = (inside & !(inside << 1), !inside & inside << 1);
            self.next_tokens = NextTokens { origin: self.position, starts, ends };
        }
        self.next_tokens.ends != 0
    }

    /// Moves past such a token, and returns where it is.
    #[inline(always)]
    pub fn take_plain_token(&mut self) -> Option<Range<usize>> {
        if !self.has_plain_token() {
            return None;
        }
        let NextTokens { origin, starts, ends } = self.next_tokens;
        // `x & (x - 1)` clears the lowest set bit.
        self.next_tokens.starts = starts & starts.wrapping_sub(1);
        self.next_tokens.ends = ends & ends.wrapping_sub(1);
        self.position = origin + ends.trailing_zeros() as usize;
        Some(origin + starts.trailing_zeros() as usize..self.position)
    }

    /// How many of the bytes that start `ahead` are known to be inside a token. It is at most 64.
    #[inline(always)]
    pub fn surely_not_blank(&self, ahead: usize) -> usize {
        let start = self.position + ahead;
        // The last two bytes may be the start of a blank that has not arrived whole.
        let known = if start < self.plain_from { 0 } else { self.end.saturating_sub(start + 2) };
        known.min(blank_mask(&self.bytes[start..]).trailing_zeros() as usize)
    }

    /// The bytes in `range` as text, if they are UTF-8.
    #[inline(always)]
    pub fn text(&self, range: Range<usize>) -> Option<&str> {
        // One check of the whole buffer is much faster than one for each short word.
        let text = self.text.get_or_init(|| {
            // The buffer may end in the middle of a character.
            let length = self.bytes[..self.end].iter().rposition(u8::is_ascii).unwrap_or(0);
            str::from_utf8(&self.bytes[..=length]).unwrap_or_default().to_owned()
        });
        text.get(range.clone()).or_else(|| str::from_utf8(&self.bytes[range]).ok())
    }

    /// Deletes `count` unread bytes after the first one. They must not hold a line break.
    pub fn delete_after_first(&mut self, count: usize) {
        let deleted = self.advance(count);
        self.bytes[deleted.end] = self.bytes[deleted.start];
        self.text.take();
    }

    /// The number of the line that `index` is on. It takes a pass over the buffer.
    pub fn line_at(&self, index: usize) -> usize {
        1 + self.breaks_gone + line_breaks(&self.bytes[MARGIN - 1..index])
    }

    /// Waits until `count` bytes are unread or the input ends, and returns all that are unread.
    #[inline(always)]
    pub fn fill(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.end - self.position < count && !self.is_closed {
            self.refill()?;
        }
        Ok(self.unread())
    }

    /// From now on, the input ends with what has arrived.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        (self.next_tokens.ends, self.text, self.blank_until) = (0, OnceCell::new(), 0);
        if self.position > MARGIN {
            self.breaks_gone = self.line_at(self.position) - 1;
            // The last byte read stays, as ASCII, so that the buffer starts with valid UTF-8.
            self.bytes[MARGIN - 1] = self.bytes[self.position - 1].min(0x7f);
            self.bytes.copy_within(self.position..self.end, MARGIN);
            let gone = self.position - MARGIN;
            (self.position, self.end) = (MARGIN, self.end - gone);
            self.plain_from = self.plain_from.saturating_sub(gone);
        }
        if self.end + MARGIN == self.bytes.len() {
            self.bytes.resize(2 * self.bytes.len(), 0);
        }
        let (old_end, received) = (self.end, self.receive());
        self.bytes[self.end..][..MARGIN].fill(0);
        if has_rare_blank(&self.bytes[old_end - 2..self.end + 2]) {
            self.plain_from = self.end;
        }
        match received {
            Err(cause) if cause.kind() != ErrorKind::Interrupted => {
                Err(Error(format!("cannot read the input: {cause}")))
            }
            _ if self.bytes_arrived > MAX_MIB << 20 => {
                let expected = format!("at most {MAX_MIB} MiB of input");
                Err(Error::at(self.line_at(self.position), &expected, "more"))
            }
            _ => Ok(()),
        }
    }

    fn receive(&mut self) -> std::io::Result<()> {
        let (room, is_start) = (self.end..self.bytes.len() - MARGIN, self.bytes_arrived == 0);
        let count = self.source.read(&mut self.bytes[room])?;
        (self.end, self.is_closed) = (self.end + count, count == 0);
        self.bytes_arrived += count;
        if is_start && utf16::may_start(self.unread()) {
            let mut file = self.unread().to_vec();
            self.source.by_ref().take((MAX_MIB as u64) << 20).read_to_end(&mut file)?;
            (self.bytes_arrived, self.is_closed) = (file.len(), true);
            let text = utf16::to_utf8(file);
            self.bytes = [&self.bytes[..MARGIN], &text, &[0; MARGIN]].concat();
            self.end = MARGIN + text.len();
        }
        Ok(())
    }
}

/// Counts LF, CRLF and lone CR after the first byte, which only tells whether a CRLF is under way.
fn line_breaks(bytes: &[u8]) -> usize {
    // The sum for a run this short fits in a byte, so one vector can hold 32 sums.
    const RUN: usize = 7 * 32;
    #[inline(always)]
    fn count(before: &[u8], run: &[u8]) -> usize {
        let starts_break =
            |(&before, &byte): (&u8, &u8)| (byte == b'\r') | (byte == b'\n') & (before != b'\r');
        before.iter().zip(run).map(starts_break).map(u8::from).fold(0, u8::wrapping_add).into()
    }
    accelerated(
        #[inline(always)]
        || {
            let runs = bytes[1..].chunks_exact(RUN);
            let mut total = count(&bytes[runs.len() * RUN..], runs.remainder());
            for (before, run) in bytes.chunks_exact(RUN).zip(runs) {
                total += count(before, run);
            }
            total
        },
    )
}
