//! Buffered output. Start with [`Writer`].

mod row;
mod small;
mod speller;
mod text;
mod writer;

pub use row::Printable;
pub(crate) use writer::Pending;
pub use writer::Writer;
