//! Two players take turns to say numbers, and are scored on whether they are new primes.

#[cfg(feature = "explain")]
pub mod explain;
mod rules;
mod table;

use common::input::{Error, Field, Reader};
pub use rules::Game;
use std::io::Read;
pub use table::Rule;

/// The accepted number of rounds. The statement allows 5 to 100,000.
pub const ROUNDS: Field = Field::new("the number of rounds", 1, 10_000_000);
/// The accepted numbers. The statement stops one short of this.
pub const NUMBER: Field = Field::new("a number", 0, 5_000_000);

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
