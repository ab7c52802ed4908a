//! A game in progress: whose turn it is, and who is ahead.

use crate::player::{play_rounds, play_turn, Player};
use crate::table::{Rule, Table, BATCH};
use common::cpu::accelerated;
use std::cmp::Ordering;

/// A game in progress.
pub struct Game {
    table: Table,
    limit: u32,
    /// Daewoong, then Gyuseong.
    players: [Player; 2],
    speaker: usize,
}

impl Game {
    /// Starts a game in which no number exceeds `limit`. Panics if that is above 10⁹.
    /// O(limit log log limit) time, and `limit / 15` bytes.
    pub fn new(limit: u32) -> Self {
        Self { table: Table::new(limit), limit, players: [Player::NEW; 2], speaker: 0 }
    }

    /// Plays one turn. Panics if `number` exceeds the limit. Constant time.
    pub fn say(&mut self, number: u32) -> Rule {
        self.check(&[number]);
        let rule = self.table.say(&[number])[0];
        let [daewoong, gyuseong] = &mut self.players;
        match self.speaker {
            0 => play_turn(rule, number, daewoong, gyuseong),
            _ => play_turn(rule, number, gyuseong, daewoong),
        }
        self.speaker ^= 1;
        rule
    }

    /// Plays a turn for each number. Panics, before any turn, if one exceeds the limit. Linear time.
    pub fn play(&mut self, numbers: &[u32]) {
        let (rounds, last_turn) = numbers.split_at(numbers.len() / 2 * 2);
        accelerated(
            #[inline(always)]
            || {
                self.check(numbers);
                self.play_batches(rounds);
            },
        );
        if let [number] = *last_turn {
            self.say(number);
        }
    }

    #[inline(always)]
    fn check(&self, numbers: &[u32]) {
        let highest = numbers.iter().fold(0, |highest, &number| number.max(highest));
        assert!(highest <= self.limit, "{highest} exceeds the game's limit of {}", self.limit);
    }

    #[inline(always)]
    fn play_batches(&mut self, numbers: &[u32]) {
        // Until the end of this function, `players[0]` is the one who speaks next.
        self.players.rotate_left(self.speaker);
        for batch in numbers.chunks(BATCH) {
            play_rounds(self.table.say(batch), batch, &mut self.players);
        }
        self.players.rotate_left(self.speaker);
    }

    /// Daewoong's score, then Gyuseong's.
    pub fn scores(&self) -> [i64; 2] {
        self.players.map(|player| player.score)
    }

    /// The third-largest prime on record for `player`: 0 is Daewoong, 1 is Gyuseong. Panics
    /// for any other.
    pub fn third_largest(&self, player: usize) -> Option<u32> {
        Some(self.players[player].third_largest).filter(|&third| third != 0)
    }

    /// The line that the judge expects.
    pub fn verdict(&self) -> &'static str {
        let [daewoong, gyuseong] = self.scores();
        match daewoong.cmp(&gyuseong) {
            Ordering::Greater => "소수의 신 갓대웅",
            Ordering::Less => "소수 마스터 갓규성",
            Ordering::Equal => "우열을 가릴 수 없음",
        }
    }
}
