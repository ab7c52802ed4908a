//! How many cards divide each number, and how many it divides.
//!
//! The odd primes go along each row. Times 2, a number keeps its index and moves to the next row,
//! so the pass of 2 adds whole rows, with vector instructions.
//!
//! There is one table, since a second would cost more in page faults than filling this one again.
//! It is [`Held`], then [`Divisors`], then [`Multiples`], and each step uses up the one before.

use crate::table::{Place, Table};
use crate::zeta;
use std::{hint::black_box, mem::replace};

/// Cards whose places are worked out together, in one vectorised loop.
const BATCH: usize = 256;

/// 1 for a card, and 0 for any other number.
pub struct Held(Table);

/// For each number, how many cards divide it.
pub struct Divisors {
    table: Table,
    highest: u32,
    /// For each row, the part of the multiples that was counted on the way.
    cards_above: Vec<Vec<u32>>,
}

/// For each number, how many cards it divides.
pub struct Multiples {
    /// Up to 255, which stands for that or more.
    table: Table,
    /// The exact counts at the start of each row.
    wide: Vec<Vec<u32>>,
}

impl Held {
    pub fn new() -> Self {
        Self(Table::new())
    }

    pub fn contains(&self, number: u32) -> bool {
        self.0[Place::of(number)] == 1
    }

    /// Marks `cards` up to the first that is marked already, and returns its index.
    #[inline(always)]
    pub fn insert(&mut self, cards: &[u32]) -> Option<usize> {
        let (table, mut places) = (&mut self.0, [Place::of(1); BATCH]);
        for (batch, cards) in cards.chunks(BATCH).enumerate() {
            let places = &mut places[..cards.len()];
            places.iter_mut().zip(cards).for_each(|(place, &card)| *place = Place::of(card));
            // A loop that only reads lets its cache misses overlap, and the next finds them done: 1%.
            black_box(places.iter().fold(0, |any, &place| any | table[place]));
            if let Some(index) = places.iter().position(|&place| replace(&mut table[place], 1) == 1)
            {
                return Some(batch * BATCH + index);
            }
        }
        None
    }

    /// No card is above `highest`, and `odd_primes` are those up to it.
    #[inline(always)]
    pub fn count_divisors(self, highest: u32, odd_primes: &[u32]) -> Divisors {
        let (Self(mut table), mut cards_above) = (self, Vec::new());
        let mut halves: &[u8] = &[];
        for row in table.rows(highest) {
            cards_above.push(zeta::large_primes(row, odd_primes));
            zeta::small_primes_up(row, odd_primes);
            // A number's divisors are those in its own row, and all those of its half.
            row.iter_mut().zip(halves).for_each(|(count, half)| *count += half);
            halves = row;
        }
        Divisors { table, highest, cards_above }
    }
}

impl Divisors {
    #[inline(always)]
    pub fn of(&self, number: Place) -> u8 {
        self.table[number]
    }

    /// `cards` are those that were held.
    #[inline(always)]
    pub fn count_multiples(self, cards: &[Place], odd_primes: &[u32]) -> Multiples {
        let Self { mut table, highest, cards_above } = self;
        table.rows(highest).into_iter().for_each(|row| row.fill(0));
        cards.iter().for_each(|&card| table[card] = 1);

        let (mut doubles, mut wide): (&[u8], Vec<Vec<u32>>) = (&[], Vec::new());
        for (row, cards_above) in table.rows(highest).into_iter().zip(cards_above).rev() {
            // A number's multiples are its odd ones, and all those of its double.
            let mut exact = zeta::small_primes_down(row, &cards_above, odd_primes);
            exact
                .iter_mut()
                .zip(wide.last().into_iter().flatten())
                .for_each(|(count, double)| *count += double);
            let (start, rest) = row.split_at_mut(exact.len());
            start.iter_mut().zip(&exact).for_each(|(count, &exact)| *count = exact.min(255) as u8);
            let doubles_of_rest = doubles.get(exact.len()..).unwrap_or_default();
            rest.iter_mut().zip(doubles_of_rest).for_each(|(count, double)| *count += double);
            wide.push(exact);
            doubles = row;
        }
        wide.reverse();
        Multiples { table, wide }
    }
}

impl Multiples {
    #[inline(always)]
    pub fn of(&self, number: Place) -> u32 {
        match self.table[number] {
            255 => {
                let (row, index) = number.row_and_index();
                self.wide[row][index]
            }
            count => count.into(),
        }
    }
}
