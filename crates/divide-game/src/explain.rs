//! Each player's duels, one row a player.

use crate::Deal;
use common::cli::Output;
use common::explain::{list, table, Column};
use std::io;

/// Opponents named in each list.
const SHOWN: usize = 6;
const COLUMNS: [Column; 7] = [
    Column::Right("Player"),
    Column::Right("Card"),
    Column::Right("Wins"),
    Column::Right("Losses"),
    Column::Right("Score"),
    Column::Left("Beat"),
    Column::Left("Lost to"),
];

/// The first few of a card's opponents, and how many there are.
#[derive(Clone, Copy, Default)]
struct Opponents {
    first: [u32; SHOWN],
    count: u32,
}

impl Opponents {
    fn push(&mut self, card: u32) {
        if let Some(place) = self.first.get_mut(self.count as usize) {
            *place = card;
        }
        self.count += 1;
    }

    fn list(&self) -> String {
        list(&self.first[..SHOWN.min(self.count as usize)], self.count as usize)
    }
}

/// Writes the table, and then the scores as usual.
pub fn write(deal: Deal, output: &mut Output) -> io::Result<()> {
    let cards = deal.cards().to_vec();
    let mut seats = vec![0; crate::CARD.max as usize + 1];
    cards.iter().zip(0u32..).for_each(|(&card, seat)| seats[card as usize] = seat);
    let mut beat = vec![Opponents::default(); cards.len()];
    let mut lost_to = beat.clone();
    for (winner, loser) in deal.decided_duels() {
        beat[seats[winner as usize] as usize].push(loser);
        lost_to[seats[loser as usize] as usize].push(winner);
    }

    let scores: Vec<i32> = deal.into_scores().collect();
    let row = |seat: usize| {
        let (beat, lost_to) = (beat[seat], lost_to[seat]);
        let [player, card, wins, losses] =
            [seat as u32 + 1, cards[seat], beat.count, lost_to.count].map(|n| n.to_string());
        [player, card, wins, losses, scores[seat].to_string(), beat.list(), lost_to.list()]
    };
    table(output, COLUMNS, || (0..cards.len()).map(row))?;
    output.line("")?;
    output.numbers(scores)
}
