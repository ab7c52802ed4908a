//! Why input was refused.

use std::fmt;

/// How many characters of a token an error shows.
const EXCERPT: usize = 24;

/// A refusal, which displays as one line, like `line 2: expected N from 1 to 9, found "3.0"`.
#[derive(Debug)]
pub struct Error(pub(super) Box<str>);

impl Error {
    pub(super) fn at(line: usize, expected: &str, found: &str) -> Self {
        Self(format!("line {line}: expected {expected}, found {found}").into())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

/// `text` as an error shows it: cut short, and with its control characters escaped.
pub fn found(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(&text[..text.len().min(4 * EXCERPT + 4)]);
    match text.char_indices().nth(EXCERPT) {
        _ if text.is_empty() => "the end of the input".to_owned(),
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}
