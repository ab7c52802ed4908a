//! Every two cards duel, and a divisor takes a point from its multiple.
//!
//! # Method
//!
//! A card's score is the number of cards that it divides, minus the number that divide it. Both are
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
//! In rising order, a pass carries an entry to `n × p`, `n × p²` and so on, once each. If `d` divides
//! `n`, then `n / d` is a product of prime powers in exactly one way. So after all passes, `d` has
//! reached `n` exactly once, whatever their order was. For cards up to M, the passes make
//! M log log M additions, about 3 million. Walking every card's multiples takes up to 12 million.
//!
//! # What makes it fast
//!
//! **One byte for each number** (`table`), 1 MB in all. No card has more than 240 divisors. Only the
//! smallest cards can have more than 255 multiples, and they get 32-bit counters.
//!
//! **One row for each power of two** (`table`, `counts`). The example above is a flat table, but the
//! code keeps the numbers in rows. Here are 1 to 15, with their places in a table of 16 bytes:
//!
//! ```text
//! index    0   1   2   3   4   5   6   7      places
//! row 0    1   3   5   7   9  11  13  15      8 to 15
//! row 1    2   6  10  14                      4 to 7
//! row 2    4  12                              2 and 3
//! row 3    8                                  1
//! ```
//!
//! Multiplying by 2 goes straight down. So the longest pass, that of 2, adds whole rows with vector
//! instructions. Multiplying by an odd prime stays in one row, which fits the cache.
//!
//! **The large primes are done in one sweep** (`zeta`). A prime is large if its square is beyond the
//! end of the row. In row 0 above, 5 is large, and its pairs are 1 → 5 and 3 → 15.
//!
//! Counting divisors needs these pairs, and counting multiples needs them again. To visit them only
//! once, the sweep also fills a *second list* for later. For each number, that list says how many
//! cards are that number times a large prime. Suppose that the cards are 3, 5 and 15:
//!
//! ```text
//! number               1   3   5  15
//! the cards            0   1   1   1
//! the second list      1   1              1 × 5 is a card, and so is 3 × 5
//!
//! after the sweep      0   1   1   2      1 → 5, 3 → 15
//! after the 3-pass     0   1   1   3      1 → 3, 5 → 15: these are the divisors
//!
//! the cards + the list 1   2   1   1
//! after the 3-pass     3   2   2   1      15 → 5, 3 → 1: these are the multiples
//! ```
//!
//! The card 3 scores 2 − 1 = 1, for its win over 15. Only the list knows of that win, since the
//! 3-pass never joins 3 and 15. Without the list, the score would be 0.
//!
//! This sweep must be the **first** pass. The second list needs the row to hold just the cards, and
//! every pass changes the row.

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
