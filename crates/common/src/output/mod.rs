//! Buffered output. Start with [`Writer`].

mod row;
mod small;
mod speller;
mod writer;

pub use row::Printable;
pub use writer::Writer;
