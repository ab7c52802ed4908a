//! Both scores against the oracle: three verdicts would hide most mistakes.

use crate::cases::games;
use crate::oracle::Oracle;
use common::input::Reader;
use prime_game::{Game, NUMBER};
use proptest::{collection::vec, prelude::*};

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
