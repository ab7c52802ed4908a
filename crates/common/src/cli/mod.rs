//! Runs a program on standard input and output. There are two layers over one reader and writer.
//!
//! - [`run`] is for a contest: read what you like, and write as you go.
//! - [`Program`] is the strict layer that the games use. It reads everything before it writes,
//!   warns of input that is left over, and has `--help`.

mod contest;
mod exit;
mod program;
mod report;

pub use contest::run;
#[doc(hidden)]
pub use contest::{print, print_line};
pub use program::{Mode, Program, ReadStep, WriteStep};

use crate::{input::Reader, output::Writer};
use std::io;

/// A reader on standard input.
pub type Input = Reader<Box<dyn io::Read>>;
/// A writer on standard output.
pub type Output = Writer<io::Stdout>;
/// What a solution returns, so that `?` works on any error in it.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
