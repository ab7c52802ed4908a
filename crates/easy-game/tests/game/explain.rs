use crate::{cli::BINARY, oracle};
use easy_game::{Player, Search};

#[test]
fn a_short_game_is_shown_whole() {
    let expected = "\
Losing positions: 1 4 7 10
To win, always add a divisor that leaves your opponent on a losing position.
Kali starts on 1, which is a losing position.

A sample game, in which the loser always adds 1:
Move  Player  Sees  Adds  Leaves
   1  Kali       1     1       2
   2  Ringo      2     2       4
   3  Kali       4     1       5
   4  Ringo      5     5      10
   5  Kali      10     1      11  past the limit: loses

Ringo";
    assert_eq!(BINARY.explanation("10\n").join("\n"), expected);
}

#[test]
fn a_long_game_is_shortened_and_its_counts_stay_exact() {
    let lines = BINARY.explanation("100000\n");
    let losing = oracle::losing(100_000).into_iter().filter(|&losing| losing).count();
    assert!(lines[0].ends_with(&format!(" and {} more", losing - 40)), "{}", lines[0]);
    assert!(lines.len() < 30);
}

#[test]
fn the_loser_makes_the_last_move_of_the_sample_game() {
    for limit in (1..=12).chain([57, 60, 999]) {
        let lines = BINARY.explanation(&format!("{limit}\n"));
        let last_move = &lines[lines.len() - 3];
        assert!(
            last_move.ends_with("loses") && !last_move.contains(oracle::winner(limit)),
            "{last_move}"
        );
    }
}

#[test]
fn the_strategy_beats_every_possible_reply() {
    for limit in 1..=300 {
        let search = Search::new(limit);
        let mut opponent_faces = vec![false; limit as usize + 1];
        let answer = |position: u32| {
            let step = search.winning_step(position).expect("the winner always has a move");
            assert!(position % step == 0 && position + step <= limit);
            (position + step) as usize
        };
        opponent_faces[if search.winner() == Player::Kali { answer(1) } else { 1 }] = true;
        for position in 1..=limit {
            if opponent_faces[position as usize] {
                let replies = (1..=limit - position).filter(|step| position % step == 0);
                replies.for_each(|step| opponent_faces[answer(position + step)] = true);
            }
        }
    }
}
