//! Buffered output. Start with [`Writer`].

mod pending;
mod row;
mod small;
mod speller;
mod writer;

pub(crate) use pending::Pending;
pub use row::Printable;
pub use writer::Writer;
