//! Two players take turns to say numbers, and are scored on whether they are new primes.
//!
//! # Method
//!
//! The game is played as it is read, in *batches* of some hundreds of turns. Three ideas make
//! it fast.
//!
//! **One table answers both questions of a turn** (`table`): is the number prime, and has it been
//! said? The [sieve](common::sieve) gives each prime a slot of its own. The table has two bits for
//! each slot: `00` for not prime, `11` for a new prime, and `01` for a prime that has been said.
//! One load gives the [`Rule`], and clearing the upper bit marks the prime as said.
//! That module has a drawing.
//!
//! **Only a player's three largest primes are kept** (`player`). A record only grows, so a prime
//! that has dropped out of the three largest never returns.
//!
//! **The order of the turns seldom matters** (`player`). A player's *pay* is what he earns when his
//! opponent says a non-prime. It changes only when a prime enters his three largest, and among n
//! random primes only about 3 ln n do that. Fines never depend on the order, so they are counted
//! first. A batch of turns is then played in one of three ways.
//!
//! In each example, Daewoong's three largest are 13, 11 and 7, and Gyuseong's are 19, 17 and 5.
//!
//! *If no prime enters, only count.* Vector instructions do that.
//!
//! ```text
//! Daewoong says  3  9  11      +7 × 2 for the 4 and the 6, and −1000 for the repeated 11
//! Gyuseong says  4  6   2      +5 × 1 for the 9.  The primes 3 and 2 are too small to enter.
//! ```
//!
//! *If a prime enters and someone is paid, play turn by turn.*
//!
//! ```text
//! Daewoong says  3  23         +7 for the 4.  Then 23 enters, so he gets +11 for the 6.
//! Gyuseong says  4   6
//! ```
//!
//! *If nobody is paid, any order will do.* Cut the batch into parts, and take the last part first.
//! Play a part only if one of its primes enters. Without this, rising primes would all enter.
//!
//! ```text
//! Daewoong says  23 31 41 | 47 59 67      The last part gives 67, 59, 47 and 71, 61, 53.
//! Gyuseong says  29 37 43 | 53 61 71      Now nothing in the first part enters: skip it.
//! ```
//!
//! # Example
//!
//! ```text
//! Daewoong says 7    11 → 01   Recorded   his three largest: 7
//! Gyuseong says 0    00        NotPrime   Daewoong +1000, as he has fewer than three primes
//! Daewoong says 11   11 → 01   Recorded   11 7
//! Gyuseong says 7    01        Repeated   Gyuseong −1000
//! Daewoong says 13   11 → 01   Recorded   13 11 7
//! Gyuseong says 91   00        NotPrime   Daewoong +7, his third-largest
//! ```
//!
//! Scores reach 5×10¹¹ within the statement and 5×10¹³ here, so they have 64 bits.

#[cfg(feature = "explain")]
pub mod explain;
mod game;
mod player;
mod table;

use common::cli::Mode;
use common::input::{Error, Field, Reader};
pub use game::Game;
use std::io::Read;
pub use table::Rule;

/// The accepted number of rounds. The statement allows 5 to 100,000.
pub const ROUNDS: Field = Field::new("the number of rounds", 1, 10_000_000);
/// The accepted numbers. The statement stops one short of this.
pub const NUMBER: Field = Field::new("a number", 0, 5_000_000);
/// What the binary can do besides answering.
pub const MODES: &[Mode] = &[
    #[cfg(feature = "explain")]
    common::explain::mode(&|program| program.solve(explain::read, explain::write)),
];

/// Plays the rounds as they arrive, so memory does not grow with their number.
pub fn read(input: &mut Reader<impl Read>) -> Result<Game, Error> {
    let mut game = Game::new(NUMBER.max);
    read_turns(input, |numbers| game.play(numbers))?;
    Ok(game)
}

fn read_turns(input: &mut Reader<impl Read>, mut play: impl FnMut(&[u32])) -> Result<(), Error> {
    let rounds = input.number(ROUNDS)? as usize;
    input.numbers(NUMBER, 2 * rounds, |numbers| {
        play(numbers);
        Ok(())
    })
}
