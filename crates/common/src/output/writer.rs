//! The writer: a plain buffer in front of any output.

use super::sync::atomic::{AtomicUsize, Ordering::Release};
use std::io::{self, ErrorKind, Write};
use std::{mem, panic::RefUnwindSafe};

/// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;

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
    pub(super) buffer: Vec<u8>,
    pub(super) sharing: Option<Sharing>,
}

/// What the writer of `run` needs to keep the rule at the top of `shared.rs`. Other writers have none.
#[derive(Clone, Copy)]
pub struct Sharing {
    /// The length of the buffer, for the other threads.
    pub length: &'static AtomicUsize,
    /// Sends all of the buffer. If that succeeds, the writer clears it.
    pub drain: &'static (dyn Fn() -> io::Result<()> + Sync + RefUnwindSafe),
}

impl<W: Write> Writer<W> {
    /// Wraps `output` in a buffer.
    pub fn new(output: W) -> Self {
        Self { output, buffer: Vec::with_capacity(CAPACITY), sharing: None }
    }

    /// Lends `N` bytes at the end of the buffer to `fill`, which returns how many of them count.
    #[inline(always)]
    pub(super) fn write_in_place<const N: usize>(
        &mut self,
        fill: impl FnOnce(&mut [u8; N]) -> usize,
    ) -> io::Result<()> {
        let length = self.make_room::<N>(self.buffer.len())?;
        // SAFETY: `N` bytes are free, and they get a value before `fill` or the vector sees them.
        unsafe {
            let room = self.buffer.as_mut_ptr().add(length).cast::<[u8; N]>();
            room.write([0; N]);
            self.buffer.set_len(length + fill(&mut *room).min(N));
        }
        publish(self.sharing, self.buffer.len());
        Ok(())
    }

    /// Writes each text, which comes padded to `N` bytes and with its own length. A fixed size is
    /// copied in one move. The loop is here so that the buffer's length stays in a register.
    #[inline(always)]
    pub(super) fn write_padded<const N: usize>(
        &mut self,
        texts: impl IntoIterator<Item = ([u8; N], usize)>,
    ) -> io::Result<()> {
        let (start, mut length) = (self.buffer.as_mut_ptr(), self.buffer.len());
        let sharing = self.sharing;
        for (text, count) in texts {
            length = self.make_room::<N>(length)?;
            // SAFETY: `N` bytes are free, and the vector gains no more than were written.
            unsafe {
                start.add(length).cast::<[u8; N]>().write(text);
                length += count.min(N);
                self.buffer.set_len(length);
            }
            publish(sharing, length);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn byte(&mut self, byte: u8) -> io::Result<()> {
        self.write_padded([([byte], 1)])
    }

    /// Sees that `N` bytes are free. It takes the buffer's length, and returns the new one.
    #[inline(always)]
    fn make_room<const N: usize>(&mut self, length: usize) -> io::Result<usize> {
        assert!(N <= CAPACITY);
        if length <= CAPACITY - N {
            return Ok(length);
        }
        self.drain()?;
        Ok(0)
    }

    /// Empties the buffer. What cannot be written stays in it.
    #[cold]
    fn drain(&mut self) -> io::Result<()> {
        if let Some(sharing) = &self.sharing {
            (sharing.drain)()?;
            self.buffer.clear();
            return Ok(());
        }
        let mut sent = 0;
        let result = send(&self.buffer, &mut sent, &mut self.output);
        self.buffer.drain(..sent);
        result
    }
}

#[inline(always)]
fn publish(sharing: Option<Sharing>, length: usize) {
    if let Some(sharing) = sharing {
        sharing.length.store(length, Release);
    }
}

/// Writes `bytes[*sent..]`. Unlike `write_all`, it tells how far it got if it fails.
pub fn send(bytes: &[u8], sent: &mut usize, output: &mut dyn Write) -> io::Result<()> {
    while *sent < bytes.len() {
        match output.write(&bytes[*sent..]) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(count) => *sent += count,
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}

impl<W: Write> Write for Writer<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.buffer.len() == CAPACITY {
            self.drain()?;
        }
        let count = bytes.len().min(CAPACITY - self.buffer.len());
        self.buffer.extend_from_slice(&bytes[..count]);
        publish(self.sharing, self.buffer.len());
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.drain()?;
        self.output.flush()
    }
}

impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        let _ = self.drain();
        if self.sharing.is_some() {
            // A shared buffer is never freed: see `shared.rs`.
            mem::take(&mut self.buffer).leak();
        }
    }
}
