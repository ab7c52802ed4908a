//! The writer's buffer. The writer adds to it with no lock, and any thread may send it.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::*};
use std::sync::{Arc, Mutex, MutexGuard};

// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;
/// Room for a `u64`, a sign and a separator.
pub const ROOM: usize = 22;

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
    pub(crate) pending: Arc<Pending>,
    length: usize,
}

// `bytes[sent..published]` waits. The writer only touches the bytes behind those.
pub struct Pending {
    bytes: [AtomicU8; CAPACITY],
    published: AtomicUsize,
    sent: Mutex<usize>,
}

impl<W: Write> Writer<W> {
    /// Wraps `output` in a buffer.
    pub fn new(output: W) -> Self {
        let bytes = [0; CAPACITY].map(AtomicU8::new);
        let pending = Pending { bytes, published: 0.into(), sent: 0.into() }.into();
        Self { output, pending, length: 0 }
    }

    /// The free end of the buffer, which has at least [`ROOM`] bytes.
    #[inline(always)]
    pub(super) fn room(&mut self) -> io::Result<&mut [u8]> {
        if self.length > CAPACITY - ROOM {
            self.drain()?;
        }
        let free = &self.pending.bytes[self.length..];
        // SAFETY: nobody else looks at these bytes, and publishing them ends this borrow.
        Ok(unsafe { std::slice::from_raw_parts_mut(free.as_ptr() as *mut u8, free.len()) })
    }

    /// Adds the first `count` free bytes to the output.
    #[inline]
    pub(super) fn publish(&mut self, count: usize) {
        self.length += count;
        self.pending.published.store(self.length, Release);
    }

    #[inline(always)]
    pub(super) fn byte(&mut self, byte: u8) -> io::Result<()> {
        self.room()?[0] = byte;
        self.publish(1);
        Ok(())
    }

    /// Empties the buffer. What cannot be written stays in it.
    #[cold]
    fn drain(&mut self) -> io::Result<()> {
        let mut sent = self.pending.send(&mut self.output)?;
        (*sent, self.length) = (0, 0);
        self.pending.published.store(0, Relaxed);
        Ok(())
    }
}

impl<W: Write> Write for Writer<W> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.room()?.write(bytes)?;
        self.publish(count);
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.drain()?;
        self.output.flush()
    }
}

// It only flushes, so it does not matter that edition 2024 drops some values earlier.
#[allow(unknown_lints, tail_expr_drop_order)]
impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        let _ = self.drain();
    }
}

impl Pending {
    /// As [`Self::send`] to stdout, but much faster if the writer has added nothing.
    #[inline]
    pub fn send_if_new(&self) -> io::Result<()> {
        if self.published.load(Relaxed) != 0 {
            let sent = self.send(&mut io::stdout())?;
            // Until the writer publishes again, the next call needs no lock.
            let _ = self.published.compare_exchange(*sent, 0, Relaxed, Relaxed);
        }
        Ok(())
    }

    /// Sends what waits. Nobody else can until the result is dropped.
    pub fn send(&self, output: &mut dyn Write) -> io::Result<MutexGuard<'_, usize>> {
        let mut sent = self.sent.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        while let Some(rest @ [_, ..]) = self.bytes.get(*sent..self.published.load(Acquire)) {
            // SAFETY: published bytes change only after `drain`, which needs this lock.
            match output.write(unsafe { &*(rest as *const _ as *const [u8]) }) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(count) => *sent += count,
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(sent)
    }
}
