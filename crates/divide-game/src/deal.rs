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

    /// The cards in the players' order.
    pub fn cards(&self) -> &[u32] {
        &self.cards
    }

    /// The winning and the losing card of each duel that is not drawn, in rising order.
    /// O(M log M) time for a highest card M.
    pub fn decided_duels(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let highest = self.cards.iter().copied().max().unwrap_or(0);
        let is_held = |card: &u32| self.held.contains(*card);
        (1..=highest).filter(is_held).flat_map(move |winner| {
            let multiples = (2 * winner..=highest).step_by(winner as usize);
            multiples.filter(is_held).map(move |loser| (winner, loser))
        })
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
                    *rank = scores[*rank as usize] as u32;
                }
            },
        );
        self.cards.into_iter().map(|score| score as i32)
    }
}
