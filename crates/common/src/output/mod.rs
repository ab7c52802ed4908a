//! Buffered output. Start with [`Writer`].
//!
//! `writer` is the buffer. `text`, `row` and `small` are the calls that fill it, and `speller`
//! turns integers into digits. `compound` adds floats and tuples. `shared` lets other threads send
//! the buffer of [`run`](crate::run).

mod compound;
mod row;
mod shared;
mod small;
mod speller;
mod text;
mod writer;

pub use row::Printable;
pub(crate) use shared::Shared;
pub use writer::Writer;

// The files take these from here, so that the model check can put its own in their place.
use std::{io::stdout, sync};
