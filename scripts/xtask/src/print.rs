//! Printing that does not fail on a closed pipe, as after `| head`.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::io::{self, Write};
use std::{fmt::Display, time::Duration};

/// Writes to stdout. If nobody reads any more, the work goes on, so that the exit code is true.
pub fn out(text: &str) -> io::Result<()> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// `text` on one line, with nothing that a terminal or a compiler would act on.
pub fn plain(text: &str) -> String {
    let turns_the_text = |it: char| matches!(it, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|it: char| it.is_control() || turns_the_text(it), " ")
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
