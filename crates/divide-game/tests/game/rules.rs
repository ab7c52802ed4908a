//! The zeta transform against the oracle.

use crate::{cases::deals, oracle};
use divide_game::{Deal, CARD};
use proptest::{collection::btree_set, prelude::*};
use std::panic::{catch_unwind, AssertUnwindSafe};

fn scores(cards: &[u32]) -> Vec<i32> {
    let mut deal = Deal::default();
    deal.add(cards).unwrap();
    deal.into_scores().collect()
}

fn card() -> impl Strategy<Value = u32> {
    let product = (1..=1000u32, 1..=1000u32).prop_map(|(a, b)| a * b);
    prop_oneof![1..100u32, product, 1..=CARD.max]
}

proptest! {
    #![proptest_config(testkit::seeded(100))]

    #[test]
    fn scores_agree_with_all_pairs(cards in btree_set(card(), 1..1500)) {
        let cards: Vec<u32> = cards.into_iter().rev().collect();
        let expected = oracle::all_pairs(&cards);
        prop_assert_eq!(&scores(&cards), &expected);
        prop_assert_eq!(&oracle::scores(&cards), &expected);
    }
}

#[test]
fn scores_agree_for_every_small_highest_card() {
    for highest in 1..=3600 {
        let cards: Vec<u32> = (1..=highest).collect();
        assert_eq!(scores(&cards), oracle::scores(&cards), "highest {highest}");
    }
}

#[test]
fn scores_agree_on_every_generated_case() {
    for (name, cards) in deals() {
        assert!(scores(&cards) == oracle::scores(&cards), "{name}");
    }
}

/// Every counter is at its largest here, so none can overflow in any other deal.
#[test]
fn scores_agree_when_every_card_is_held() {
    let cards: Vec<u32> = (1..=CARD.max).collect();
    assert!(scores(&cards) == oracle::scores(&cards));
}

#[test]
fn a_repeat_ends_the_batch_and_keeps_the_cards_before_it() {
    let mut deal = Deal::default();
    assert_eq!(deal.add(&[6, 3, 6, 2]), Err(2));
    assert!(deal.into_scores().eq([-1, 1]));
    assert_eq!(Deal::default().into_scores().count(), 0);
}

#[test]
fn scores_agree_where_a_row_outgrows_its_head() {
    for highest in (0..6).flat_map(|row| (4090..4102).map(move |odd_part| odd_part << row)) {
        let cards: Vec<u32> = (1..=highest).collect();
        assert!(scores(&cards) == oracle::scores(&cards), "highest {highest}");
    }
}

#[test]
fn a_card_out_of_range_is_refused_before_any_is_added() {
    for cards in [[2, 2_000_000], [1, 1_048_577], [5, CARD.max + 1], [3, 0]] {
        let mut deal = Deal::default();
        assert!(catch_unwind(AssertUnwindSafe(|| deal.add(&cards))).is_err(), "{cards:?}");
        assert_eq!(deal.cards(), []);
    }
}
