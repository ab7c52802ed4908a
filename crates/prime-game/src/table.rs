//! One table that tells both whether a number is prime and whether it has been said.

use common::sieve::Sieve;

/// The rule that applies to a number. Its value is the number's two bits in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// The opponent is paid.
    NotPrime = 0b00,
    /// The speaker is fined.
    Repeated = 0b01,
    /// The prime goes on the speaker's record.
    Recorded = 0b11,
}

/// Two bits for each slot of the sieve, side by side so that a turn touches one cache line.
/// Even slots fill the first half of the table, and odd slots the second.
#[derive(Default)]
pub(crate) struct Table {
    bytes: Vec<u8>,
}

impl Table {
    pub fn new(limit: u32) -> Self {
        let mut bytes = Sieve::new(limit).into_bytes();
        let half = bytes.len();
        bytes.resize(2 * half, 0);
        let (even, odd) = bytes.split_at_mut(half);
        for (even, odd) in even.iter_mut().zip(odd) {
            (*even, *odd) = ((*even & 0x55) * 0b11, (*even >> 1 & 0x55) * 0b11);
        }
        Self { bytes }
    }

    /// Where the bits of `number` start.
    #[inline(always)]
    pub fn place(&self, number: u32) -> u32 {
        let slot = Sieve::slot(number);
        (slot & !1) + slot % 2 * (4 * self.bytes.len() as u32)
    }

    /// Returns the rule for the number at `place`, and marks it as said.
    #[inline(always)]
    pub fn say(&mut self, place: u32) -> usize {
        let (byte, shift) = (&mut self.bytes[place as usize / 8], place % 8);
        let bits = usize::from(*byte) >> shift & 0b11;
        *byte &= !(0b10 << shift);
        bits
    }
}
