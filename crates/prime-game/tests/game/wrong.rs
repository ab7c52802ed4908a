//! Solutions with one mistake each. The generated cases must catch them all.

use crate::cases::games;
use crate::oracle::{is_prime, VERDICTS};
use std::collections::HashSet;

/// A solution made of parts, each of which can be swapped for a faulty one.
#[derive(Clone, Copy)]
struct Solution {
    is_prime: fn(u32) -> bool,
    /// From the paid player's record and the speaker's, largest first.
    pay: fn(&[u32], &[u32]) -> u32,
    fine: i64,
    /// What identifies a said prime, given its speaker.
    key: fn(u32, usize) -> u32,
    records_repeats: bool,
    fines_repeated_non_primes: bool,
    pays_the_speaker: bool,
    /// How a score is stored.
    store: fn(i64) -> i64,
    compare: fn(i64, i64) -> i64,
    turns: fn(&[u32]) -> Vec<u32>,
}

fn nth(record: &[u32], index: usize) -> u32 {
    record.get(index).copied().unwrap_or(1000)
}

const RIGHT: Solution = Solution {
    is_prime,
    pay: |paid, _| nth(paid, 2),
    fine: 1000,
    key: |prime, _| prime,
    records_repeats: false,
    fines_repeated_non_primes: false,
    pays_the_speaker: false,
    store: |score| score,
    compare: |a, b| a - b,
    turns: <[u32]>::to_vec,
};

#[rustfmt::skip]
const WRONG: &[(&str, Solution)] = &[
    ("0 is prime", Solution { is_prime: |n| n == 0 || is_prime(n), ..RIGHT }),
    ("1 is prime", Solution { is_prime: |n| n == 1 || is_prime(n), ..RIGHT }),
    ("2 is not prime", Solution { is_prime: |n| n != 2 && is_prime(n), ..RIGHT }),
    ("the last square is prime", Solution { is_prime: |n| n == 2221 * 2221 || is_prime(n), ..RIGHT }),
    ("one semiprime is prime", Solution { is_prime: |n| n == 1013 * 3001 || is_prime(n), ..RIGHT }),
    ("one prime is missed", Solution { is_prime: |n| n != 3_000_017 && is_prime(n), ..RIGHT }),
    ("the sieve ends one short", Solution { is_prime: |n| n < 4_999_999 && is_prime(n), ..RIGHT }),
    ("the sieve ends at a million", Solution { is_prime: |n| n > 1_000_000 || is_prime(n), ..RIGHT }),
    ("pays the second", Solution { pay: |paid, _| if paid.len() < 3 { 1000 } else { paid[1] }, ..RIGHT }),
    ("pays the fourth", Solution { pay: |paid, _| nth(paid, if paid.len() > 3 { 3 } else { 2 }), ..RIGHT }),
    ("pays the third smallest", Solution { pay: |paid, _| nth(paid, paid.len().max(5) - 3), ..RIGHT }),
    ("pays the speaker's third", Solution { pay: |_, speaker| nth(speaker, 2), ..RIGHT }),
    ("counts the speaker's primes", Solution { pay: |paid, own| if own.len() < 3 { 1000 } else { nth(paid, 2) }, ..RIGHT }),
    ("waits for four primes", Solution { pay: |paid, _| if paid.len() < 4 { 1000 } else { paid[2] }, ..RIGHT }),
    ("pays at least 1000", Solution { pay: |paid, _| nth(paid, 2).max(1000), ..RIGHT }),
    ("pays nothing early", Solution { pay: |paid, _| paid.get(2).map_or(0, |&p| p), ..RIGHT }),
    ("pays the speaker", Solution { pays_the_speaker: true, ..RIGHT }),
    ("fines 999", Solution { fine: 999, ..RIGHT }),
    ("only own repeats count", Solution { key: |prime, speaker| 2 * prime + speaker as u32, ..RIGHT }),
    ("said primes collide", Solution { key: |prime, _| prime % (1 << 22), ..RIGHT }),
    ("records a repeat", Solution { records_repeats: true, ..RIGHT }),
    ("fines a repeated non-prime", Solution { fines_repeated_non_primes: true, ..RIGHT }),
    ("32-bit scores", Solution { store: |score| score as i32 as i64, ..RIGHT }),
    ("38-bit scores", Solution { store: |score| score.min(1 << 37), ..RIGHT }),
    ("float scores", Solution { store: |score| score as f32 as i64, ..RIGHT }),
    ("no score below zero", Solution { store: |score| score.max(0), ..RIGHT }),
    ("32-bit lead", Solution { compare: |a, b| (a - b) as i32 as i64, ..RIGHT }),
    ("unsigned comparison", Solution { compare: |a, b| (a as u64).cmp(&(b as u64)) as i64, ..RIGHT }),
    ("a draw goes to Daewoong", Solution { compare: |a, b| 2 * (a - b) + 1, ..RIGHT }),
    ("one point is a draw", Solution { compare: |a, b| (a - b) / 2, ..RIGHT }),
    ("skips the last round", Solution { turns: |turns| turns[..turns.len() - 2].to_vec(), ..RIGHT }),
    ("16-bit round count", Solution { turns: |turns| turns[..turns.len() % (1 << 17)].to_vec(), ..RIGHT }),
];

impl Solution {
    fn verdict(&self, turns: &[u32]) -> &'static str {
        let (mut said, mut scores) = (HashSet::new(), [0; 2]);
        let mut records: [Vec<u32>; 2] = Default::default();
        for (turn, number) in (self.turns)(turns).into_iter().enumerate() {
            let (speaker, prime) = (turn % 2, (self.is_prime)(number));
            let counts = prime || self.fines_repeated_non_primes;
            let repeated = counts && !said.insert((self.key)(number, speaker));
            if repeated {
                scores[speaker] -= self.fine;
            } else if !prime {
                let paid = if self.pays_the_speaker { speaker } else { 1 - speaker };
                scores[paid] += i64::from((self.pay)(&records[1 - speaker], &records[speaker]));
            }
            if prime && (!repeated || self.records_repeats) {
                let record = &mut records[speaker];
                record.insert(record.partition_point(|&other| other > number), number);
                record.truncate(50);
            }
            scores = scores.map(self.store);
        }
        VERDICTS[((self.compare)(scores[0], scores[1]).signum() + 1) as usize]
    }
}

#[test]
fn the_cases_pass_the_right_solution_and_catch_every_wrong_one() {
    let games = games();
    let passes = |solution: &Solution| {
        games.iter().all(|(_, game)| solution.verdict(&game.turns) == game.verdict())
    };
    assert!(passes(&RIGHT));
    let uncaught: Vec<_> =
        WRONG.iter().filter(|wrong| passes(&wrong.1)).map(|wrong| wrong.0).collect();
    assert!(uncaught.is_empty(), "{uncaught:?}");
}
