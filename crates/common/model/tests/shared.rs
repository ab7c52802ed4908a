//! loom runs the real writer and its shared buffer in every order that their threads can take.
//! It reports a deadlock, and lets an atomic load see every stale value that it may see.

#[allow(dead_code)] // Only a part of these is called here.
#[path = "../../src/output/shared.rs"]
mod shared;
#[allow(dead_code)]
#[path = "../../src/output/writer.rs"]
mod writer;

use loom::{sync, thread};
use shared::Shared;
use std::io::{self, Write};
use writer::Writer;

loom::lazy_static! {
    static ref STDOUT_LOCK: sync::Mutex<()> = sync::Mutex::new(());
    static ref SCREEN: std::sync::Mutex<Vec<u8>> = std::sync::Mutex::default();
}

/// The file behind stdout. It takes one byte at a time, as a pipe may.
struct Screen;

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        SCREEN.lock().unwrap().write(&bytes[..1])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Stdout;

struct StdoutLock {
    _guard: sync::MutexGuard<'static, ()>,
}

fn stdout() -> Stdout {
    Stdout
}

impl Stdout {
    fn lock(&self) -> StdoutLock {
        StdoutLock { _guard: STDOUT_LOCK.lock().unwrap() }
    }
}

impl Write for StdoutLock {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Screen.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes `abc` and starts over in the middle, while `meanwhile` runs on another thread.
/// That must send at least the `a`, and no byte may be lost or come twice.
fn check(meanwhile: fn(&Shared) -> io::Result<()>) {
    loom::model(move || {
        let mut writer = Writer::new(io::sink());
        let shared = writer.share();
        writer.byte(b'a').unwrap();
        let other = thread::spawn(move || {
            meanwhile(shared).unwrap();
            assert!(SCREEN.lock().unwrap().starts_with(b"a"));
        });
        writer.byte(b'b').unwrap();
        writer.flush().unwrap();
        writer.write_all(b"c").unwrap();
        drop(writer);
        other.join().unwrap();
        assert_eq!(*SCREEN.lock().unwrap(), b"abc");
    });
}

#[test]
fn a_thread_prints() {
    check(|shared| shared.send());
}

#[test]
fn a_thread_prints_while_it_holds_stdout() {
    check(|shared| shared.send_to(&mut stdout().lock()));
}

#[test]
fn a_thread_exits() {
    check(|shared| shared.send_to(&mut Screen));
}
