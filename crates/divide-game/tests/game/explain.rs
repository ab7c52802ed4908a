use crate::{cli::BINARY, oracle};

#[test]
fn a_small_deal_is_shown_whole() {
    let expected = "\
Player  Card  Wins  Losses  Score  Beat  Lost to
     1    12     0       2     -2  -     3 4
     2     4     1       0      1  12    -
     3     3     1       0      1  12    -

-2 1 1";
    assert_eq!(BINARY.explanation("3\n12 4 3\n").join("\n"), expected);
}

#[test]
fn long_lists_are_cut_and_the_counts_stay_exact() {
    let cards: Vec<u32> = (1..=100_000).collect();
    let lines = BINARY.explanation(&oracle::input(&cards));
    assert!(lines[1].contains("2 3 4 5 6 7 and 99993 more"), "{}", lines[1]);
    for ((line, &card), score) in lines[1..].iter().zip(&cards).zip(oracle::scores(&cards)) {
        let cells: Vec<i32> = line.split_whitespace().take(5).map(|n| n.parse().unwrap()).collect();
        let (card, wins) = (card as i32, 100_000 / card as i32 - 1);
        assert_eq!(cells, [card, card, wins, wins - score, score]);
    }
}
