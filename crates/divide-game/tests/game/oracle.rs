//! The statement, played literally.

/// Every pair duels.
pub fn all_pairs(cards: &[u32]) -> Vec<i32> {
    let duel =
        |mine: u32, theirs: u32| i32::from(theirs % mine == 0) - i32::from(mine % theirs == 0);
    cards.iter().map(|&mine| cards.iter().map(|&theirs| duel(mine, theirs)).sum()).collect()
}

/// The same, skipping the duels that nobody wins when there are too many pairs to try.
pub fn scores(cards: &[u32]) -> Vec<i32> {
    if cards.len() <= 1000 {
        return all_pairs(cards);
    }
    let mut holder = vec![None; *cards.iter().max().unwrap() as usize + 1];
    cards.iter().enumerate().for_each(|(player, &card)| holder[card as usize] = Some(player));
    let mut scores = vec![0; cards.len()];
    for (winner, &card) in cards.iter().enumerate() {
        for &loser in holder.iter().step_by(card as usize).skip(2).flatten() {
            scores[winner] += 1;
            scores[loser] -= 1;
        }
    }
    scores
}

pub fn input(cards: &[u32]) -> String {
    format!("{}\n{}\n", cards.len(), testkit::spaced(cards))
}
