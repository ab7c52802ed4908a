//! The losing positions, the way to win, and a game played that way.

use crate::Search;
use common::cli::Output;
use common::explain::{list, table, Column};
use std::io;

const SHOWN_POSITIONS: usize = 40;
/// Moves shown at each end of a long game.
const SHOWN_MOVES: usize = 10;
const NAMES: [&str; 2] = [crate::Player::Kali.name(), crate::Player::Ringo.name()];
const COLUMNS: [Column; 6] = [
    Column::Right("Move"),
    Column::Left("Player"),
    Column::Right("Sees"),
    Column::Right("Adds"),
    Column::Right("Leaves"),
    Column::Left(""),
];

/// Searches the game up to `limit`, and writes what the search found.
pub fn write(limit: u32, output: &mut Output) -> io::Result<()> {
    let search = Search::new(limit);
    let losing = (1..=limit).filter(|&position| search.is_losing(position));
    let shown: Vec<u32> = losing.clone().take(SHOWN_POSITIONS).collect();
    output.line(format!("Losing positions: {}", list(&shown, losing.count())))?;
    output.line("To win, always add a divisor that leaves your opponent on a losing position.")?;
    let kind = if search.is_losing(1) { "a losing" } else { "not a losing" };
    output.line(format!("Kali starts on 1, which is {kind} position."))?;

    output.line("\nA sample game, in which the loser always adds 1:")?;
    let next = |&position: &u32| {
        (position <= limit).then(|| position + search.winning_step(position).unwrap_or(1))
    };
    let positions: Vec<u32> = std::iter::successors(Some(1), next).collect();
    table(output, COLUMNS, || rows(&positions))?;
    output.line("")?;
    output.line(search.winner().name())
}

fn rows(positions: &[u32]) -> impl Iterator<Item = [String; 6]> + '_ {
    let moves = positions.len() - 1;
    let hidden = moves.saturating_sub(2 * SHOWN_MOVES);
    let gap = (hidden > 1)
        .then(|| ["...", "", "", "", "", &format!("and {hidden} more moves")].map(str::to_owned));
    let (head, tail) =
        if gap.is_some() { (SHOWN_MOVES, SHOWN_MOVES + hidden) } else { (moves, moves) };
    let row = move |index: usize| {
        let (from, to) = (positions[index], positions[index + 1]);
        let note = if index + 1 == moves { "past the limit: loses" } else { "" };
        let [sees, adds, leaves] = [from, to - from, to].map(|number| number.to_string());
        [(index + 1).to_string(), NAMES[index % 2].to_owned(), sees, adds, leaves, note.to_owned()]
    };
    (0..head).map(row).chain(gap).chain((tail..moves).map(row))
}
