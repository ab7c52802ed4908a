//! Every two cards duel, and a divisor takes a point from its multiple.

#[cfg(feature = "explain")]
pub mod explain;
mod lanes;
mod lattice;
mod rules;
mod set;
mod sweep;

use common::input::{Error, Field, Reader, Rejection};
pub use rules::Deal;
use std::io::Read;

/// The accepted number of players. The statement allows 2 to 100,000.
pub const PLAYERS: Field = Field::new("the number of players", 1, 1_000_000);
/// The accepted cards.
pub const CARD: Field = Field::new("a card", 1, 1_000_000);

/// Reads the cards, and refuses one that is repeated.
pub fn read(input: &mut Reader<impl Read>) -> Result<Deal, Error> {
    let players = input.number(PLAYERS)? as usize;
    let mut deal = Deal::default();
    input.numbers(CARD, players, |cards| {
        deal.add(cards)
            .map_err(|index| Rejection { index, expected: "a card that is not repeated" })
    })?;
    Ok(deal)
}
