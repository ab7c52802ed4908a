//! Who wins: by a verified closed form, or by searching the game.

use crate::divisors::Divisors;

/// The tests search the game for every limit up to this one. Beyond it nothing is proved.
pub const VERIFIED_LIMIT: u32 = 100_000;

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    /// Moves first.
    Kali,
    /// Moves second.
    Ringo,
}

impl Player {
    /// The line that the judge expects.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Kali => "Kali",
            Self::Ringo => "Ringo",
        }
    }
}

/// The winner with perfect play. Constant time up to [`VERIFIED_LIMIT`], then a [`Search`].
pub fn winner(limit: u32) -> Player {
    match limit {
        2 | 6 => Player::Kali,
        0..=VERIFIED_LIMIT => Player::Ringo,
        _ => Search::new(limit).winner(),
    }
}

/// Every position of one game, solved.
pub struct Search {
    // One bit a position, set if the player to move wins.
    winning: Vec<u64>,
    limit: u32,
}

impl Search {
    /// Works back from `limit`, in O(limit log limit) time and about `limit` bytes.
    pub fn new(limit: u32) -> Self {
        let mut search = Self { winning: vec![0; limit as usize / 64 + 1], limit };
        let mut divisors = Divisors::new(limit);
        for position in (1..=limit).rev() {
            if !search.is_marked(position) {
                // A step divides the position it leaves exactly when it divides the one it reaches.
                for step in divisors.of(position) {
                    let from = (position - step) as usize;
                    search.winning[from / 64] |= 1 << (from % 64);
                }
            }
        }
        search
    }

    /// Whether the player to move loses from `position`. Panics unless that is from 1 to the limit.
    /// Constant time.
    pub fn is_losing(&self, position: u32) -> bool {
        assert!((1..=self.limit).contains(&position), "{position} is outside 1 to {}", self.limit);
        !self.is_marked(position)
    }

    fn is_marked(&self, position: u32) -> bool {
        self.winning[position as usize / 64] >> (position % 64) & 1 == 1
    }

    /// The smallest step that wins from `position`, unless it is a losing one. Panics as
    /// [`Self::is_losing`] does. O(position) time.
    pub fn winning_step(&self, position: u32) -> Option<u32> {
        let longest = if self.is_losing(position) { 0 } else { self.limit - position };
        (1..=longest).find(|step| position % step == 0 && self.is_losing(position + step))
    }

    /// The winner of the game from 1.
    pub fn winner(&self) -> Player {
        if self.is_marked(1) {
            Player::Kali
        } else {
            Player::Ringo
        }
    }
}
