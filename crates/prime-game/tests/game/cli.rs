use testkit::Binary;

pub const BINARY: Binary = Binary {
    path: env!("CARGO_BIN_EXE_prime-game"),
    input: "5\n2 3\n4 9\n2 10\n7 37\n11 3\n",
    output: "소수의 신 갓대웅\n",
};

#[test]
fn keeps_the_contract() {
    BINARY.keeps_the_contract();
}

#[test]
fn accepts_its_bounds_and_nothing_beyond() {
    assert_eq!(BINARY.stdout(&[], "1\n5000000 0\n"), "우열을 가릴 수 없음\n");
    let rounds = "line 1: expected the number of rounds from 1 to 10000000, found";
    BINARY.refuses("0\n", &format!("{rounds} \"0\""));
    BINARY.refuses("10000001\n", &format!("{rounds} \"10000001\""));
    let number = "line 2: expected a number from 0 to 5000000, found";
    BINARY.refuses("1\n2 5000001\n", &format!("{number} \"5000001\""));
    BINARY.refuses("10000000\n2 3", &format!("{number} the end of the input"));
}

#[test]
#[ignore = "slow"]
fn agrees_with_the_plain_method_of_the_readme() {
    BINARY.agrees_with(
        include_str!("../../README.md"),
        crate::cases::games().into_iter().map(|(_, game)| game.input()),
    );
}
