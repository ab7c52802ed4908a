//! Each fast routine of `common` against a naive twin.

mod memory;
mod output;
mod reader;
mod sieve;
mod twin;
