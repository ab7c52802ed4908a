//! Runs a solution so that its output can be sent from anywhere: before a `println!`, before a
//! read, and at `process::exit`.

use super::{check, exit::at_exit, with_output, Input, Outcome, Output};
use crate::output::Pending;
use std::io::{self, Read, StdinLock, Write};
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
use std::{env, fmt, path::PathBuf, process::ExitCode, ptr, sync::Arc};

static PENDING: AtomicPtr<Pending> = AtomicPtr::new(ptr::null_mut());

/// Runs `solve` on standard input and output. What it writes is flushed before any read that may
/// wait, and at the end, also if that is `process::exit`.
///
/// Any error that it returns becomes one line on stderr, and exit code 1. A closed pipe ends the
/// program quietly.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) -> Outcome) -> ExitCode {
    let code = with_output(&name(), |output| {
        PENDING.store(Arc::into_raw(output.pending.clone()).cast_mut(), SeqCst);
        at_exit(send_or_fail);
        solve(&mut Input::new(Box::new(Source(None))), output)
    });
    PENDING.store(ptr::null_mut(), SeqCst);
    code
}

fn name() -> String {
    let path = PathBuf::from(env::args_os().next().unwrap_or_default());
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

#[inline]
fn pending() -> Option<&'static Pending> {
    // SAFETY: the pointer is null, or it is from an `Arc` that is never dropped.
    unsafe { PENDING.load(SeqCst).as_ref() }
}

fn send() -> io::Result<()> {
    pending().map_or(Ok(()), |pending| pending.send(&mut io::stdout()).map(drop))
}

/// What the macros of `common_print` call.
#[inline]
pub fn print(text: fmt::Arguments) {
    let Some(pending) = pending() else { return std::print!("{text}") };
    if let Err(cause) = pending.send_if_new().and_then(|()| io::stdout().write_fmt(text)) {
        PENDING.store(ptr::null_mut(), SeqCst);
        std::process::exit(check(&name(), Err(cause)).into());
    }
}

// It locks stdin at the first read, so a solution may use `stdin()` in its place.
struct Source(Option<StdinLock<'static>>);

impl Read for Source {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        // What cannot be written stays in the buffer, so its error is reported at the end.
        let _ = send().and(io::stdout().flush());
        self.0.get_or_insert_with(|| io::stdin().lock()).read(bytes)
    }
}

extern "C" fn send_or_fail() {
    #[cfg(any(unix, windows))]
    extern "C" {
        fn _exit(code: i32) -> !;
    }
    if check(&name(), send()) != 0 {
        // SAFETY: the process is ending, and only this can still change its exit code.
        unsafe { _exit(1) }
    }
}
