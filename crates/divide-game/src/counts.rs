//! How many cards divide each number, and how many it divides.
//!
//! The passes of the odd primes go along each row. Twice a number has the same index in the next
//! row, so the pass of 2 adds whole rows, with vector instructions.
//!
//! There is only one table, because a second would cost more in page faults than filling this one
//! again. It is first [`Held`], then [`Divisors`], then [`Multiples`]. Each consumes the one before.

use crate::table::{Place, Table};
use crate::zeta;
use std::{iter::zip, mem::replace, ops::AddAssign};

/// 1 for a card, and 0 for any other number.
pub struct Held {
    table: Table,
    batch: Vec<Place>,
}

/// For each number, how many cards divide it.
pub struct Divisors {
    table: Table,
    highest: u32,
    /// For each row and index: how many cards are that number times one large prime.
    large_prime_multiples: Vec<Vec<u32>>,
}

/// For each number, how many cards it divides.
pub struct Multiples {
    /// A count of 255 means 255 or more.
    table: Table,
    /// For each row, the full counts of its first numbers. Only those can have so many multiples.
    head_counts: Vec<Vec<u32>>,
}

impl Held {
    pub fn new() -> Self {
        Self { table: Table::new(), batch: Vec::new() }
    }

    pub fn contains(&self, number: u32) -> bool {
        self.table[Place::of(number)] == 1
    }

    /// Marks `cards` up to the first that is marked already, and returns its index.
    #[inline(always)]
    pub fn insert(&mut self, cards: &[u32]) -> Option<usize> {
        // The places come first, in a loop that is vectorised.
        self.batch.clear();
        self.batch.extend(cards.iter().map(|&card| Place::of(card)));
        self.batch.iter().position(|&place| replace(&mut self.table[place], 1) == 1)
    }

    /// No card is above `highest`, and `odd_primes` are those up to it.
    #[inline(always)]
    pub fn count_divisors(self, highest: u32, odd_primes: &[u32]) -> Divisors {
        let (mut table, mut large_prime_multiples) = (self.table, Vec::new());
        let mut row_of_halves: &[u8] = &[];
        for row in table.rows(highest) {
            // This comes first, while the row still holds a 1 for each card and nothing else.
            large_prime_multiples.push(zeta::large_primes(row, odd_primes));
            zeta::small_primes_up(row, odd_primes);
            // A number's divisors are those in its own row, and all those of its half.
            add_to(row, row_of_halves);
            row_of_halves = row;
        }
        Divisors { table, highest, large_prime_multiples }
    }
}

impl Divisors {
    #[inline]
    pub fn of(&self, number: Place) -> u8 {
        self.table[number]
    }

    /// `cards` are those that were held.
    #[inline(always)]
    pub fn count_multiples(self, cards: &[Place], odd_primes: &[u32]) -> Multiples {
        let Self { mut table, highest, large_prime_multiples } = self;
        table.rows(highest).into_iter().for_each(|row| row.fill(0));
        cards.iter().for_each(|&card| table[card] = 1);

        let mut row_of_doubles: &[u8] = &[];
        let mut head_counts: Vec<Vec<u32>> = Vec::new();
        for (row, by_large) in table.rows(highest).into_iter().zip(large_prime_multiples).rev() {
            // A number's multiples are those in its own row, and all those of its double. The head
            // of the row is counted in 32 bits, and its tail in the bytes of the table.
            let mut head = zeta::small_primes_down(row, &by_large, odd_primes);
            add_to(&mut head, head_counts.last().map_or(&[], Vec::as_slice));
            let (head_bytes, tail) = row.split_at_mut(head.len());
            add_to(tail, row_of_doubles.get(head.len()..).unwrap_or_default());
            zip(head_bytes, &head).for_each(|(byte, &count)| *byte = count.min(255) as u8);
            head_counts.push(head);
            row_of_doubles = row;
        }
        head_counts.reverse();
        Multiples { table, head_counts }
    }
}

impl Multiples {
    #[inline]
    pub fn of(&self, number: Place) -> u32 {
        match self.table[number] {
            255 => {
                let (row, index) = number.row_and_index();
                self.head_counts[row][index]
            }
            count => count.into(),
        }
    }
}

/// Adds `terms` to `sums`, entry by entry, as far as the shorter goes.
#[inline]
fn add_to<T: Copy + AddAssign>(sums: &mut [T], terms: &[T]) {
    zip(sums, terms).for_each(|(sum, &term)| *sum += term);
}
