//! Printing that does not fail on a closed pipe, as after `| head`.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes to stdout, and returns whether anyone is still reading.
pub fn out(text: &str) -> io::Result<bool> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true),
    }
}

/// Writes a line to stderr. If that fails, there is nobody left to tell.
pub fn aside(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
