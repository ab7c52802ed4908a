//! One table that tells both whether a number is prime and whether it has been said.
//!
//! The [sieve](common::sieve) has one bit, called a slot, for each number that may be prime. This
//! table has two bits for each slot, so one byte of the sieve becomes two. Its even slots go to the
//! first half of the table, and its odd slots to the second half.
//!
//! Here are the numbers from 30 to 59, after 47 has been said:
//!
//! ```text
//! slot % 8      7   6   5   4   3   2   1   0
//! number       59  53  49  47  43  41  37  31
//! sieve         1   1   0   1   1   1   1   1      at slot / 8
//!
//! first half       53      47      41      31
//!                  11      01      11      11      at slot / 8
//! second half  59      49      43      37
//!              11      00      11      11          at slot / 8 + half
//! ```
//!
//! Now someone says 41. Its slot is even, so it is in the first half. `slot & 6` is 2, so its two
//! bits start at bit 2.
//!
//! ```text
//! byte                  11 01 11 11
//! keep                  11 11 01 11     every bit but the upper bit of 41
//! byte & !keep          00 00 10 00     not 0, so 41 is a new prime
//! byte & (!keep >> 1)   00 00 01 00     the lower bit; alone, it would mean a repeated prime
//! byte & keep           11 01 01 11     is written back: 41 has been said
//! ```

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

/// The two bits of a slot are in the same byte, so that a turn needs only one load.
pub struct Table {
    bytes: Vec<u8>,
    // For each number of a batch: the index of its byte, its mask, and what the byte held.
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
        // 0x55 picks every second bit. Multiplying by 0b11 turns each 1 into `Recorded`.
        for (even, odd) in even.iter_mut().zip(odd) {
            (*even, *odd) = ((*even & 0x55) * 0b11, (*even >> 1 & 0x55) * 0b11);
        }
        let rules = [Rule::NotPrime; BATCH];
        Self { bytes, indices: [0; BATCH], keeps: [0; BATCH], found: [0; BATCH], rules }
    }

    /// Says up to a batch of `numbers` within the limit, and gives the rule for each.
    ///
    /// There are three loops, because the first and the last can be vectorised and the second cannot.
    #[inline(always)]
    pub fn say(&mut self, numbers: &[u32]) -> &[Rule] {
        let Self { bytes, indices, keeps, found, rules } = self;
        let (bytes, count) = (&mut bytes[..], numbers.len());
        for ((index, keep), &number) in indices.iter_mut().zip(&mut *keeps).zip(numbers) {
            // `min` changes nothing, but it removes a check that would prevent vectorising.
            let slot = Sieve::slot(number.min(Sieve::MAX_LIMIT));
            *index = slot / 8 + slot % 2 * (bytes.len() as u32 / 2);
            *keep = !(0b10u32 << (slot & 6)) as u8;
        }

        // Whole steps are unrolled. The turns that fill the last one keep every bit, so do nothing.
        let padded = (count + STEP - 1) / STEP * STEP;
        keeps[count..padded].fill(u8::MAX);
        // Clearing the upper bit turns `Recorded` into `Repeated`, and changes no other rule.
        for start in (0..padded).step_by(STEP) {
            for turn in start..start + STEP {
                let byte = &mut bytes[indices[turn] as usize];
                (found[turn], *byte) = (*byte, *byte & keeps[turn]);
            }
        }

        for ((rule, &byte), &keep) in rules[..count].iter_mut().zip(&*found).zip(&*keeps) {
            *rule = match (byte & !keep != 0, byte & (!keep >> 1) != 0) {
                (true, _) => Rule::Recorded,
                (false, true) => Rule::Repeated,
                (false, false) => Rule::NotPrime,
            };
        }
        &rules[..count]
    }
}
