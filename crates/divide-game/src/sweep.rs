//! Counts divisors and multiples in a table that has `k * p`, for its largest prime `p`, in
//! row `k` and column `p`.

use crate::lanes::{lanes_from, Lanes, Mask, LANES};
use crate::{lattice::Lattice, probe::probe, scores::Scores, set::Set};
use common::sieve::Sieve;

/// Within a column, no number has 5,000 multiples.
#[derive(Clone, Copy, Default)]
struct Counts {
    multiples: Lanes,
    divisors: Lanes,
}

/// Sixteen columns of the table.
struct Block {
    primes: [u32; LANES],
    /// How many columns precede them.
    start: usize,
    /// For each row, which cells are cards.
    cards: Vec<Mask>,
    counts: Vec<Counts>,
}

#[inline(always)]
pub(crate) fn scores(held: &Set, highest: u32) -> Scores {
    let sieve = Sieve::new(highest);
    let small: Vec<u32> = sieve.primes().take_while(|&p| p * p <= highest).collect();
    let mut lattice = Lattice::new(highest, &small);
    let rows = lattice.rows.len();
    // The rows that are cards themselves, with their wins in later columns than their own.
    let mut held_rows = Vec::with_capacity(rows);
    for (&row, index) in lattice.rows.iter().zip(0..).filter(|row| held.contains(*row.0)) {
        held_rows.push((index, row, 0));
    }
    let (cards, counts) = (vec![0; rows + 3], vec![Counts::default(); rows]);
    let mut block = Block { primes: [0; LANES], start: 0, cards, counts };
    let mut scores = Scores::new(held.rank(highest) + 1);
    let mut primes = sieve.primes();
    loop {
        block.primes.fill_with(|| primes.next().unwrap_or(highest + 1));
        if block.primes[0] > highest {
            break;
        }
        lattice.truncate(highest / block.primes[0]);
        block.load(&lattice, held, highest);
        block.sum(&lattice, &mut held_rows);
        block.score(&lattice.rows, held, &mut scores);
        block.start += LANES;
    }
    for (_, card, wins) in held_rows {
        scores.set(held.rank(card), scores.get(held.rank(card)) + wins);
    }
    scores
}

impl Block {
    /// The lanes after the table's first `depth` columns.
    #[inline(always)]
    fn lanes_after(&self, depth: u8) -> Mask {
        lanes_from(usize::from(depth).saturating_sub(self.start))
    }

    /// Starts both counts at 1 in every cell that is a card.
    #[inline(always)]
    fn load(&mut self, Lattice { rows, depths, .. }: &Lattice, held: &Set, highest: u32) {
        probe(held, rows, &self.primes, &mut self.cards);
        self.cards[rows.len()..][..3].fill(0);
        let mut width = LANES;
        for (index, (&row, depth)) in rows.iter().zip(depths).enumerate() {
            // A row's cells run from its own largest prime to the last that keeps it in range.
            while u64::from(row) * u64::from(self.primes[width - 1]) > highest.into() {
                width -= 1;
            }
            let cards =
                self.cards[index] & self.lanes_after(depth.saturating_sub(1)) & !lanes_from(width);
            let ones = Lanes::ones(cards);
            self.cards[index] = cards;
            self.counts[index] = Counts { multiples: ones, divisors: ones };
        }
    }

    /// Carries multiples down the lattice and divisors up it.
    #[inline(always)]
    fn sum(&mut self, lattice: &Lattice, held_rows: &mut [(u32, u32, i32)]) {
        let counts = &mut self.counts[..];
        for edge in lattice.edges.iter().rev() {
            let above = counts[usize::from(edge.multiple)].multiples;
            counts[usize::from(edge.divisor)].multiples.add(above);
        }
        // The card `k` divides `k * p` too. Where `p` divides `k`, it has a cell that says so.
        for (index, _, wins) in
            held_rows.iter_mut().take_while(|row| row.0 < lattice.rows.len() as u32)
        {
            let later = self.lanes_after(lattice.depths[*index as usize]);
            let counts = &mut self.counts[*index as usize];
            *wins += counts.multiples.sum(later);
            counts.divisors.add(Lanes::ones(later));
        }
        let counts = &mut self.counts[..];
        for edge in &lattice.edges {
            let below = counts[usize::from(edge.divisor)].divisors;
            counts[usize::from(edge.multiple)].divisors.add(below);
        }
    }

    #[inline(always)]
    fn score(&self, rows: &[u32], held: &Set, scores: &mut Scores) {
        let counts = &self.counts[..rows.len()];
        // Four rows to a word, so that running out of cards is rarely mispredicted.
        for (word, masks) in self.cards[..rows.len() + 3].chunks_exact(4).enumerate() {
            let mut cells = masks.iter().rev().fold(0, |all, &row| all << LANES | u64::from(row));
            while cells != 0 {
                let cell = 64 * word + cells.trailing_zeros() as usize;
                cells &= cells - 1;
                let (row, lane) = (cell / LANES, cell % LANES);
                // The card is in both counts, so it cancels.
                let points = counts[row].multiples.0[lane] - counts[row].divisors.0[lane];
                scores.set(held.rank(rows[row] * self.primes[lane]), points.into());
            }
        }
    }
}
