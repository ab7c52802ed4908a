//! From 1, two players take turns to add a divisor of the number. Whoever passes K loses.
//!
//! # Method
//!
//! Up to 100,000, Kali wins only at K = 2 and K = 6. That is **verified, not proved**: a test
//! searches the real game for every such K. It gives each of 64 limits one bit of a `u64`, so one
//! operation on a position does the work for 64 games. We know of no proof for larger K, so there
//! the program searches the game.
//!
//! A position is losing if no move from it reaches a losing position. The [`Search`] goes down from
//! K. Each losing position `x` marks `x − d` as winning, for every divisor `d` of `x`. Those are
//! exactly the moves into `x`, because `d` divides `x − d` if and only if it divides `x`. A position
//! that is still unmarked when the search reaches it is losing. The divisors come from a table of
//! prime factors (`divisors`).
//!
//! # Example
//!
//! ```text
//! K = 10   10 is losing, and marks 9, 8 and 5
//!           7 is losing, and marks 6
//!           4 is losing, and marks 3 and 2
//!           1 is losing: Kali starts there, so Ringo wins
//! ```

mod divisors;
#[cfg(feature = "explain")]
pub mod explain;
mod rules;

use common::cli::Mode;
use common::input::{Error, Field, Reader};
pub use rules::{winner, Player, Search, VERIFIED_LIMIT};
use std::io::Read;

/// The accepted limits. The statement allows up to 100,000.
pub const LIMIT: Field = Field::new("the limit K", 1, 10_000_000);
/// What the binary can do besides answering.
pub const MODES: &[Mode] = &[
    #[cfg(feature = "explain")]
    common::explain::mode(&|program| program.solve(read, explain::write)),
];

/// Reads the limit.
pub fn read(input: &mut Reader<impl Read>) -> Result<u32, Error> {
    input.number(LIMIT)
}
