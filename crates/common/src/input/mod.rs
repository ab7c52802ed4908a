//! Reads numbers, words and lines from a stream. Start with [`Reader`].
//!
//! The `source` brings text. The `buffer` holds it, and the one position in it. `reader` hands out
//! tokens from there, and `token` and `values` turn them into values. `lines` reads whole lines.
//! The strict calls are in `field`, and `batch` converts many small numbers at once for them.

mod batch;
mod blanks;
mod buffer;
mod error;
mod field;
mod integer;
mod lines;
mod reader;
mod source;
mod token;
mod utf16;
mod values;

pub use error::Error;
pub use field::{Field, Rejection};
pub use reader::Reader;
pub use token::FromToken;
pub use values::Readable;
