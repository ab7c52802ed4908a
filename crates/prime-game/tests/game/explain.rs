use crate::{cli::BINARY, oracle::Oracle};

#[test]
fn the_ledger_names_every_rule() {
    let expected = "\
Round  Speaker   Says  What happens                                              Daewoong  Gyuseong
    1  Daewoong     7  new prime: recorded                                              0         0
    1  Gyuseong     0  not prime: Daewoong +1000, having under three primes          1000         0
    2  Daewoong    11  new prime: recorded                                           1000         0
    2  Gyuseong     7  repeated prime: Gyuseong -1000                                1000     -1000
    3  Daewoong    13  new prime: recorded                                           1000     -1000
    3  Gyuseong    91  not prime (7 x 13): Daewoong +7, his third-largest prime      1007     -1000

Totals: Daewoong 1007, Gyuseong -1000
소수의 신 갓대웅";
    assert_eq!(BINARY.explanation("3\n7 0\n11 7\n13 91\n").join("\n"), expected);
}

#[test]
fn a_full_size_ledger_is_aligned_and_follows_the_oracle() {
    let mut rng = fastrand::Rng::with_seed(1);
    let game = Oracle::after((0..200_000).map(|_| rng.u32(..5_000_000)));
    let lines = BINARY.explanation(&game.input());
    assert_eq!(lines.len(), game.turns.len() + 4);
    let mut oracle = Oracle::default();
    for (line, &number) in lines[1..].iter().zip(&game.turns) {
        oracle.say(number);
        let scores =
            line.split_whitespace().rev().take(2).map(|score| score.parse::<i64>().unwrap());
        assert!(
            scores.eq(oracle.scores.into_iter().rev()) && line.len() == lines[0].len(),
            "{line}"
        );
    }
}
