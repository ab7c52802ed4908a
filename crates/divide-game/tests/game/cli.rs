use crate::oracle;
use testkit::Binary;

pub const BINARY: Binary =
    Binary { path: env!("CARGO_BIN_EXE_divide-game"), input: "3\n3 4 12\n", output: "1 1 -2\n" };

#[test]
fn keeps_the_contract() {
    BINARY.keeps_the_contract();
}

#[test]
fn accepts_its_bounds_and_nothing_beyond() {
    assert_eq!(BINARY.stdout(&[], "1\n1\n"), "0\n");
    let cards: Vec<u32> = (1..=1_000_000).rev().collect();
    assert!(
        BINARY.stdout(&[], &oracle::input(&cards))
            == testkit::spaced(&oracle::scores(&cards)) + "\n"
    );

    let players = "line 1: expected the number of players from 1 to 1000000, found";
    BINARY.refuses("0\n", &format!("{players} \"0\""));
    BINARY.refuses("1000001\n", &format!("{players} \"1000001\""));
    let card = "line 2: expected a card from 1 to 1000000, found";
    BINARY.refuses("2\n5 0\n", &format!("{card} \"0\""));
    BINARY.refuses("2\n5 1000001\n", &format!("{card} \"1000001\""));
}

#[test]
fn refuses_a_repeated_card_on_its_line() {
    let expected = "expected a card that is not repeated, found";
    BINARY.refuses("3\n3 4\n03\n", &format!("line 3: {expected} \"03\""));
    let cards: Vec<u32> = (1..=9000).chain([77]).chain(9001..=9999).collect();
    BINARY.refuses(
        &oracle::input(&cards).replace(' ', "\n"),
        &format!("line 9002: {expected} \"77\""),
    );
}

#[test]
#[ignore = "slow"]
fn agrees_with_the_plain_method_of_the_readme() {
    BINARY.agrees_with(
        include_str!("../../README.md"),
        crate::cases::deals().into_iter().map(|(_, cards)| oracle::input(&cards)),
    );
}
