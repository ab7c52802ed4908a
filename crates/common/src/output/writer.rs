//! The buffer that all output goes through.

use std::fmt;
use std::io::{self, Write};

/// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;
/// Room for a `u64`, a sign and a separator.
pub(super) const ROOM: usize = 22;

/// Writes text and numbers. It is also an [`io::Write`].
///
/// ```
/// let mut bytes = Vec::new();
/// let mut output = common::output::Writer::new(&mut bytes);
/// output.row(["the", "scores"])?;
/// output.row([1i64 << 40, -2])?;
/// writeln!(output, "{:.2}", 0.5)?;
/// output.finish()?;
/// assert_eq!(bytes, b"the scores\n1099511627776 -2\n0.50\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Writer<W: Write> {
    output: W,
    pub(super) buffer: Box<[u8; CAPACITY]>,
    pub(super) length: usize,
}

impl<W: Write> Writer<W> {
    /// Wraps `output` in a buffer.
    pub fn new(output: W) -> Self {
        Self { output, buffer: vec![0; CAPACITY].try_into().expect("the lengths agree"), length: 0 }
    }

    /// Writes `text` and a line break.
    pub fn line(&mut self, text: &str) -> io::Result<()> {
        self.write_all(text.as_bytes())?;
        self.byte(b'\n')
    }

    /// Writes `bytes` as they are.
    #[inline]
    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self.buffer.get_mut(self.length..self.length + bytes.len()) {
            // A separator from `write!` is not worth a call to `memcpy`.
            Some([only]) => *only = bytes[0],
            Some(room) => room.copy_from_slice(bytes),
            None => return self.write_in_pieces(bytes),
        }
        self.length += bytes.len();
        Ok(())
    }

    /// Lets `write!` and `writeln!` work with no import.
    #[inline]
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) -> io::Result<()> {
        Write::write_fmt(self, arguments)
    }

    /// Sends on all that has been written, as an interactive problem needs before it reads.
    pub fn flush(&mut self) -> io::Result<()> {
        self.drain()?;
        self.output.flush()
    }

    /// Flushes, and reports the error that dropping the writer would hide.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()
    }

    #[inline(always)]
    pub(super) fn byte(&mut self, byte: u8) -> io::Result<()> {
        self.room()?[0] = byte;
        self.length += 1;
        Ok(())
    }

    #[cold]
    fn write_in_pieces(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            bytes = &bytes[self.write(bytes)?..];
        }
        Ok(())
    }

    /// The free end of the buffer, which has at least [`ROOM`] bytes.
    #[inline(always)]
    pub(super) fn room(&mut self) -> io::Result<&mut [u8]> {
        if self.length > CAPACITY - ROOM {
            self.drain()?;
            return Ok(&mut self.buffer[..]);
        }
        Ok(&mut self.buffer[self.length..])
    }

    /// Empties the buffer. What cannot be written stays in it.
    #[cold]
    fn drain(&mut self) -> io::Result<()> {
        while self.length > 0 {
            match self.output.write(&self.buffer[..self.length]) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => {
                    self.buffer.copy_within(count..self.length, 0);
                    self.length -= count;
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.room()?.write(bytes)?;
        self.length += count;
        Ok(count)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        Self::write_all(self, bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::flush(self)
    }
}

// It only flushes, as a `BufWriter` does. This tells the bundler so: see "Editions" in its manual.
#[allow(unknown_lints, tail_expr_drop_order)]
impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        let _ = self.drain();
    }
}
