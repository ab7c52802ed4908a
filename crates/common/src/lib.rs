//! What the submissions share: number input, buffered output and a prime sieve.

pub mod cli;
pub mod cpu;
#[cfg(feature = "explain")]
pub mod explain;
pub mod input;
pub mod memory;
pub mod output;
pub mod sieve;
