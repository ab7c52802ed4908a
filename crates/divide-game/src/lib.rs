//! Every two cards duel, and a divisor takes a point from its multiple.
//!
//! # Method
//!
//! A card's score is the number of cards that it divides, less the number that divide it. Both are
//! a **zeta transform over divisors**: a prefix sum in which each prime is a dimension. Start with 1
//! at each card. For each prime `p`, add the entry at `n` to that at `n × p`, for all `n` in rising
//! order. Here are the cards 2, 3, 4 and 12:
//!
//! ```text
//!               n   1  2  3  4  6  12
//!           cards   0  1  1  1  0   1
//! after the 3-pass  0  1  1  1  1   2     1 → 3, 2 → 6, 4 → 12
//! after the 2-pass  0  1  1  2  2   4     1 → 2 → 4, 3 → 6 → 12
//! ```
//!
//! Four cards divide 12, itself among them. Adding from `n × p` to `n` in falling order counts the
//! multiples in the same way.
//!
//! # Why it is right
//!
//! In rising order, a pass carries an entry to `n × p`, `n × p²` and so on, once each. After all
//! passes, `d` has reached `n` by the one way in which `n / d` is a product of prime powers, and not
//! at all if it is no divisor. So the passes may come in any order. For cards up to M they make
//! M log log M additions, about 3 million, where walking every card's multiples makes up to 12.
//!
//! # What makes it fast
//!
//! - **A byte a number** (`table`), 1 MB in all. No card has more than 240 divisors, and only the
//!   smallest have more than 255 multiples; those get wide counters.
//! - **A row for each power of two** (`counts`), indexed by the odd part. The longest pass, that of
//!   2, then adds whole rows with vector instructions, and every other pass stays in one row, which
//!   fits the cache.
//! - **The large primes in one sweep** (`zeta`), which serves both directions.

mod counts;
mod deal;
#[cfg(feature = "explain")]
pub mod explain;
mod table;
mod zeta;

use common::cli::Mode;
use common::input::{Error, Field, Reader, Rejection};
pub use deal::Deal;
use std::io::Read;

/// The accepted number of players. The statement allows 2 to 100,000.
pub const PLAYERS: Field = Field::new("the number of players", 1, 1_000_000);
/// The accepted cards.
pub const CARD: Field = Field::new("a card", 1, 1_000_000);
/// What the binary can do besides answering.
pub const MODES: &[Mode] = &[
    #[cfg(feature = "explain")]
    common::explain::mode(&|program| program.solve(read, explain::write)),
];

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
