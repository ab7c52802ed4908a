use testkit::Binary;

pub const BINARY: Binary =
    Binary { path: env!("CARGO_BIN_EXE_easy-game"), input: "6\n", output: "Kali\n" };

#[test]
fn keeps_the_contract() {
    BINARY.keeps_the_contract();
}

#[test]
fn accepts_its_bounds_and_nothing_beyond() {
    assert_eq!(BINARY.stdout(&[], "1\n"), "Ringo\n");
    assert_eq!(BINARY.stdout(&[], "10000000\n"), "Ringo\n");
    let limit = "line 1: expected the limit K from 1 to 10000000, found";
    BINARY.refuses("0\n", &format!("{limit} \"0\""));
    BINARY.refuses("10000001\n", &format!("{limit} \"10000001\""));
}

#[test]
#[ignore = "slow"]
fn agrees_with_the_plain_method_of_the_readme() {
    BINARY.agrees_with(
        include_str!("../../README.md"),
        crate::cases::limits().into_iter().map(|(_, limit)| format!("{limit}\n")),
    );
}
