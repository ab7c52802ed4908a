//! The writer, and its calls for text.

use super::pending::Buffer;
use std::fmt;
use std::io::{self, Write};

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
    pub(crate) buffer: Buffer,
}

impl<W: Write> Writer<W> {
    /// Wraps `output` in a buffer.
    pub fn new(output: W) -> Self {
        Self { output, buffer: Buffer::new() }
    }

    /// Writes `text` and a line break.
    pub fn line(&mut self, text: &str) -> io::Result<()> {
        self.write_all(text.as_bytes())?;
        self.byte(b'\n')
    }

    /// Writes `bytes` as they are.
    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        Write::write_all(self, bytes)
    }

    /// Lets `write!` and `writeln!` work with no import.
    #[inline]
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) -> io::Result<()> {
        Write::write_fmt(self, arguments)
    }

    /// Sends on all that has been written so far.
    pub fn flush(&mut self) -> io::Result<()> {
        self.buffer.drain(&mut self.output)?;
        self.output.flush()
    }

    /// Flushes, and reports the error that dropping the writer would hide.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()
    }

    #[inline(always)]
    pub(super) fn byte(&mut self, byte: u8) -> io::Result<()> {
        self.room()?[0] = byte;
        self.buffer.publish(1);
        Ok(())
    }

    /// The free end of the buffer, which has at least [`ROOM`] bytes.
    #[inline(always)]
    pub(super) fn room(&mut self) -> io::Result<&mut [u8]> {
        if self.buffer.free().len() < ROOM {
            self.buffer.drain(&mut self.output)?;
        }
        Ok(self.buffer.free())
    }
}

impl<W: Write> Write for Writer<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.room()?.write(bytes)?;
        self.buffer.publish(count);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::flush(self)
    }
}

// It only flushes, so it does not matter that edition 2024 drops some values earlier.
#[allow(unknown_lints, tail_expr_drop_order)]
impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        let _ = self.buffer.drain(&mut self.output);
    }
}
