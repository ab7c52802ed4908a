//! How a program ends: its message on stderr, and its exit code.

use super::Outcome;
use std::io::{self, ErrorKind, Write};

pub const SUCCESS: u8 = 0;
pub const FAILURE: u8 = 1;

/// Reports how the work and the last flush went. Returns the exit code.
pub fn conclude(name: &str, work: Outcome, flushed: io::Result<()>) -> u8 {
    match (work, flushed) {
        (Ok(()), Ok(())) => SUCCESS,
        (Ok(()), Err(cause)) => report_failed_write(name, &cause),
        // A write that failed in the work fails again in the flush, in the same way.
        (Err(error), Err(cause))
            if error.downcast_ref().map(io::Error::kind) == Some(cause.kind()) =>
        {
            report_failed_write(name, &cause)
        }
        (Err(error), _) => {
            say(name, &error.to_string());
            FAILURE
        }
    }
}

/// Returns the exit code. A closed pipe is no failure: its reader has all that it wants.
pub fn report_failed_write(name: &str, cause: &io::Error) -> u8 {
    if cause.kind() == ErrorKind::BrokenPipe {
        return SUCCESS;
    }
    say(name, &format!("cannot write the output: {cause}"));
    FAILURE
}

pub fn say(name: &str, message: &str) {
    // `eprintln!` would panic on a closed stderr, where there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{name}: {message}");
}
