//! The input that has arrived, and the one position in it.

use super::blanks::{blank_mask, line_breaks, survey, BLOCK};
use super::{error::Error, utf16};
use std::io::{ErrorKind, Read};
use std::{ops::Range, str};

/// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;
/// Spare bytes on each side of the input, so that a wide load needs no special case.
const MARGIN: usize = BLOCK;
const MAX_MIB: usize = 256;

pub struct Buffer<R> {
    source: R,
    // The unread input is `bytes[position..end]`. Zeros follow it.
    bytes: Vec<u8>,
    position: usize,
    end: usize,
    bytes_arrived: usize,
    breaks_arrived: usize,
    pub is_closed: bool,
    // From here on, only ASCII blanks start. It may be too high, which only costs time.
    plain_from: usize,
    pub hints: Hints,
}

// These follow from the bytes and the position, and can be thrown away at any moment.
#[derive(Default)]
pub struct Hints {
    // The whole tokens in the 64 bytes from `origin`, with a bit for each byte:
    //
    //     bytes    _ 1 2 _ 3 4 5 _ 6 7     `_` is a blank
    //     starts   0 1 0 0 1 0 0 0 1 0
    //     ends     0 0 0 1 0 0 0 1 0 0     67 has no end yet, so it is not handed out
    origin: usize,
    starts: u64,
    ends: u64,
    // A copy of some bytes that are known to be UTF-8, and where they start.
    text: (String, usize),
    // There are only blanks from the position up to here.
    pub blank_until: usize,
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
            breaks_arrived: 0,
            is_closed: false,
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

    /// Whether a whole token lies within 64 bytes, with only ASCII blanks around it.
    #[inline(always)]
    pub fn has_plain_token(&mut self) -> bool {
        if self.hints.ends == 0 && self.position >= self.plain_from {
            let inside = !blank_mask(&self.bytes[self.position..]);
            self.hints.origin = self.position;
            self.hints.starts = inside & !(inside << 1);
            self.hints.ends = !inside & inside << 1;
        }
        self.hints.ends != 0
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
        let known = if start < self.plain_from { 0 } else { self.end - start };
        known.min(blank_mask(&self.bytes[start..]).trailing_zeros() as usize)
    }

    /// The bytes in `range`, which were read last, as text if they are UTF-8.
    #[inline(always)]
    pub fn text(&mut self, range: Range<usize>) -> Option<&str> {
        let (text, start) = &mut self.hints.text;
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

    /// The number of the line that `index` is on. It takes a pass over the buffer.
    pub fn line_at(&self, index: usize) -> usize {
        1 + self.breaks_arrived - line_breaks(&self.bytes[index - 1..self.end])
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
        if let gone @ 1.. = self.position - MARGIN {
            // The last byte that was read stays, because it may be a line break.
            self.bytes.copy_within(self.position - 1..self.end, MARGIN - 1);
            (self.position, self.end) = (MARGIN, self.end - gone);
            self.plain_from = self.plain_from.saturating_sub(gone);
        }
        if self.end + MARGIN == self.bytes.len() {
            self.bytes.resize(2 * self.bytes.len(), 0);
        }
        let (old_end, received) = (self.end, self.receive());
        self.bytes[self.end..][..MARGIN].fill(0);
        let (breaks, has_rare_blank) = survey(&self.bytes[old_end - 1..self.end]);
        self.breaks_arrived += breaks;
        if has_rare_blank {
            self.plain_from = self.end;
        }
        if self.bytes_arrived > MAX_MIB << 20 {
            let expected = format!("at most {MAX_MIB} MiB of input");
            return Err(Error::at(self.line_at(self.position), &expected, "more"));
        }
        let cause = received.err().filter(|cause| cause.kind() != ErrorKind::Interrupted);
        cause.map_or(Ok(()), |cause| Err(Error(format!("cannot read the input: {cause}").into())))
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
