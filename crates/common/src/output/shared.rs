//! Lets any thread send what a writer has buffered, while the writer goes on with no lock.
//!
//! ```text
//! 0               sent              length            capacity
//! | already sent  | waits           | free            |
//!                   any thread may    only the writer
//!                   read these        touches these
//! ```
//!
//! Both sides use the same bytes. That is safe because the writer keeps this rule:
//!
//! 1. It writes only after `length`, and stores the new `length` after each write.
//! 2. It goes back to the start only after `drain`, which sets `length` to 0 under the lock `sent`.
//!    Every reader holds that lock.
//! 3. It never moves or frees the buffer. So the buffer does not grow, and it is leaked at the end.
//!
//! There are two locks: std's lock of stdout, and `sent`. Whoever needs both takes stdout first.
//! So a thread that holds `sent` never waits for another lock, and there is no deadlock.

use super::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use super::sync::{Mutex, MutexGuard};
use super::writer::{send, Sharing, Writer};
use std::io::{self, Write};

pub struct Shared {
    /// The writer's buffer. This never changes: it is atomic only so that threads may share it.
    start: AtomicPtr<u8>,
    length: AtomicUsize,
    /// Its lock also guards the bytes before `length`.
    sent: Mutex<usize>,
}

impl<W: Write> Writer<W> {
    /// From now on, its bytes go to stdout through the result.
    pub(crate) fn share(&mut self) -> &'static Shared {
        let shared: &'static Shared = Box::leak(Box::new(Shared {
            start: AtomicPtr::new(self.buffer.as_mut_ptr()),
            length: AtomicUsize::new(self.buffer.len()),
            sent: Mutex::new(0),
        }));
        let drain = Box::leak(Box::new(move || shared.drain()));
        self.sharing = Some(Sharing { length: &shared.length, drain });
        shared
    }
}

impl Shared {
    /// Sends the bytes that wait to stdout. If there are none, it does not wait for stdout's lock.
    #[inline]
    pub fn send(&self) -> io::Result<()> {
        if self.is_empty() {
            return Ok(());
        }
        let mut stdout = super::stdout().lock();
        self.send_to(&mut stdout)
    }

    /// Sends the bytes that wait to `output`, which must take no lock.
    pub fn send_to(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut sent = self.lock();
        let (start, length) =
            (self.start.load(Ordering::Relaxed), self.length.load(Ordering::Acquire));
        // SAFETY: by the rule above, these bytes are filled, and stay as they are under the lock.
        let bytes = unsafe { std::slice::from_raw_parts(start, length) };
        send(bytes, &mut sent, output)?;
        // Nothing may stay in std's buffer, which is lost at exit if another thread holds stdout.
        output.flush()
    }

    /// Whether all bytes have been sent.
    #[inline]
    pub fn is_empty(&self) -> bool {
        // This spares the lock for a program that only uses `print!`.
        if self.length.load(Ordering::Acquire) == 0 {
            return true;
        }
        let sent = self.lock();
        *sent == self.length.load(Ordering::Relaxed)
    }

    /// Whether some thread is in the middle of a call.
    #[cfg(windows)]
    pub fn is_locked(&self) -> bool {
        self.sent.try_lock().is_err()
    }

    /// Sends everything, and starts over. The writer calls this, so nothing is added meanwhile.
    fn drain(&self) -> io::Result<()> {
        self.send()?;
        let mut sent = self.lock();
        *sent = 0;
        self.length.store(0, Ordering::Release);
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, usize> {
        self.sent.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }
}
