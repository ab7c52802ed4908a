//! Finds where all the tokens of a chunk end, with no branch per token. Both fast paths start here.
//!
//! Once the ends are known, each token can be read without waiting for the one before it.

use super::blanks::{is_ascii_blank, word_at, BLOCK, WORD};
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

/// Gives each of `masks` a bit for every byte of one block of `text`, set for blanks.
/// Returns whether those blocks are plain.
#[inline(always)]
fn find_blanks(text: &[u8], masks: &mut [u64]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.find_blanks(text, masks);
    }
    masks.iter_mut().zip(text.chunks_exact(BLOCK)).for_each(|(mask, block)| *mask = mask_of(block));
    is_plain(&text[..masks.len() * BLOCK])
}

/// Whether there are only digits and blanks.
#[inline(always)]
fn is_plain(text: &[u8]) -> bool {
    // A fold rather than `all`, since a loop with no early exit is vectorised.
    text.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | is_ascii_blank(byte)))
}

fn mask_of(block: &[u8]) -> u64 {
    let flags: [u8; BLOCK] = std::array::from_fn(|index| is_ascii_blank(block[index]).into());
    // The product carries the flag of byte i to bit 56 + i.
    let bits = |bytes: &[u8]| word_at(bytes, 0).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.chunks_exact(WORD).rev().fold(0, |mask, bytes| mask << 8 | bits(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_masks_know_every_byte_in_every_place() {
        for (byte, place) in (0..=u8::MAX).flat_map(|byte| (0..BLOCK).map(move |at| (byte, at))) {
            for mut block in [[b'9'; BLOCK], [b' '; BLOCK]] {
                block[place] = byte;
                let is_blank = |bit: usize| b" \t\n\x0b\x0c\r".contains(&block[bit]);
                let naive = (0..BLOCK).map(|bit| u64::from(is_blank(bit)) << bit).sum();
                let mut masks = [0];
                let is_plain = find_blanks(&block, &mut masks);
                assert_eq!(is_plain, is_blank(place) || byte.is_ascii_digit());
                assert_eq!((masks[0], mask_of(&block)), (naive, naive));
            }
        }
    }
}
