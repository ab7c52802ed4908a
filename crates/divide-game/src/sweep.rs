//! Counts divisors and multiples in a table that has `k * p`, for its largest prime `p`, in
//! row `k` and column `p`.

use crate::lanes::{lanes_from, Lanes, Mask, LANES};
use crate::{lattice::Lattice, set::Set};
use common::sieve::Sieve;

#[derive(Clone, Copy, Default)]
struct Counts {
    multiples: Lanes,
    divisors: Lanes,
}

/// A row that is a card, and its wins in later columns than its own.
struct HeldRow {
    row: u16,
    card: u32,
    wins: i32,
}

/// Sixteen columns of the table.
struct Block {
    primes: [u32; LANES],
    // How many columns precede them.
    start: usize,
    // For each row, which cells are cards.
    cards: Vec<Mask>,
    counts: Vec<Counts>,
}

/// The score of each held card, by rank.
#[inline(always)]
pub(crate) fn scores(held: &Set, highest: u32) -> Vec<i32> {
    let sieve = Sieve::new(highest);
    let small: Vec<u32> = sieve.primes().take_while(|&p| p * p <= highest).collect();
    let mut lattice = Lattice::new(highest, &small);
    let rows = lattice.rows.len();
    let (cards, counts) = (vec![0; rows + 3], vec![Counts::default(); rows]);
    let mut block = Block { primes: [0; LANES], start: 0, cards, counts };
    let mut scores = vec![0; held.rank(highest) + 1];
    let mut held_rows = Vec::with_capacity(rows);
    for (&card, row) in lattice.rows.iter().zip(0..).filter(|row| held.contains(*row.0)) {
        held_rows.push(HeldRow { row, card, wins: 0 });
    }
    let mut primes = sieve.primes();
    loop {
        for lane in &mut block.primes {
            *lane = primes.next().unwrap_or(highest + 1);
        }
        if block.primes[0] > highest {
            break;
        }
        lattice.truncate(highest / block.primes[0]);
        block.load(&lattice, held, highest);
        block.sum(&lattice, &mut held_rows);
        block.score(&lattice.rows, held, &mut scores);
        block.start += LANES;
    }
    for HeldRow { card, wins, .. } in held_rows {
        scores[held.rank(card)] += wins;
    }
    scores
}

impl Block {
    /// Starts both counts at 1 in every cell that is a card.
    #[inline(always)]
    fn load(&mut self, Lattice { rows, depths, .. }: &Lattice, held: &Set, highest: u32) {
        self.cards[rows.len()..][..3].fill(0);
        let mut width = LANES;
        for (index, (&row, &depth)) in rows.iter().zip(depths).enumerate() {
            let mut cards = 0;
            for &prime in self.primes.iter().rev() {
                cards = 2 * cards + u32::from(held.contains(row.wrapping_mul(prime)));
            }
            // A row's cells run from its own largest prime to the last that keeps it in range.
            while u64::from(row) * u64::from(self.primes[width - 1]) > highest.into() {
                width -= 1;
            }
            let cards =
                cards as Mask & lanes_from(depth.into(), self.start + 1) & !lanes_from(width, 0);
            let ones = Lanes::ones(cards);
            self.cards[index] = cards;
            self.counts[index] = Counts { multiples: ones, divisors: ones };
        }
    }

    /// Carries multiples down the lattice and divisors up it.
    #[inline(always)]
    fn sum(&mut self, Lattice { rows, depths, edges }: &Lattice, held_rows: &mut [HeldRow]) {
        let counts = &mut self.counts[..rows.len()];
        for edge in edges.iter().rev() {
            let above = counts[usize::from(edge.multiple)].multiples;
            counts[usize::from(edge.divisor)].multiples.add(above);
        }
        // The card `k` divides `k * p` too. Where `p` divides `k`, it has a cell that says so.
        for HeldRow { row, wins, .. } in held_rows {
            let Some(counts) = counts.get_mut(usize::from(*row)) else { break };
            let later = Lanes::ones(lanes_from(depths[usize::from(*row)].into(), self.start));
            *wins += counts.multiples.sum(later);
            counts.divisors.add(later);
        }
        for edge in edges {
            let below = counts[usize::from(edge.divisor)].divisors;
            counts[usize::from(edge.multiple)].divisors.add(below);
        }
    }

    #[inline(always)]
    fn score(&self, rows: &[u32], held: &Set, scores: &mut [i32]) {
        let counts = &self.counts[..rows.len()];
        // Four rows to a word, so that running out of cards is rarely mispredicted.
        for (word, masks) in self.cards[..rows.len() + 3].chunks_exact(4).enumerate() {
            let mut cells = masks.iter().rev().fold(0, |all, &row| all << LANES | u64::from(row));
            while cells != 0 {
                let cell = 64 * word + cells.trailing_zeros() as usize;
                cells &= cells - 1;
                let (row, lane) = (cell / LANES, cell % LANES);
                // The card is in both counts, so it cancels.
                let points = counts[row].multiples.get(lane) - counts[row].divisors.get(lane);
                scores[held.rank(rows[row] * self.primes[lane])] = points;
            }
        }
    }
}
