//! The players' cards and their scores.

use crate::counts::Held;
use crate::table::Place;
use crate::CARD;
use common::{cpu::accelerated, sieve::Sieve};

/// Distinct cards, one for each player.
pub struct Deal {
    cards: Vec<u32>,
    held: Held,
    /// At least 1, and at least any card.
    highest: u32,
}

impl Default for Deal {
    fn default() -> Self {
        // Room for the statement's largest game, so that the cards never move in one.
        Self { cards: Vec::with_capacity(100_000), held: Held::new(), highest: 1 }
    }
}

impl Deal {
    /// Adds cards up to the first repeat, whose index is the error.
    ///
    /// Panics, before it adds any, if one is outside [`CARD`]. Linear time.
    pub fn add(&mut self, cards: &[u32]) -> Result<(), usize> {
        let repeat = accelerated(
            #[inline(always)]
            || {
                let (least, most) = cards.iter().fold((1, 1), |(a, b), &n| (n.min(a), n.max(b)));
                assert!(least > 0 && most <= CARD.max, "a card is outside 1 to {}", CARD.max);
                self.highest = self.highest.max(most);
                self.held.insert(cards)
            },
        );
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
        let is_held = |card: &u32| self.held.contains(*card);
        (1..=self.highest).filter(is_held).flat_map(move |winner| {
            let multiples = (2 * winner..=self.highest).step_by(winner as usize);
            multiples.filter(is_held).map(move |loser| (winner, loser))
        })
    }

    /// Each player's wins minus losses, in O(M log log M) time for a highest card M.
    pub fn into_scores(self) -> impl Iterator<Item = i32> {
        let Self { cards, held, highest } = self;
        let primes = Sieve::new(highest).list();
        let odd_primes = primes.get(1..).unwrap_or_default();
        let scores: Vec<i32> = accelerated(
            #[inline(always)]
            || {
                // `collect` reuses the memory of a vector that it consumes, here and at the end.
                let places: Vec<Place> = cards.into_iter().map(Place::of).collect();
                let divisors = held.count_divisors(highest, odd_primes);
                let losses: Vec<u8> = places.iter().map(|&card| divisors.of(card)).collect();
                let multiples = divisors.count_multiples(&places, odd_primes);
                // A card is in both of its own counts, so it cancels.
                let score = |(card, losses)| multiples.of(card) as i32 - i32::from(losses);
                places.into_iter().zip(losses).map(score).collect()
            },
        );
        scores.into_iter()
    }
}
