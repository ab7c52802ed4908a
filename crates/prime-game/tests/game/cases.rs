//! Games for the local judge. Most end level or one point apart, so that any slip shows.

use crate::oracle::{is_prime, Oracle};
use fastrand::Rng;
use prime_game::NUMBER;
use std::iter::repeat;
use testkit::Case;

/// The statement's bounds.
const ROUNDS: usize = 100_000;
const LIMIT: u32 = NUMBER.max;

#[test]
#[ignore = "the local judge runs it"]
fn export_cases() {
    testkit::export(games().into_iter().map(|(name, game)| Case {
        name,
        input: game.input(),
        answer: game.verdict().to_owned(),
    }));
}

pub fn games() -> Vec<(String, Oracle)> {
    let rng = &mut Rng::with_seed(14622);
    let primes: Vec<u32> = (0..LIMIT).filter(|&n| is_prime(n)).collect();
    let mut games = boundaries();
    games.extend((0..300).map(|index| (format!("random/{index:03}"), small(index, &primes, rng))));
    games.extend(wide_scores());
    games.extend(sweeps(&primes, rng));
    for (name, turns) in shapes(&primes, rng) {
        // Room is left for the rounds that level it.
        let start = |rounds: usize| Oracle::after(turns[..2 * rounds].iter().copied());
        let level = (0..50).find_map(|step| steer(start(70_000 - 1000 * step), 0)).unwrap();
        games.push((format!("level/{name}"), level));
        games.push((format!("full-size/{name}"), start(ROUNDS)));
    }
    for (name, game) in &games {
        let valid = game.turns.len() % 2 == 0 && (10..=2 * ROUNDS).contains(&game.turns.len());
        assert!(valid && game.turns.iter().all(|&n| n < LIMIT), "{name} breaks the statement");
    }
    games
}

/// Draws that hang on one number being taken for what it is, by either player.
fn boundaries() -> Vec<(String, Oracle)> {
    let small = [0, 1, 2, 3, 4, 5, 7, 9, 25, 49, 997, 1009];
    let pseudoprimes = [341, 561, 2047, 1_373_653];
    let table_ends = [65_537, 100_003, 1_000_003, 2221 * 2221, LIMIT - 3, LIMIT - 2, LIMIT - 1];
    let mut games = Vec::new();
    for number in small.into_iter().chain(pseudoprimes).chain(table_ends) {
        let like = if is_prime(number) { 101 } else { 100 };
        for (speaker, round) in [("daewoong", [number, like]), ("gyuseong", [like, number])] {
            let turns = [&round[..], &round, &[11, 13, 17, 19, 23, 29]].concat();
            games.push((format!("boundary/{speaker}-says-{number}"), Oracle::after(turns)));
        }
    }
    games
}

/// A short game with many repeats: level by luck, or steered to within a point.
fn small(index: usize, primes: &[u32], rng: &mut Rng) -> Oracle {
    let pool = match index % 20 {
        0 => &primes[primes.len() - 30..],
        1..=4 => &primes[150..190],
        5..=8 => &primes[..700],
        _ => &primes[..25],
    };
    loop {
        let rounds = rng.usize(5..=if index % 2 == 0 { 30 } else { 8 });
        let turns = (0..2 * rounds)
            .map(|_| pool[rng.usize(..pool.len())] - u32::from(rng.u8(..3) == 0) * rng.u32(1..=2));
        let game = Oracle::after(turns);
        let game = match index % 2 {
            0 => steer(game, [0, 1, 0, -1, 0, 0, 0][index % 7]),
            _ => Some(game)
                .filter(|game| game.lead() == 0 || (index % 3 == 0 && game.lead().abs() < 1000)),
        };
        if let Some(game) = game {
            return game;
        }
    }
}

/// Scores and leads that narrow counters and floats get wrong.
fn wide_scores() -> Vec<(String, Oracle)> {
    let opening = [4_999_999, 4_999_949, 4_999_963, 4_999_933, 4_999_961, 4_999_913];
    let mut games = Vec::new();
    for (rounds, lead) in [(0, 3 << 30), (0, 1 << 32), (500, 1), (70_000, 1), (70_000, 1 << 32)] {
        for lead in [lead, -lead] {
            let game = Oracle::after(opening.into_iter().chain(repeat(4).take(2 * rounds)));
            games.push((
                format!("wide-score/{rounds}-rounds-then-lead-{lead}"),
                steer(game, lead).unwrap(),
            ));
        }
    }
    let fines = Oracle::after(repeat(2).take(2 * ROUNDS));
    games.push(("wide-score/all-fines".to_owned(), fines));
    games
}

