//! The statement, played literally: a position is lost if no move leads to a lost one.

/// Whether each position up to `limit` is lost for the player to move. Index 0 means nothing.
pub fn losing(limit: u32) -> Vec<bool> {
    let limit = limit as usize;
    let mut losing = vec![false; limit + 1];
    for position in (1..=limit).rev() {
        let wins = |step: usize| position + step <= limit && losing[position + step];
        let mut small = (1..).take_while(|step| step * step <= position);
        losing[position] =
            !small.any(|step| position % step == 0 && (wins(step) || wins(position / step)));
    }
    losing
}

pub fn winner(limit: u32) -> &'static str {
    if losing(limit)[1] {
        "Ringo"
    } else {
        "Kali"
    }
}
