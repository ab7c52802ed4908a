//! Solutions with one mistake each. The generated cases must catch them all.

use crate::{cases::deals, oracle};

/// A solution made of parts, each of which can be swapped for a faulty one.
#[derive(Clone, Copy)]
struct Solution {
    /// Whether a duel is counted, given the divisor, the multiple and the highest card.
    counts: fn(usize, usize, usize) -> bool,
    /// From wins and losses.
    score: fn(i32, i32) -> i32,
    order: fn(&mut Vec<u32>),
}

const RIGHT: Solution =
    Solution { counts: |_, _, _| true, score: |wins, losses| wins - losses, order: |_| {} };

const WRONG: &[(&str, Solution)] = &[
    ("1 beats nobody", Solution { counts: |card, _, _| card > 1, ..RIGHT }),
    ("skips doubles", Solution { counts: |card, multiple, _| multiple > 2 * card, ..RIGHT }),
    ("skips squares", Solution { counts: |card, multiple, _| multiple != card * card, ..RIGHT }),
    (
        "starts at the square",
        Solution { counts: |card, multiple, _| multiple >= card * card, ..RIGHT },
    ),
    ("stops short of the highest", Solution { counts: |_, multiple, top| multiple < top, ..RIGHT }),
    (
        "stops short of a million",
        Solution { counts: |_, multiple, _| multiple < 1_000_000, ..RIGHT },
    ),
    ("stops short of half", Solution { counts: |card, _, _| card < 500_000, ..RIGHT }),
    ("only small divisors", Solution { counts: |card, _, _| card <= 1000, ..RIGHT }),
    (
        "only small factors",
        Solution { counts: |card, multiple, _| multiple / card < 1_000_000, ..RIGHT },
    ),
    ("the multiple wins", Solution { score: |wins, losses| losses - wins, ..RIGHT }),
    ("no losses", Solution { score: |wins, _| wins, ..RIGHT }),
    ("8-bit losses", Solution { score: |wins, losses| wins - losses as i8 as i32, ..RIGHT }),
    ("8-bit wins", Solution { score: |wins, losses| wins as u8 as i32 - losses, ..RIGHT }),
    ("16-bit wins", Solution { score: |wins, losses| wins as u16 as i32 - losses, ..RIGHT }),
    ("prints in card order", Solution { order: |cards| cards.sort_unstable(), ..RIGHT }),
    ("one player short", Solution { order: |cards| cards.truncate(99_999), ..RIGHT }),
];

impl Solution {
    fn scores(&self, cards: &[u32]) -> Vec<i32> {
        let mut cards = cards.to_vec();
        (self.order)(&mut cards);
        let top = *cards.iter().max().unwrap() as usize;
        let (mut held, mut wins, mut losses) =
            (vec![false; top + 1], vec![0; top + 1], vec![0; top + 1]);
        cards.iter().for_each(|&card| held[card as usize] = true);
        for card in cards.iter().map(|&card| card as usize) {
            for multiple in (2 * card..=top).step_by(card) {
                if held[multiple] && (self.counts)(card, multiple, top) {
                    wins[card] += 1;
                    losses[multiple] += 1;
                }
            }
        }
        cards.iter().map(|&card| (self.score)(wins[card as usize], losses[card as usize])).collect()
    }
}

#[test]
fn the_cases_pass_the_right_solution_and_catch_every_wrong_one() {
    let answers: Vec<_> =
        deals().into_iter().map(|(_, cards)| (oracle::scores(&cards), cards)).collect();
    let passes = |solution: &Solution| {
        answers.iter().all(|(scores, cards)| solution.scores(cards) == *scores)
    };
    assert!(passes(&RIGHT));
    let uncaught: Vec<_> =
        WRONG.iter().filter(|wrong| passes(&wrong.1)).map(|wrong| wrong.0).collect();
    assert!(uncaught.is_empty(), "{uncaught:?}");
}
