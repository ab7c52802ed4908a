//! Both scores against the oracle: three verdicts would hide most mistakes.

use crate::cases::games;
use crate::oracle::{is_prime, Oracle};
use common::input::Reader;
use prime_game::{Game, Rule, NUMBER};
use proptest::{collection::vec, prelude::*};
use std::panic::catch_unwind;

fn scores_from_text(oracle: &Oracle) -> [i64; 2] {
    prime_game::read(&mut Reader::new(oracle.input().as_bytes())).unwrap().scores()
}

fn number() -> impl Strategy<Value = u32> {
    prop_oneof![0..40u32, 0..3000u32, 4_999_900..=NUMBER.max]
}

proptest! {
    #![proptest_config(testkit::seeded(300))]

    #[test]
    fn scores_agree_after_every_batch(batches in vec(vec(number(), 0..30), 0..20)) {
        let (mut game, mut oracle) = (Game::new(NUMBER.max), Oracle::default());
        for batch in batches {
            game.play(&batch);
            batch.iter().for_each(|&number| oracle.say(number));
            prop_assert_eq!((game.scores(), game.verdict()), (oracle.scores, oracle.verdict()));
        }
    }

    /// Long runs of primes, so that batches are counted, reordered and played one by one.
    #[test]
    fn scores_agree_however_a_batch_is_played(
        runs in vec((0..20_000u32, 0..1500usize, any::<bool>(), number()), 1..6),
    ) {
        let (mut game, mut oracle) = (Game::new(NUMBER.max), Oracle::default());
        for (first, length, rises, last) in runs {
            let mut run: Vec<u32> = (first..).filter(|&n| is_prime(n)).take(length).collect();
            if !rises {
                run.reverse();
            }
            for batch in [&run[..], &[last, 4, 4]] {
                game.play(batch);
                batch.iter().for_each(|&number| oracle.say(number));
                prop_assert_eq!(game.scores(), oracle.scores);
            }
        }
    }
}

#[test]
fn a_number_beyond_the_limit_is_refused() {
    assert_eq!(
        [97, 100].map(|number| Game::new(100).say(number)),
        [Rule::Recorded, Rule::NotPrime]
    );
    assert!(catch_unwind(|| Game::new(100).say(101)).is_err());
    assert!(catch_unwind(|| Game::new(100).play(&[2, 3, 101, 5])).is_err());
}

#[test]
fn scores_agree_on_every_generated_case() {
    for (name, oracle) in games() {
        assert_eq!(scores_from_text(&oracle), oracle.scores, "{name}");
    }
}

#[test]
fn scores_agree_when_every_number_is_said_and_then_many_again() {
    let oracle = Oracle::after((0..=NUMBER.max).chain(0..=1_000_000));
    assert_eq!(scores_from_text(&oracle), oracle.scores);
}
