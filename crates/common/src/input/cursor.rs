//! The input buffer. Only the cursor moves through the input, and only it knows the line number.

use super::error::Error;
use super::utf8::{self, Utf8};
use crate::cpu::accelerated;
use std::io::{ErrorKind, Read};

/// Larger costs page faults; smaller costs system calls.
pub const CAPACITY: usize = 32 << 10;
/// Bytes that may be loaded on either side of the text, so that a wide load needs no special case.
pub const MARGIN: usize = 64;
const MAX_MIB: usize = 256;

pub struct Cursor<R> {
    input: Utf8<R>,
    /// The unread text is `buffer[start..end]`. The byte before it is the last one read.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// How many bytes and line breaks have left the buffer. They are counted once for each refill.
    bytes_gone: usize,
    breaks_gone: usize,
    is_closed: bool,
}

impl<R: Read> Cursor<R> {
    pub fn new(input: R) -> Self {
        let (input, mut buffer) = (Utf8::new(input), vec![0; CAPACITY + 2 * MARGIN]);
        buffer[MARGIN - 1] = b'\n';
        let (start, end) = (MARGIN, MARGIN);
        Self { input, buffer, start, end, bytes_gone: 0, breaks_gone: 0, is_closed: false }
    }

    /// What has arrived and is not read yet.
    #[inline(always)]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The same, with [`MARGIN`] bytes of no meaning before and after it.
    #[inline(always)]
    pub fn with_margins(&self) -> &[u8] {
        &self.buffer[self.start - MARGIN..self.end + MARGIN]
    }

    /// The two bytes before a position that is buffered.
    #[inline(always)]
    pub fn two_before(&self, position: u32) -> &[u8] {
        let first = (position - self.bytes_gone as u32) as usize + MARGIN - 2;
        &self.buffer[first..first + 2]
    }

    /// Moves past `count` of the buffered bytes.
    #[inline(always)]
    pub fn advance(&mut self, count: usize) {
        self.start += count;
    }

    /// The last byte read; a line break at the very start.
    pub fn previous(&self) -> u8 {
        self.buffer[self.start - 1]
    }

    /// How many bytes have been read.
    #[inline(always)]
    pub fn position(&self) -> usize {
        self.bytes_gone + self.start - MARGIN
    }

    /// The line of the next byte. It takes a pass over the buffer.
    pub fn line(&self) -> usize {
        1 + self.breaks_gone + line_breaks(&self.buffer[MARGIN - 1..self.start])
    }

    /// Waits until `count` bytes are buffered or the input ends, and returns all that are.
    #[inline]
    pub fn fill(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.end - self.start < count && !self.is_closed {
            self.refill()?;
        }
        Ok(self.buffered())
    }

    /// From now on, the input ends with what is buffered.
    pub fn close(&mut self) {
        self.is_closed = true;
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        if self.start > MARGIN {
            (self.bytes_gone, self.breaks_gone) = (self.position(), self.line() - 1);
            self.buffer.copy_within(self.start - 1..self.end, MARGIN - 1);
            (self.start, self.end) = (MARGIN, MARGIN + self.end - self.start);
        }
        // This happens only when the scanner looks very far ahead.
        if self.buffer.len() - self.end < utf8::ROOM + MARGIN {
            self.buffer.resize(2 * self.buffer.len(), 0);
        }
        let room = self.end..self.buffer.len() - MARGIN;
        match self.input.read(&mut self.buffer[room]) {
            Ok(count) => (self.end, self.is_closed) = (self.end + count, count == 0),
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(Error(format!("cannot read the input: {cause}"))),
        }
        if self.input.total > MAX_MIB << 20 {
            return Err(Error::at(self.line(), &format!("at most {MAX_MIB} MiB of input"), "more"));
        }
        Ok(())
    }
}

/// Counts LF, CRLF and lone CR after the first byte, which only tells whether a CRLF is under way.
fn line_breaks(bytes: &[u8]) -> usize {
    /// The sum for a run fits in a byte, so one vector register can hold 32 sums.
    const RUN: usize = 7 * 32;
    #[inline(always)]
    fn count(before: &[u8], bytes: &[u8]) -> usize {
        let starts_break =
            |(&before, &byte): (&u8, &u8)| (byte == b'\r') | (byte == b'\n') & (before != b'\r');
        before.iter().zip(bytes).map(starts_break).map(u8::from).fold(0, u8::wrapping_add).into()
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
