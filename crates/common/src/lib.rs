//! What submissions share: fast input and output, and a prime sieve. Start with [`run`].

pub mod cli;
pub mod cpu;
#[cfg(feature = "explain")]
pub mod explain;
pub mod input;
pub mod memory;
pub mod output;
pub mod sieve;

pub use cli::run;
