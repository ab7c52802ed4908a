//! The statement, played literally.

use std::collections::BTreeSet;
use std::sync::OnceLock;

pub const VERDICTS: [&str; 3] = ["소수 마스터 갓규성", "우열을 가릴 수 없음", "소수의 신 갓대웅"];

pub fn is_prime(number: u32) -> bool {
    static FLAGS: OnceLock<Vec<bool>> = OnceLock::new();
    let sieve = || {
        let mut flags: Vec<bool> = (0..=5_000_000).map(|n| n >= 2).collect();
        for factor in 2..2237 {
            flags.iter_mut().step_by(factor).skip(factor).for_each(|flag| *flag = false);
        }
        flags
    };
    FLAGS.get_or_init(sieve)[number as usize]
}

#[derive(Clone, Default)]
pub struct Oracle {
    pub turns: Vec<u32>,
    pub scores: [i64; 2],
    records: [BTreeSet<u32>; 2],
}

impl Oracle {
    pub fn after(turns: impl IntoIterator<Item = u32>) -> Self {
        let mut game = Self::default();
        turns.into_iter().for_each(|number| game.say(number));
        game
    }

    pub fn say(&mut self, number: u32) {
        let speaker = self.turns.len() % 2;
        if !is_prime(number) {
            self.scores[1 - speaker] += i64::from(self.third(1 - speaker).unwrap_or(1000));
        } else if self.was_said(number) {
            self.scores[speaker] -= 1000;
        } else {
            self.records[speaker].insert(number);
        }
        self.turns.push(number);
    }

    pub fn was_said(&self, prime: u32) -> bool {
        self.records.iter().any(|record| record.contains(&prime))
    }

    pub fn third(&self, player: usize) -> Option<u32> {
        self.records[player].iter().nth_back(2).copied()
    }

    pub fn lead(&self) -> i64 {
        self.scores[0] - self.scores[1]
    }

    pub fn verdict(&self) -> &'static str {
        VERDICTS[(self.lead().signum() + 1) as usize]
    }

    pub fn input(&self) -> String {
        let rounds: Vec<String> = self.turns.chunks(2).map(testkit::spaced).collect();
        format!("{}\n{}\n", rounds.len(), rounds.join("\n"))
    }
}
