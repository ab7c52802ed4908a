//! Printing that does not fail on a closed pipe, as after `| head`.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};
use std::{fmt::Display, time::Duration};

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

/// A one-line status, shown only when stderr is a terminal.
pub fn progress(subject: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {prefix}: {msg}").expect("it is valid");
    let bar = ProgressBar::new_spinner().with_style(style).with_prefix(subject.to_owned());
    bar.enable_steady_tick(Duration::from_millis(100));
    bar.with_finish(ProgressFinish::AndClear)
}
