//! The writer's calls for text. With these, a program needs no import of [`Write`].

use super::{Printable, Writer};
use std::fmt;
use std::io::{self, Write};

impl<W: Write> Writer<W> {
    /// Writes `value` and a line break. It can be text, a number or a tuple: see [`Printable`].
    #[inline]
    pub fn line(&mut self, value: impl Printable) -> io::Result<()> {
        value.print(self)?;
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
        Write::flush(self)
    }

    /// Flushes, and reports the error that dropping the writer would hide.
    pub fn finish(mut self) -> io::Result<()> {
        Write::flush(&mut self)
    }
}
