//! Deals for the local judge.

use crate::oracle;
use divide_game::CARD;
use fastrand::Rng;
use std::collections::BTreeSet;
use testkit::Case;

/// The statement's bounds.
const PLAYERS: u32 = 100_000;
const TOP: u32 = CARD.max;

#[test]
#[ignore = "the local judge runs it"]
fn export_cases() {
    testkit::export(deals().into_iter().map(|(name, cards)| Case {
        name,
        input: oracle::input(&cards),
        answer: testkit::spaced(&oracle::scores(&cards)),
    }));
}

pub fn deals() -> Vec<(String, Vec<u32>)> {
    let rng = &mut Rng::with_seed(27172);
    let mut deals: Vec<_> =
        boundaries().into_iter().map(|(name, cards)| (format!("boundary/{name}"), cards)).collect();
    deals.extend((0..300).map(|index| (format!("random/{index:03}"), small(index, rng))));
    for (name, mut cards) in shapes(rng) {
        rng.shuffle(&mut cards);
        deals.push((format!("full-size/{name}"), cards));
    }
    for (name, cards) in &deals {
        let distinct: BTreeSet<u32> =
            cards.iter().copied().filter(|card| (1..=TOP).contains(card)).collect();
        let valid = distinct.len() == cards.len() && (2..=PLAYERS as usize).contains(&cards.len());
        assert!(valid, "{name} breaks the statement");
    }
    deals
}

fn divisors(number: u32) -> Vec<u32> {
    let small = (1..=1000).filter(|divisor| number % divisor == 0);
    small
        .flat_map(|divisor| [divisor, number / divisor])
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

fn boundaries() -> Vec<(&'static str, Vec<u32>)> {
    vec![
        ("smallest", vec![1, 2]),
        ("falling", vec![2, 1]),
        ("both-ends", vec![1, TOP]),
        ("half-of-the-top", vec![TOP, TOP / 2]),
        ("neighbours", vec![TOP - 1, TOP]),
        ("top-square", vec![1000, TOP]),
        ("prime-square", vec![997 * 997, 997]),
        ("large-primes", vec![999_983, 1, 499_979, 2 * 499_979]),
        ("product-wraps", vec![65_536, 65_537, 131_072, 46_341, 92_682]),
        ("powers-of-two", (0..20).map(|power| 1 << power).collect()),
        ("most-divisors", divisors(720_720)),
        ("many-multiples", (1..=300).map(|factor| 3331 * factor).collect()),
        ("one-beats-all", [1].into_iter().chain(TOP - PLAYERS + 2..=TOP).collect()),
        ("all-tens", (1..=PLAYERS).rev().map(|factor| 10 * factor).collect()),
    ]
}

/// A few cards that often divide each other.
fn small(index: usize, rng: &mut Rng) -> Vec<u32> {
    let mut cards: Vec<u32> = match index % 3 {
        0 => (1..=rng.u32(2..=60)).collect(),
        1 => {
            let base = rng.u32(1..=TOP / 40);
            (1..=40).map(|factor| base * factor).collect()
        }
        _ => {
            let seeds = [12 * rng.u32(1..=TOP / 12), rng.u32(1..=TOP), rng.u32(1..=1000).pow(2)];
            seeds.into_iter().flat_map(divisors).collect::<BTreeSet<_>>().into_iter().collect()
        }
    };
    rng.shuffle(&mut cards);
    cards.truncate(rng.usize(2..=3 + index / 8));
    cards
}

fn shapes(rng: &mut Rng) -> [(&'static str, Vec<u32>); 5] {
    let half = PLAYERS / 2;
    let mut small_divisors = vec![0; TOP as usize + 1];
    for divisor in 1..=half as usize {
        small_divisors.iter_mut().step_by(divisor).for_each(|count| *count += 1);
    }
    let mut rich: Vec<u32> = (half + 1..=TOP).collect();
    rich.sort_by_key(|&card| -small_divisors[card as usize]);
    [
        ("uniform", rng.choose_multiple(1..=TOP, PLAYERS as usize)),
        ("dense", (1..=PLAYERS).collect()),
        ("dense-plus-max", (1..PLAYERS).chain([TOP]).collect()),
        (
            "small-and-random",
            (1..=half).chain(rng.choose_multiple(PLAYERS..=TOP, half as usize)).collect(),
        ),
        ("divisor-rich", (1..=half).chain(rich).take(PLAYERS as usize).collect()),
    ]
}
