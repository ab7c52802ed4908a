//! Reads numbers, words and lines from a stream. Start with [`Reader`].
//!
//! The bytes pass through `utf8` into the buffer of the `cursor`. The fast path, `ahead`, takes
//! clean tokens of any type from there, and `batch` takes many small numbers at once. Whatever is
//! unusual goes to the careful `scanner`. Whole lines are read in `lines`.

mod ahead;
#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
mod blanks;
mod compound;
mod cursor;
mod ends;
mod error;
mod field;
mod integer;
mod lines;
mod reader;
mod scanner;
mod special;
mod token;
mod utf8;
mod window;

pub use error::Error;
pub use field::{Field, Rejection};
pub use reader::{Readable, Reader};
pub use token::FromToken;
