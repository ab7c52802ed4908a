//! Finds where all the tokens of a chunk end, with no branch per token. Both fast paths start here.
//!
//! Once the ends are known, each token can be read without waiting for the one before it.

use super::blanks::{find_blanks, is_plain, BLOCK, WORD};
use super::cursor::MARGIN;

/// Bytes looked at in one go: enough to keep the loops long, few enough to stay in L1.
pub const CHUNK: usize = 4096;
/// The most tokens that a chunk gives, junk included.
pub const SLOTS: usize = CHUNK / 2 + STRIDE;
/// Tokens taken from a block between two checks. A block holds about nine of six digits.
const STRIDE: usize = 10;

/// Fills a slot for each token of `text` whose blank lies within `length` bytes. Returns how
/// many there are, and whether the chunk has only digits and blanks.
///
/// `text` has its margins, `length` is at most a [`CHUNK`], and there are [`SLOTS`] slots. `take`
/// gets the offset of a token's end, and the eight bytes before it.
#[inline(always)]
pub fn collect<T>(
    text: &[u8],
    length: usize,
    slots: &mut [T],
    take: impl Fn(usize, &[u8]) -> T,
) -> (usize, bool) {
    // A pass of its own, so that the loop below never waits for a mask.
    let (mut masks, mut carry) = ([0; CHUNK / BLOCK + 1], 0);
    let masks = &mut masks[..=length / BLOCK];
    let (whole, rest) = text[MARGIN..].split_at(length / BLOCK * BLOCK);
    let is_plain =
        find_blanks(whole, &mut masks[..length / BLOCK]) & is_plain(&rest[..length % BLOCK]);
    find_blanks(rest, &mut masks[length / BLOCK..]);
    // What lies beyond `length` ends no token.
    masks[length / BLOCK] &= (1 << (length % BLOCK)) - 1;

    let mut count = 0;
    let windows = text[MARGIN - WORD..].windows(WORD + BLOCK).step_by(BLOCK);
    for (block, (&blanks, window)) in masks.iter().zip(windows).enumerate() {
        let mut ends = blanks & (!blanks << 1 | carry);
        carry = !blanks >> (BLOCK - 1);
        let mut next = count;
        count += ends.count_ones() as usize;
        // The extra slots get junk, which the next block overwrites. That is cheaper than a branch.
        while next < count {
            for slot in &mut slots[next..][..STRIDE] {
                let end = ends.trailing_zeros() as usize;
                *slot = take(block * BLOCK + end, &window[end..][..WORD]);
                ends &= ends.wrapping_sub(1);
            }
            next += STRIDE;
        }
    }
    (count, is_plain)
}
