//! A byte for every number, in a row for each power of two.

use std::ops::{Index, IndexMut};

/// A power of two above every card.
const SIZE: usize = 1 << 20;
const _: () = assert!((crate::CARD.max as usize) < SIZE);

/// Row `r` holds the numbers 2ʳ × 1, 2ʳ × 3, 2ʳ × 5 and so on. Row 0 is the upper half of the
/// bytes, row 1 is the quarter below it, and so on.
pub struct Table(Box<[u8; SIZE]>);

/// Where a number's byte is.
#[derive(Clone, Copy)]
pub struct Place(u32);

impl Place {
    /// `number` is a card.
    #[inline(always)]
    pub fn of(number: u32) -> Self {
        // Shifting out the factors of 2 and one more bit leaves the index. The same shift turns
        // `SIZE` into the start of the row. With a size of 16, 12 becomes 0b1_1100, and its place is 0b11.
        Self(((SIZE as u32 | number) >> number.trailing_zeros()) / 2)
    }

    pub fn row_and_index(self) -> (usize, usize) {
        let start = self.0.ilog2();
        ((SIZE.ilog2() - 1 - start) as usize, (self.0 - (1 << start)) as usize)
    }
}

impl Table {
    pub fn new() -> Self {
        Self(vec![0; SIZE].try_into().expect("the lengths agree"))
    }

    /// The rows, from row 0. Each ends at the last number that is not above `highest`.
    pub fn rows(&mut self, highest: u32) -> Vec<&mut [u8]> {
        let mut rest = &mut self.0[..];
        let next_row = |row: u32| {
            let all = std::mem::take(&mut rest);
            let (lower, upper) = all.split_at_mut(all.len() / 2);
            rest = lower;
            &mut upper[..((highest >> row) as usize + 1) / 2]
        };
        (0..=highest.ilog2()).map(next_row).collect()
    }
}

// `% SIZE` changes no place, but is cheaper than a bounds check.
impl Index<Place> for Table {
    type Output = u8;

    #[inline]
    fn index(&self, place: Place) -> &u8 {
        &self.0[place.0 as usize % SIZE]
    }
}

impl IndexMut<Place> for Table {
    #[inline]
    fn index_mut(&mut self, place: Place) -> &mut u8 {
        &mut self.0[place.0 as usize % SIZE]
    }
}
