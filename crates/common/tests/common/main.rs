//! Each fast routine of `common` against a naive twin.

mod calls;
mod memory;
mod output;
mod reader;
mod run;
mod sieve;
mod twin;
