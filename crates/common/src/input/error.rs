//! Why input was refused.

use std::fmt;

/// A refusal, which displays as one line.
///
/// ```
/// use common::input::{Field, Reader};
///
/// let error = Reader::new(&b"\n3.0"[..]).number(Field::new("N", 1, 9)).unwrap_err();
/// assert_eq!(error.to_string(), r#"line 2: expected N from 1 to 9, found "3.0""#);
/// ```
#[derive(Debug)]
pub struct Error(pub(super) String);

impl Error {
    pub(super) fn at(line: usize, expected: &str, found: &str) -> Self {
        Self(format!("line {line}: expected {expected}, found {found}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
