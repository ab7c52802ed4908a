//! Establishes the closed form, and checks the search against the oracle.

use crate::oracle;
use easy_game::{winner, Player, Search, VERIFIED_LIMIT};
use proptest::prelude::*;

/// Whether Kali wins, for each limit from 0 up: the real game, 64 limits to a machine word.
fn search_every_limit(highest: usize) -> Vec<bool> {
    let top = highest / 64 * 64 + 63;
    let mut divisors = vec![Vec::new(); top + 1];
    for divisor in 1..=top {
        (divisor..=top).step_by(divisor).for_each(|n| divisors[n].push(divisor as u32));
    }
    let mut kali_wins = Vec::new();
    for first in (0..=top).step_by(64) {
        let mut winning = vec![0u64; first + 64];
        for position in (1..first + 64).rev() {
            let within_limit = u64::MAX << position.saturating_sub(first);
            let losing = within_limit & !winning[position];
            if losing != 0 {
                divisors[position]
                    .iter()
                    .for_each(|&step| winning[position - step as usize] |= losing);
            }
        }
        kali_wins.extend((0..64).map(|lane| winning[1] >> lane & 1 == 1));
    }
    kali_wins
}

fn least_non_divisor(number: usize) -> usize {
    (2..).find(|step| number % step != 0).unwrap()
}

#[test]
fn the_closed_form_and_the_recurrence_name_the_real_winner_at_every_verified_limit() {
    let kali_wins = search_every_limit(VERIFIED_LIMIT as usize);
    for limit in 1..=VERIFIED_LIMIT {
        let (k, kali) = (limit as usize, kali_wins[limit as usize]);
        assert_eq!(winner(limit) == Player::Kali, kali, "closed form at {limit}");
        assert!(k < 8 || kali_wins[k - least_non_divisor(k)] == kali, "recurrence at {limit}");
        assert!(k > 300 || (oracle::winner(limit) == "Kali") == kali, "oracle at {limit}");
    }
}

#[test]
fn the_recurrence_misplaces_the_losing_positions() {
    // It claims that limit 10 plays below 7 as limit 7 does, but 5 + 5 = 10.
    let positions =
        |limit: u32| (1..=limit).filter(|&p| oracle::losing(limit)[p as usize]).collect::<Vec<_>>();
    assert_eq!(positions(10 - least_non_divisor(10) as u32), [1, 3, 5, 7]);
    assert_eq!(positions(10), [1, 4, 7, 10]);
}

#[test]
fn with_no_limit_the_numbers_that_are_2_mod_4_can_be_the_losing_positions() {
    let is_losing = |position: u32| position % 4 == 2;
    for position in 1..=2000 {
        let mut steps = (1..=position).filter(|step| position % step == 0);
        assert_eq!(steps.any(|step| is_losing(position + step)), !is_losing(position));
    }
}

fn assert_same_positions(limit: u32) {
    let (search, losing) = (Search::new(limit), oracle::losing(limit));
    assert!((1..=limit).all(|p| search.is_losing(p) == losing[p as usize]), "limit {limit}");
}

#[test]
fn the_search_agrees_at_every_small_limit_and_at_a_million() {
    (1..=500).chain([1_000_000]).for_each(assert_same_positions);
}

proptest! {
    #![proptest_config(testkit::seeded(5))]

    #[test]
    fn the_search_answers_above_the_verified_limit(limit in VERIFIED_LIMIT + 1..120_000) {
        assert_same_positions(limit);
        prop_assert_eq!(winner(limit).name(), oracle::winner(limit));
    }
}

#[test]
fn a_position_outside_the_game_is_refused() {
    for position in [0, 7] {
        assert!(std::panic::catch_unwind(|| Search::new(6).is_losing(position)).is_err());
        assert!(std::panic::catch_unwind(|| Search::new(6).winning_step(position)).is_err());
    }
}
