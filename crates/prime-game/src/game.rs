//! The scoring rules.

use crate::table::{Rule, Table};
use common::cpu::accelerated;
use std::cmp::Ordering;

// What a repeat costs, and what a player with fewer than three primes is paid.
const FLAT: i64 = 1000;
// Turns whose places in the table are worked out together, in one vectorised loop.
const BATCH: usize = 256;

/// A value for each [`Rule`]. No predictor can guess which rule comes next, so a turn looks
/// up its effects rather than branch.
type ByRule<T> = [T; 4];

static FINE: ByRule<i64> = [0, FLAT, 0, 0];

#[derive(Clone, Copy)]
struct Player {
    score: i64,
    // The two largest primes on record; 0 where there is none.
    top: [u32; 2],
    // What a number must exceed to be among the three largest: for a new prime, the third.
    bar: ByRule<u32>,
    // What the opponent's turn earns this player.
    pay: ByRule<i64>,
}

/// A game in progress.
pub struct Game {
    table: Table,
    // Daewoong, then Gyuseong.
    players: [Player; 2],
    speaker: usize,
}

impl Game {
    /// Starts a game in which no number exceeds `limit`.
    pub fn new(limit: u32) -> Self {
        let bar = [u32::MAX, u32::MAX, u32::MAX, 0];
        let player = Player { score: 0, top: [0; 2], bar, pay: [FLAT, 0, 0, 0] };
        Self { table: Table::new(limit), players: [player; 2], speaker: 0 }
    }

    /// Plays one turn.
    pub fn say(&mut self, number: u32) -> Rule {
        let rule = self.table.say(self.table.place(number));
        let [first, second] = &mut self.players;
        match self.speaker {
            0 => apply(rule, number, first, second),
            _ => apply(rule, number, second, first),
        }
        self.speaker ^= 1;
        [Rule::NotPrime, Rule::Repeated, Rule::NotPrime, Rule::Recorded][rule]
    }

    /// Plays a turn for each number.
    pub fn play(&mut self, numbers: &[u32]) {
        let (rounds, odd_turn) = numbers.split_at(numbers.len() / 2 * 2);
        accelerated(
            #[inline(always)]
            || self.play_rounds(rounds),
        );
        if let [number] = *odd_turn {
            self.say(number);
        }
    }

    #[inline(always)]
    fn play_rounds(&mut self, numbers: &[u32]) {
        // Moved into locals, so that the scores and the table's address stay in registers.
        let mut table = std::mem::take(&mut self.table);
        let (mut a, mut b) = (self.players[self.speaker], self.players[self.speaker ^ 1]);
        let mut places = [0; BATCH];
        for batch in numbers.chunks(BATCH) {
            for (place, &number) in places.iter_mut().zip(batch) {
                *place = table.place(number);
            }
            for (round, places) in batch.chunks_exact(2).zip(places.chunks_exact(2)) {
                apply(table.say(places[0]), round[0], &mut a, &mut b);
                apply(table.say(places[1]), round[1], &mut b, &mut a);
            }
        }
        (self.players[self.speaker], self.players[self.speaker ^ 1]) = (a, b);
        self.table = table;
    }

    /// Daewoong's score, then Gyuseong's.
    pub fn scores(&self) -> [i64; 2] {
        self.players.map(|player| player.score)
    }

    /// The third-largest prime on record for `player`: 0 is Daewoong, 1 is Gyuseong.
    pub fn third_largest(&self, player: usize) -> Option<u32> {
        Some(self.players[player].bar[Rule::Recorded as usize]).filter(|&third| third != 0)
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

#[inline(always)]
fn apply(rule: usize, number: u32, speaker: &mut Player, opponent: &mut Player) {
    opponent.score += opponent.pay[rule];
    speaker.score -= FINE[rule];
    if number > speaker.bar[rule] {
        let [first, second] = speaker.top;
        let third = second.min(number);
        speaker.top = [first.max(number), second.max(number.min(first))];
        speaker.bar[Rule::Recorded as usize] = third;
        speaker.pay[Rule::NotPrime as usize] = if third == 0 { FLAT } else { third.into() };
    }
}
