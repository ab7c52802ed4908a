//! From 1, two players take turns to add a divisor of the number. Whoever passes K loses.

mod divisors;
#[cfg(feature = "explain")]
pub mod explain;
mod rules;

use common::input::{Error, Field, Reader};
pub use rules::{winner, Player, Search, VERIFIED_LIMIT};
use std::io::Read;

/// The accepted limits. The statement allows up to 100,000.
pub const LIMIT: Field = Field::new("the limit K", 1, 10_000_000);

/// Reads the limit.
pub fn read(input: &mut Reader<impl Read>) -> Result<u32, Error> {
    input.number(LIMIT)
}
