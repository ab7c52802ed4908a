//! A score for each held card, packed so that they stay in cache.

/// Only this many cards can have more multiples than an `i16` counts: the smallest ones.
const WIDE: usize = crate::CARD.max as usize / i16::MAX as usize;

/// Indexed by the card's rank.
pub(crate) struct Scores {
    wide: [i32; WIDE],
    narrow: Vec<i16>,
}

impl Scores {
    pub fn new(cards: usize) -> Self {
        Self { wide: [0; WIDE], narrow: vec![0; cards] }
    }

    #[inline(always)]
    pub fn set(&mut self, rank: usize, points: i32) {
        match self.wide.get_mut(rank) {
            Some(score) => *score = points,
            None => self.narrow[rank] = points as i16,
        }
    }

    #[inline(always)]
    pub fn get(&self, rank: usize) -> i32 {
        match self.wide.get(rank) {
            Some(&score) => score,
            None => self.narrow[rank].into(),
        }
    }
}
