//! The output that waits to be sent. One writer adds to it, and any thread may send it.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::*};
use std::sync::{Arc, Mutex, MutexGuard};

// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;

// `bytes[sent..published]` waits. The writer only touches the bytes behind those.
pub struct Pending {
    bytes: Box<[AtomicU8; CAPACITY]>,
    published: AtomicUsize,
    sent: Mutex<usize>,
}

/// The writer's side, which takes no lock to add bytes.
pub struct Buffer {
    pub pending: Arc<Pending>,
    length: usize,
}

impl Buffer {
    pub fn new() -> Self {
        let bytes = Vec::from_iter((0..CAPACITY).map(|_| 0.into()));
        let bytes = bytes.try_into().expect("the lengths agree");
        let pending = Pending { bytes, published: 0.into(), sent: 0.into() }.into();
        Self { pending, length: 0 }
    }

    /// The free end of the buffer.
    #[inline]
    pub fn free(&mut self) -> &mut [u8] {
        let free = &self.pending.bytes[self.length..];
        // SAFETY: nobody else looks at these bytes, and publishing them ends this borrow.
        unsafe { std::slice::from_raw_parts_mut(free.as_ptr() as *mut u8, free.len()) }
    }

    /// Adds the first `count` free bytes to the output.
    #[inline]
    pub fn publish(&mut self, count: usize) {
        self.length += count;
        self.pending.published.store(self.length, Release);
    }

    /// Empties the buffer. What cannot be written stays in it.
    #[cold]
    pub fn drain(&mut self, output: &mut dyn Write) -> io::Result<()> {
        let mut sent = self.pending.send(output)?;
        (*sent, self.length) = (0, 0);
        self.pending.published.store(0, Relaxed);
        Ok(())
    }
}

impl Pending {
    /// Sends what waits, in the writer's place.
    #[inline]
    pub fn forward(&self) -> io::Result<()> {
        if self.published.load(Relaxed) != 0 {
            let sent = self.send(&mut io::stdout())?;
            // Until the writer publishes again, the next call needs no lock.
            let _ = self.published.compare_exchange(*sent, 0, Relaxed, Relaxed);
        }
        Ok(())
    }

    fn send(&self, output: &mut dyn Write) -> io::Result<MutexGuard<'_, usize>> {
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
