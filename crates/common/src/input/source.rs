//! A fixed window onto the input's bytes.

use super::Error;
use std::io::{ErrorKind, Read};

/// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;
const MAX_MIB: usize = 256;

pub(super) struct Source<R> {
    inner: R,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    total: usize,
    /// Set once nothing more is to be read.
    pub closed: bool,
    /// The line of the first buffered byte, kept current by whoever consumes.
    pub line: usize,
}

impl<R: Read> Source<R> {
    pub fn new(inner: R) -> Self {
        let buffer = vec![0; CAPACITY];
        Self { inner, buffer, start: 0, end: 0, total: 0, closed: false, line: 1 }
    }

    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub fn consume(&mut self, count: usize) {
        self.start += count;
    }

    /// The byte `offset` places ahead. Waits for input only if it is not here yet.
    #[inline]
    pub fn peek(&mut self, offset: usize) -> Result<Option<u8>, Error> {
        while self.start + offset >= self.end && !self.closed {
            self.refill()?;
        }
        Ok(self.buffered().get(offset).copied())
    }

    /// Discards the rest, which still counts towards the size limit.
    pub fn drain(&mut self) -> Result<(), Error> {
        while self.peek(0)?.is_some() {
            self.start = self.end;
        }
        Ok(())
    }

    #[cold]
    fn refill(&mut self) -> Result<(), Error> {
        self.buffer.copy_within(self.start..self.end, 0);
        self.end -= self.start;
        self.start = 0;
        match self.inner.read(&mut self.buffer[self.end..]) {
            Ok(count) => {
                self.closed = count == 0;
                self.end += count;
                self.total += count;
            }
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(Error::unreadable(&cause)),
        }
        if self.total > MAX_MIB << 20 {
            let expected = format!("at most {MAX_MIB} MiB of input");
            return Err(Error::unexpected(self.line, &expected, "more"));
        }
        Ok(())
    }
}
