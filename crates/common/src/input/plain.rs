//! The fast path: a chunk of short numbers and ASCII blanks, with no branch per number.

use crate::cpu::accelerated;

// Bytes parsed at once: enough to keep the loops long, few enough to stay in L1.
pub(super) const CHUNK: usize = 2048;
const BLOCK: usize = 64;
const WORD: usize = 8;
// Numbers taken from a block between two checks. A block holds up to nine of full length.
const STRIDE: usize = 9;
// Numbers from here up do not fit a word together with the blank before them.
const TOO_LONG: u32 = 10_000_000;

pub(super) struct Parser {
    // The chunk, with a word of blanks before it and a block of them behind.
    text: [u8; WORD + CHUNK + BLOCK],
    // The eight bytes that end each number.
    words: [u64; CHUNK / 2 + STRIDE],
    values: [u32; CHUNK / 2],
}

impl Parser {
    pub fn new() -> Self {
        Self {
            text: [0; WORD + CHUNK + BLOCK],
            words: [0; CHUNK / 2 + STRIDE],
            values: [0; CHUNK / 2],
        }
    }

    /// The numbers in `chunk`: `None` if it is empty, odd, or strays from `min..=max`.
    pub fn parse(&mut self, chunk: &[u8], min: u32, max: u32) -> Option<&[u32]> {
        accelerated(
            #[inline(always)]
            move || self.parse_on_any_processor(chunk, min, max),
        )
    }

    #[inline(always)]
    fn parse_on_any_processor(&mut self, chunk: &[u8], min: u32, max: u32) -> Option<&[u32]> {
        // Folds rather than `all`, here and below: a loop with no early exit is vectorised.
        if !chunk.iter().fold(!chunk.is_empty(), |plain, &byte| plain & is_plain(byte)) {
            return None;
        }
        self.text[WORD..][..chunk.len()].copy_from_slice(chunk);
        self.text[WORD + chunk.len()..][..BLOCK].fill(0);
        let count = self.collect_words(chunk.len());

        let values = &mut self.values[..count];
        for (value, &word) in values.iter_mut().zip(&self.words) {
            *value = trailing_number(word);
        }
        let (least, greatest) = values.iter().fold((min, 0), |(a, b), &n| (a.min(n), b.max(n)));
        (min <= least && greatest <= max.min(TOO_LONG - 1)).then_some(values)
    }

    #[inline(always)]
    fn collect_words(&mut self, length: usize) -> usize {
        // A pass of its own, so that the loop below never waits for a mask.
        let (mut ends, mut carry) = ([0; CHUNK / BLOCK + 1], 0);
        let ends = &mut ends[..=length / BLOCK];
        for (ends, block) in ends.iter_mut().zip(self.text[WORD..].chunks_exact(BLOCK)) {
            let digits = digit_mask(block);
            *ends = !digits & (digits << 1 | carry);
            carry = digits >> (BLOCK - 1);
        }
        let mut count = 0;
        for (block, mut ends) in ends.iter().copied().enumerate() {
            let window = &self.text[block * BLOCK..][..WORD + BLOCK];
            let mut next = count;
            count += ends.count_ones() as usize;
            // Surplus words are junk that the next block overwrites: cheaper than a branch each.
            while next < count {
                for word in &mut self.words[next..][..STRIDE] {
                    *word = word_at(window, ends.trailing_zeros() as usize);
                    ends &= ends.wrapping_sub(1);
                }
                next += STRIDE;
            }
        }
        count
    }
}

/// The start of `bytes` that holds at most `wanted` numbers and ends where a number surely does.
pub(super) fn chunk(bytes: &[u8], wanted: usize) -> &[u8] {
    let mut pairs = bytes[..bytes.len().min(2 * wanted.min(CHUNK / 2))].windows(2);
    let last = pairs.rposition(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_whitespace());
    &bytes[..last.map_or(0, |last| last + 1)]
}

/// Counts LF, CRLF and lone CR in at most 64 KiB that end with a number.
pub(super) fn line_breaks(chunk: &[u8]) -> usize {
    let mut breaks = count(b'\n', chunk);
    if count(b'\r', chunk) > 0 {
        let pairs = chunk.iter().zip(&chunk[1..]);
        let lone: u16 = pairs.map(|(&a, &b)| u16::from((a == b'\r') & (b != b'\n'))).sum();
        breaks += usize::from(lone);
    }
    breaks
}

