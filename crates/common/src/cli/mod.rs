//! Runs a program on standard input and output. There are two layers over one reader and writer.
//!
//! - [`run`] is for a contest: read what you like, and write as you go.
//! - [`Program`] is the strict layer that the games use. It reads everything before it writes,
//!   warns of input that is left over, and has `--help`.

mod contest;
mod exit;
mod program;

#[doc(hidden)]
pub use contest::print;
pub use contest::run;
pub use program::{Mode, Program, ReadStep, WriteStep};

use crate::{input::Reader, output::Writer};
use std::{io, io::Write, process::ExitCode};

/// A reader on standard input.
pub type Input = Reader<Box<dyn io::Read>>;
/// A writer on standard output.
pub type Output = Writer<io::Stdout>;
/// What a solution returns, so that `?` works on any error in it.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Runs `work`, flushes what it wrote, and reports what went wrong.
fn with_output(name: &str, work: impl FnOnce(&mut Output) -> Outcome) -> ExitCode {
    let mut output = Writer::new(io::stdout());
    // A write that failed in `work` fails again in `flush`, which tells it from other errors.
    let (outcome, written) = (work(&mut output), Write::flush(&mut output));
    ExitCode::from(match outcome {
        Err(error) if written.is_ok() || !error.is::<io::Error>() => {
            report(name, 1, &error.to_string())
        }
        _ => check(name, written),
    })
}

/// Reports a failed write, unless the pipe is only closed. Returns the exit code.
fn check(name: &str, written: io::Result<()>) -> u8 {
    let cause = written.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe);
    cause.map_or(0, |cause| report(name, 1, &format!("cannot write the output: {cause}")))
}

fn report(name: &str, code: u8, message: &str) -> u8 {
    // `eprintln!` would panic on a closed stderr, where there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{name}: {message}");
    code
}
