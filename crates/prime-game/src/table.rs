//! One table that tells both whether a number is prime and whether it has been said.

use common::{memory::grow, sieve::Sieve};

/// Numbers that are looked up together: enough for long loops, few enough to stay in L1.
pub const BATCH: usize = 1024;
/// Lookups between two checks for the end of the batch.
const STEP: usize = 8;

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
pub struct Table {
    bytes: Vec<u8>,
    // For each number of a batch: its byte, all bits but its upper one, and what that byte held.
    indices: [u32; BATCH],
    keeps: [u8; BATCH],
    found: [u8; BATCH],
    rules: [Rule; BATCH],
}

impl Table {
    pub fn new(limit: u32) -> Self {
        let mut bytes = Sieve::new(limit).into_bytes();
        let half = bytes.len();
        grow(&mut bytes, 2 * half, 0);
        let (even, odd) = bytes.split_at_mut(half);
        // Times 0b11, each prime's bit becomes `Recorded`.
        for (even, odd) in even.iter_mut().zip(odd) {
            (*even, *odd) = ((*even & 0x55) * 0b11, (*even >> 1 & 0x55) * 0b11);
        }
        let rules = [Rule::NotPrime; BATCH];
        Self { bytes, indices: [0; BATCH], keeps: [0; BATCH], found: [0; BATCH], rules }
    }

    /// Says up to a batch of `numbers` within the limit, and gives the rule for each.
    ///
    /// It is three loops because the first and the last are vectorised, and the second cannot be.
    #[inline(always)]
    pub fn say(&mut self, numbers: &[u32]) -> &[Rule] {
        let Self { bytes, indices, keeps, found, rules } = self;
        let (bytes, count) = (&mut bytes[..], numbers.len());
        for ((index, keep), &number) in indices.iter_mut().zip(&mut *keeps).zip(numbers) {
            // `min` changes nothing, but spares a check that would stop the vectoriser.
            let slot = Sieve::slot(number.min(Sieve::MAX_LIMIT));
            *index = slot / 8 + slot % 2 * (bytes.len() as u32 / 2);
            *keep = !(0b10u32 << (slot & 6)) as u8;
        }

        // Clearing the upper bit turns `Recorded` into `Repeated`, and changes no other rule.
        let padded = (count + STEP - 1) / STEP * STEP;
        keeps[count..padded].fill(u8::MAX);
        for start in (0..padded).step_by(STEP) {
            for turn in start..start + STEP {
                let byte = &mut bytes[indices[turn] as usize];
                (found[turn], *byte) = (*byte, *byte & keeps[turn]);
            }
        }

        for ((rule, &byte), &keep) in rules[..count].iter_mut().zip(&*found).zip(&*keeps) {
            *rule = match (byte & !keep != 0, byte & !keep >> 1 != 0) {
                (true, _) => Rule::Recorded,
                (false, true) => Rule::Repeated,
                (false, false) => Rule::NotPrime,
            };
        }
        &rules[..count]
    }
}
