//! Runs a solution so that its output can be flushed from anywhere: before a `println!`, before a
//! read, and at `process::exit`.

use super::report::{conclude, report_failed_write, SUCCESS};
use super::{exit, Input, Outcome, Output};
use crate::output::Shared;
use std::io::{self, Read, StdinLock, Write};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::{env, fmt, path::PathBuf, process, process::ExitCode, ptr};

/// The buffer of `output`, or null outside of [`run`].
static OUTPUT: AtomicPtr<Shared> = AtomicPtr::new(ptr::null_mut());
/// Whether `print!` may have left the start of a line in std's own buffer.
static HAS_OPEN_LINE: AtomicBool = AtomicBool::new(false);

/// Runs `solve` on standard input and output. `output` is a buffer like `BufWriter`. It is flushed
/// before the `println!` of `common_print`, before a read through `input` waits, and at the end,
/// also if that is `process::exit`.
///
/// Any error that `solve` returns becomes one line on stderr, and exit code 1. A closed pipe ends
/// the program quietly.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) -> Outcome) -> ExitCode {
    let mut input = Input::new(Box::new(FlushingStdin(None)));
    let mut output = Output::new(io::stdout());
    set_output(Some(output.share()));
    let outcome = exit::on_exit(send_at_exit).and_then(|()| solve(&mut input, &mut output));
    let flushed = flush();
    set_output(None);
    conclude(&name(), outcome, flushed).into()
}

fn name() -> String {
    let path = PathBuf::from(env::args_os().next().unwrap_or_default());
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn set_output(output: Option<&'static Shared>) {
    let pointer = output.map_or(ptr::null(), |shared| shared as *const Shared);
    OUTPUT.store(pointer.cast_mut(), Ordering::Release);
}

#[inline]
fn output() -> Option<&'static Shared> {
    // SAFETY: the pointer is null, or `set_output` made it from a reference that lives for ever.
    unsafe { OUTPUT.load(Ordering::Acquire).as_ref() }
}

/// Sends all that was written or printed. It waits for stdout's lock only if there is something.
fn flush() -> io::Result<()> {
    if let Some(output) = output() {
        output.send()?;
    }
    if HAS_OPEN_LINE.load(Ordering::Relaxed) {
        io::stdout().flush()?;
        HAS_OPEN_LINE.store(false, Ordering::Relaxed);
    }
    Ok(())
}

/// What the `print!` of `common_print` calls.
#[inline]
pub fn print(text: fmt::Arguments) {
    print_in_order(text);
    HAS_OPEN_LINE.store(true, Ordering::Relaxed);
}

/// What its `println!` calls. At a line break, std flushes its buffer.
#[inline]
pub fn print_line(text: fmt::Arguments) {
    print_in_order(format_args!("{text}\n"));
    HAS_OPEN_LINE.store(false, Ordering::Relaxed);
}

#[inline]
fn print_in_order(text: fmt::Arguments) {
    let Some(output) = output() else { return std::print!("{text}") };
    if let Err(cause) = output.send().and_then(|()| io::stdout().write_fmt(text)) {
        // The exit must not fail to send the same bytes, and report that again.
        set_output(None);
        process::exit(report_failed_write(&name(), &cause).into());
    }
}

/// It locks stdin only at the first read, so a solution may use `stdin()` in its place.
struct FlushingStdin(Option<StdinLock<'static>>);

impl Read for FlushingStdin {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        // What cannot be written stays in its buffer, so the error is reported at the end.
        let _ = flush();
        self.0.get_or_insert_with(|| io::stdin().lock()).read(bytes)
    }
}

/// By now std has flushed its own buffer. Another thread may hold stdout's lock for ever.
extern "C" fn send_at_exit() {
    let Some(output) = output() else { return };
    // Windows has stopped the other threads, so one that holds this lock will never give it back.
    #[cfg(windows)]
    if output.is_locked() {
        return;
    }
    if output.is_empty() {
        return;
    }
    if let Err(cause) = exit::stdout_with_no_lock().and_then(|mut file| output.send_to(&mut file)) {
        let code = report_failed_write(&name(), &cause);
        if code != SUCCESS {
            exit::change_code(code);
        }
    }
}