// Names memchr's AVX2 searcher, because `memchr_iter` would bring twice the code into a bundle.
#[cfg(target_arch = "x86_64")]
fn count(byte: u8, text: &[u8]) -> usize {
    match memchr::arch::x86_64::avx2::memchr::One::new(byte) {
        Some(searcher) => searcher.count(text),
        None => text.iter().filter(|&&other| other == byte).count(),
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn count(byte: u8, text: &[u8]) -> usize {
    memchr::memchr_iter(byte, text).count()
}

#[inline(always)]
fn is_plain(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

#[inline(always)]
fn word_at(bytes: &[u8], start: usize) -> u64 {
    let mut word = [0; WORD];
    word.copy_from_slice(&bytes[start..][..WORD]);
    u64::from_le_bytes(word)
}

/// The value of the digits that end `word`; at least `TOO_LONG` if all eight are digits.
#[inline(always)]
fn trailing_number(word: u64) -> u32 {
    // An odd eighth digit marks the number as too long. Reversed, the units come first.
    let word = (word | 1).swap_bytes();
    // Of the plain bytes only digits have bit 4. Keep those below the first blank.
    let blanks = !word >> 4 & 0x0101_0101_0101_0101;
    let digits = word & 0x0f0f_0f0f_0f0f_0f0f & blanks.wrapping_sub(1) & !blanks;
    let pairs = (digits + (digits >> 8) * 10) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs + (pairs >> 16) * 100) & 0x0000_ffff_0000_ffff;
    (quads + (quads >> 32) * 10_000) as u32
}

/// One bit for each of 64 plain bytes, set for digits: only they have bit 4.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
fn digit_mask(block: &[u8]) -> u64 {
    use std::arch::x86_64::*;
    let mut mask = 0;
    for bytes in block.chunks_exact(16).rev() {
        // SAFETY: SSE2 is enabled, and the unaligned load reads exactly the 16 `bytes`.
        let bits =
            unsafe { _mm_movemask_epi8(_mm_slli_epi16(_mm_loadu_si128(bytes.as_ptr().cast()), 3)) };
        mask = mask << 16 | bits as u64;
    }
    mask
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use portable_digit_mask as digit_mask;

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn portable_digit_mask(block: &[u8]) -> u64 {
    block.chunks_exact(WORD).rev().fold(0, |mask, bytes| {
        let flags = word_at(bytes, 0) >> 4 & 0x0101_0101_0101_0101;
        // The product carries flag i to bit 56 + i.
        mask << 8 | flags.wrapping_mul(0x0102_0408_1020_4080) >> 56
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{collection::vec, prelude::*, sample::select};

    const PLAIN: &[u8] = b"0123456789 \t\n\x0b\x0c\r";

    #[test]
    fn only_digits_and_ascii_blanks_are_plain() {
        assert!((0..=u8::MAX).all(|byte| is_plain(byte) == PLAIN.contains(&byte)));
    }

    #[test]
    fn every_number_that_fits_a_word_is_read_and_the_rest_are_flagged() {
        let mut digits = itoa::Buffer::new();
        for number in 0..TOO_LONG + 1000 {
            let (mut bytes, digits) = (*b"9 87\r\n6 ", digits.format(number).as_bytes());
            bytes.rotate_left(digits.len());
            bytes[WORD - digits.len()..].copy_from_slice(digits);
            assert_eq!(trailing_number(word_at(&bytes, 0)).min(TOO_LONG), number.min(TOO_LONG));
        }
        assert!(trailing_number(word_at(b"00000001", 0)) >= TOO_LONG);
    }

    proptest! {
        #![proptest_config(testkit::seeded(300))]

        #[test]
        fn both_masks_mark_the_digits(block in vec(select(PLAIN), BLOCK)) {
            let naive = (0..BLOCK).map(|bit| u64::from(block[bit].is_ascii_digit()) << bit).sum::<u64>();
            prop_assert_eq!((digit_mask(&block), portable_digit_mask(&block)), (naive, naive));
        }

        #[test]
        fn clean_text_stays_on_the_fast_path(numbers in vec(0..TOO_LONG, 1..250)) {
            let text = testkit::spaced(&numbers);
            let mut parser = Parser::new();
            prop_assert_eq!(parser.parse(text.as_bytes(), 0, TOO_LONG), Some(&numbers[..]));
            prop_assert_eq!(parser.parse_on_any_processor(text.as_bytes(), 0, TOO_LONG), Some(&numbers[..]));
        }
    }
}
