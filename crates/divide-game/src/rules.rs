//! The players' cards and their scores.

use crate::{set::Set, sweep};
use common::cpu::accelerated;

/// Distinct cards, one for each player.
pub struct Deal {
    cards: Vec<u32>,
    held: Set,
}

impl Default for Deal {
    fn default() -> Self {
        // Room for the statement's largest game, so that the cards never move in one.
        Self { cards: Vec::with_capacity(100_000), held: Set::new() }
    }
}

impl Deal {
    /// Adds cards within [`CARD`](crate::CARD), up to the first repeat, whose index is the error.
    pub fn add(&mut self, cards: &[u32]) -> Result<(), usize> {
        let repeat = self.held.insert(cards);
        self.cards.extend(&cards[..repeat.unwrap_or(cards.len())]);
        repeat.map_or(Ok(()), Err)
    }

    /// Each player's wins minus losses, in O(M log log M) time for a highest card M.
    pub fn into_scores(mut self) -> impl Iterator<Item = i32> {
        accelerated(
            #[inline(always)]
            || {
                let highest = self.cards.iter().fold(1, |highest, &card| card.max(highest));
                self.held.count_up_to(highest);
                let scores = sweep::scores(&self.held, highest);
                // In place, and in two loops short enough for their cache misses to overlap.
                for card in &mut self.cards {
                    *card = self.held.rank(*card) as u32;
                }
                for rank in &mut self.cards {
                    *rank = scores.get(*rank as usize) as u32;
                }
            },
        );
        self.cards.into_iter().map(|score| score as i32)
    }
}