/// Draws that between them say every prime, and every composite without a small factor.
fn sweeps(primes: &[u32], rng: &mut Rng) -> Vec<(String, Oracle)> {
    let squares: Vec<u32> = primes.iter().take_while(|&&p| p < 2237).map(|p| p * p).collect();
    let is_rough = |&n: &u32| !is_prime(n) && primes[..17].iter().all(|p| n % p != 0);
    let rough: Vec<u32> = (0..LIMIT).filter(is_rough).collect();
    let mut games = Vec::new();
    for (index, composites) in [&squares[..]].into_iter().chain(rough.chunks(ROUNDS)).enumerate() {
        let turns = composites.iter().flat_map(|&n| if index % 2 == 0 { [n, 4] } else { [4, n] });
        games.push((format!("sieve/composites-{index}"), Oracle::after(turns)));
    }
    // The boundaries cover 2, which would leave an odd count.
    let mut primes = primes[1..].to_vec();
    rng.shuffle(&mut primes);
    for (index, primes) in primes.chunks(2 * ROUNDS).enumerate() {
        games.push((format!("sieve/primes-{index}"), Oracle::after(primes.iter().copied())));
    }
    games
}

fn shapes(primes: &[u32], rng: &mut Rng) -> [(&'static str, Vec<u32>); 5] {
    let prime = |rng: &mut Rng| primes[rng.usize(..primes.len())];
    let mut draw = |one: &dyn Fn(&mut Rng) -> u32| (0..2 * ROUNDS).map(|_| one(rng)).collect();
    [
        ("uniform", draw(&|rng| rng.u32(..LIMIT))),
        ("all-prime", draw(&prime)),
        ("half-prime", draw(&|rng| if rng.bool() { prime(rng) } else { rng.u32(..LIMIT) })),
        ("mixed-length", draw(&|rng| f64::from(LIMIT).powf(rng.f64()) as u32)),
        ("rising", primes[primes.len() - 2 * ROUNDS..].to_vec()),
    ]
}

/// Plays on until Daewoong leads by exactly `lead`, if that fits in the statement's rounds.
///
/// With third-largest primes `a` and `b`, `x` non-primes from Gyuseong, `y` from Daewoong and a
/// surplus of `z` repeats from Gyuseong move the lead by `x * a - y * b + 1000 * z`.
fn steer(mut game: Oracle, lead: i64) -> Option<Oracle> {
    let fresh =
        |game: &Oracle, from: u32| (from..).find(|&n| is_prime(n) && !game.was_said(n)).unwrap();
    while game.turns.len() % 2 == 1 || game.third(0).min(game.third(1)) < Some(1500) {
        game.say(fresh(&game, 1500));
    }
    let thirds = [game.third(0)?, game.third(1)?];
    let ([a, b], gap) = (thirds.map(i64::from), lead - game.lead());
    let plans = ((gap / a).max(0)..).take(2000).flat_map(|x| {
        let near = (x * a - gap) / b;
        ((near - 10).max(0)..near + 10).map(move |y| (x, y, gap - x * a + y * b))
    });
    let [daewoong, gyuseong] = plans
        .filter(|&(_, _, rest)| rest % 1000 == 0)
        .map(|(x, y, rest)| [(y, (-rest / 1000).max(0)), (x, (rest / 1000).max(0))])
        .min_by_key(|plan| {
            plan.map(|(non_primes, repeats)| non_primes + repeats).into_iter().max()
        })?;

    let mut scripts = [daewoong, gyuseong].map(|(non_primes, repeats)| {
        [vec![4; non_primes as usize], vec![thirds[0]; repeats as usize]].concat()
    });
    // A new prime below both thirds changes nothing, so it fills the shorter script.
    let rounds = scripts[0].len().max(scripts[1].len());
    let mut fillers = (2..thirds[0].min(thirds[1])).filter(|&n| is_prime(n) && !game.was_said(n));
    for script in &mut scripts {
        script.extend(fillers.by_ref().take(rounds - script.len()));
    }
    scripts[0].iter().zip(&scripts[1]).flat_map(|(&x, &y)| [x, y]).for_each(|n| game.say(n));
    (game.lead() == lead && game.turns.len() <= 2 * ROUNDS).then_some(game)
}
