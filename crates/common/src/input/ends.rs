//! Finds where all the tokens of a chunk end, with no branch per token. Both fast paths start here.
//!
//! Once the ends are known, each token can be read without waiting for the one before it.

use super::blanks::{find_blanks, is_plain, BLOCK, WORD};
use super::cursor::MARGIN;

/// Bytes looked at in one go: enough to keep the loops long, few enough to stay in L1.
pub const CHUNK: usize = 4096;
/// Tokens taken from a block between two checks. A block holds about nine of six digits.
const STRIDE: usize = 10;

/// Adds to `found` one item for each token of `text` whose blank lies within `length` bytes.
/// Returns whether the chunk has only digits and blanks.
///
/// `text` has its margins, and `length` is at most a [`CHUNK`]. `take` gets the offset of a token's
/// end, and the eight bytes before it.
#[inline(always)]
pub fn collect<T>(
    text: &[u8],
    length: usize,
    found: &mut Vec<T>,
    take: impl Fn(usize, &[u8]) -> T,
) -> bool {
    // A pass of its own, so that the loop below never waits for a mask.
    let (mut masks, mut carry) = ([0; CHUNK / BLOCK + 1], 0);
    let masks = &mut masks[..=length / BLOCK];
    let (whole, rest) = text[MARGIN..].split_at(length / BLOCK * BLOCK);
    let starts_plain = find_blanks(whole, &mut masks[..length / BLOCK]);
    find_blanks(rest, &mut masks[length / BLOCK..]);
    // What lies beyond `length` ends no token.
    masks[length / BLOCK] &= (1 << (length % BLOCK)) - 1;

    let windows = text[MARGIN - WORD..].windows(WORD + BLOCK).step_by(BLOCK);
    for (block, (&blanks, window)) in masks.iter().zip(windows).enumerate() {
        let mut ends = blanks & (!blanks << 1 | carry);
        carry = !blanks >> (BLOCK - 1);
        let count = found.len() + ends.count_ones() as usize;
        // Taking some junk and cutting it off is cheaper than a branch for each token.
        while found.len() < count {
            found.extend((0..STRIDE).map(|_| {
                let end = ends.trailing_zeros() as usize;
                ends &= ends.wrapping_sub(1);
                take(block * BLOCK + end, &window[end..][..WORD])
            }));
        }
        found.truncate(count);
    }
    starts_plain && is_plain(&rest[..length % BLOCK])
}
