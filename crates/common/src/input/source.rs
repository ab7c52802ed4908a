//! A fixed window onto the input's bytes.

use super::Error;
use std::io::{ErrorKind, Read};

// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;
const MAX_MIB: usize = 256;

pub(super) struct Source<R> {
    inner: R,
    buffer: Vec<u8>,
    // Whoever consumes bytes moves `start` on, and keeps `line` in step with it.
    pub start: usize,
    pub line: usize,
    end: usize,
    total: usize,
    pub closed: bool,
}

impl<R: Read> Source<R> {
    pub fn new(inner: R) -> Self {
        let buffer = vec![0; CAPACITY];
        Self { inner, buffer, start: 0, line: 1, end: 0, total: 0, closed: false }
    }

    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn is_at_start(&self) -> bool {
        self.total == self.end - self.start
    }

    /// The next `count` bytes, or fewer at the end. Waits only for those.
    #[inline]
    pub fn peek(&mut self, count: usize) -> Result<&[u8], Error> {
        while self.start + count > self.end && !self.closed {
            self.refill()?;
        }
        Ok(&self.buffer[self.start..self.end.min(self.start + count)])
    }

    /// Discards the rest, which still counts towards the size limit.
    pub fn drain(&mut self) -> Result<(), Error> {
        while !self.peek(1)?.is_empty() {
            self.start = self.end;
        }
        Ok(())
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        match self.inner.read(&mut self.buffer[self.end..]) {
            Ok(count) => {
                self.closed = count == 0;
                self.end += count;
                self.total += count;
            }
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(Error(format!("cannot read the input: {cause}"))),
        }
        if self.total > MAX_MIB << 20 {
            return Err(Error::at(self.line, &format!("at most {MAX_MIB} MiB of input"), "more"));
        }
        Ok(())
    }
}
