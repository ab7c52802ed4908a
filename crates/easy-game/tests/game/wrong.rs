//! Solutions with one mistake each. The generated cases must catch them all.

use crate::{cases::limits, oracle};

/// Whether Kali wins.
type Solution = fn(u32) -> bool;

const WRONG: &[(&str, Solution)] = &[
    ("always Ringo", |_| false),
    ("only 2", |k| k == 2),
    ("1 as well", |k| k <= 2 || k == 6),
    ("every even limit", |k| k % 2 == 0),
    ("2 modulo 4", |k| k % 4 == 2),
    ("two below a power of two", |k| (k + 2).is_power_of_two()),
    ("factorials", |k| [2, 6, 24, 120, 720, 5040, 40_320].contains(&k)),
    ("primorials", |k| [2, 6, 30, 210, 2310, 30_030].contains(&k)),
    ("reaching the limit loses", |k| k > 1 && oracle::winner(k - 1) == "Kali"),
    ("8-bit limit", |k| matches!(k as u8, 2 | 6)),
    ("16-bit limit", |k| matches!(k as u16, 2 | 6)),
    ("a table one short", |k| matches!(k, 2 | 6 | 100_000)),
];

#[test]
fn the_cases_pass_the_right_solution_and_catch_every_wrong_one() {
    let answers: Vec<_> =
        limits().into_iter().map(|(_, k)| (k, oracle::winner(k) == "Kali")).collect();
    let passes = |solution: Solution| answers.iter().all(|&(k, kali)| solution(k) == kali);
    assert!(passes(|k| easy_game::winner(k).name() == "Kali"));
    let uncaught: Vec<_> =
        WRONG.iter().filter(|wrong| passes(wrong.1)).map(|wrong| wrong.0).collect();
    assert!(uncaught.is_empty(), "{uncaught:?}");
}
