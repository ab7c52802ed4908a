//! Converts many short numbers at once: a chunk of text at a time, with no branch per number.
//!
//! If anything is unusual, like a sign, an eighth digit or a value out of range, it gives up on the
//! whole chunk. So it never has to know a line number.

use super::blanks::{blank_mask, is_ascii_blank, BLOCK};
use crate::cpu::accelerated;
use std::ops::{Range, RangeInclusive};

/// Bytes looked at in one go: enough to keep the loops long, few enough to stay in L1.
const CHUNK: usize = 4096;
/// The bytes of a `u64`.
const WORD: usize = 8;
/// Numbers taken from a block between two checks. A block holds about nine of six digits.
const STRIDE: usize = 10;
/// Numbers from here up do not fit in a word together with the blank before them.
const TOO_LONG: u32 = 10_000_000;

// The eight bytes before the end of each number are copied out as one word. Then each word loses
// what stands before its number, and its digits are joined:
//
//     text     1 2 3 4 5 _ 6 7 8 _ 9 0 _          `_` is a blank
//     words    . . . 1 2 3 4 5    2 3 4 5 _ 6 7 8    5 _ 6 7 8 _ 9 0
//     values             12345                678                 90
#[derive(Default)]
pub struct Batch {
    words: Vec<u64>,
    values: Vec<u32>,
}

/// A chunk that has no numbers, or one that is unusual or out of range.
#[derive(Debug, PartialEq)]
pub struct Unusual {
    /// How many tokens the chunk has.
    pub tokens: usize,
}

/// The length of the start of `bytes` that holds at most `wanted` numbers and ends with the blank
/// behind one.
pub fn chunk_length(bytes: &[u8], wanted: usize) -> usize {
    // A number and its blank take at least two bytes.
    let longest = 2 * wanted.min(CHUNK / 2);
    let mut pairs = bytes[..bytes.len().min(longest)].windows(2);
    let last = pairs.rposition(|pair| pair[0].is_ascii_digit() && is_ascii_blank(pair[1]));
    last.map_or(0, |at| at + 2)
}

impl Batch {
    /// The numbers in `text[chunk]`, which needs a margin on each side.
    pub fn parse(
        &mut self,
        text: &[u8],
        chunk: Range<usize>,
        allowed: RangeInclusive<u32>,
    ) -> Result<&[u32], Unusual> {
        if chunk.is_empty() {
            return Err(Unusual { tokens: 0 });
        }
        accelerated(
            #[inline(always)]
            move || {
                self.copy_words(&text[chunk.start - WORD..], chunk.len());
                let tokens = self.words.len();
                // `convert` takes eight at a time.
                self.words.resize((tokens + 7) / 8 * 8, 0);
                self.values.resize(self.words.len(), 0);
                convert(&self.words, &mut self.values);
                let values = &self.values[..tokens];
                let is_usual = is_plain(&text[chunk]) && all_fit(values, allowed);
                is_usual.then_some(values).ok_or(Unusual { tokens })
            },
        )
    }

    /// Copies the word before each token's end. `text` starts one word before the chunk.
    #[inline(always)]
    fn copy_words(&mut self, text: &[u8], length: usize) {
        // The masks have a pass of their own, so that the loop below never waits for one.
        let mut masks = [0; CHUNK / BLOCK + 1];
        let masks = &mut masks[..=length / BLOCK];
        for (blanks, block) in masks.iter_mut().zip(text[WORD..].chunks_exact(BLOCK)) {
            *blanks = blank_mask(block);
        }
        // What lies beyond the chunk ends no number.
        masks[length / BLOCK] &= (1 << (length % BLOCK)) - 1;

        // A token ends at a blank that follows one of its bytes. With the lowest bit on the left:
        //
        //     block            7 _ 1 2 _ _ 3 _
        //     blanks           0 1 0 0 1 1 0 1
        //     follows_token    c 1 0 1 1 0 0 1     `c` is carried over from the block before
        //     ends             0 1 0 0 1 0 0 1
        let mut carry = 0;
        self.words.clear();
        for (&blanks, window) in masks.iter().zip(text.windows(WORD + BLOCK).step_by(BLOCK)) {
            let follows_token = !blanks << 1 | carry;
            carry = !blanks >> (BLOCK - 1);
            push_words(&mut self.words, window, blanks & follows_token);
        }
    }
}

/// For each set bit `i` of `ends`, pushes the word that starts at `window[i]`. The window starts
/// one word before its block, so that is the word before the end.
#[inline(always)]
fn push_words(words: &mut Vec<u64>, window: &[u8], mut ends: u64) {
    let count = words.len() + ends.count_ones() as usize;
    // Taking some junk and cutting it off is cheaper than a branch for each number.
    while words.len() < count {
        words.extend((0..STRIDE).map(|_| {
            let word = &window[ends.trailing_zeros() as usize..][..WORD];
            // This clears the lowest set bit.
            ends &= ends.wrapping_sub(1);
            u64::from_le_bytes(word.try_into().expect("the lengths agree"))
        }));
    }
    words.truncate(count);
}

// These two are folds, because only a loop with no early exit is vectorised.
#[inline(always)]
fn is_plain(text: &[u8]) -> bool {
    text.iter().fold(true, |all, &byte| all & (byte.is_ascii_digit() | is_ascii_blank(byte)))
}

#[inline(always)]
fn all_fit(values: &[u32], allowed: RangeInclusive<u32>) -> bool {
    let widen = |(least, most): (u32, u32), &value: &u32| (least.min(value), most.max(value));
    let (least, most) = values.iter().fold((u32::MAX, 0), widen);
    *allowed.start() <= least && most <= *allowed.end() && most < TOO_LONG
}

/// Gives each word's [`trailing_number`]. The lengths are multiples of 8.
fn convert(words: &[u64], values: &mut [u32]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: AVX2 was just detected.
        return unsafe { convert_with_avx2(words, values) };
    }
    values.iter_mut().zip(words).for_each(|(value, &word)| *value = trailing_number(word));
}

/// The value of the digits that end `word`, or at least [`TOO_LONG`] for eight digits.
fn trailing_number(word: u64) -> u32 {
    // The first byte lies lowest in the word. If it is an eighth digit, it is made odd, so that
    // even a 0 marks the number as too long.
    let step = |value, byte| if byte < b'0' { 0 } else { 10 * value + u32::from(byte & 0x0f) };
    (word | 1).to_le_bytes().into_iter().fold(0, step)
}

/// # Safety
///
/// The processor must have AVX2.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn convert_with_avx2(words: &[u64], values: &mut [u32]) {
    use std::arch::x86_64::*;
    // `trailing_number` on four words at once. For one of them:
    //
    //     text      9 8 _ 1 2 3 4 5
    //     before    x x x . . . . .     a blank, and all that stands before it
    //     digits    0 0 0 1 2 3 4 5
    //     twos       00  01  23  45     each pair is 10 × left + right
    //     fours        0001    2345     100 × left + right
    //     number          00012345      10,000 × left + right
    let fours_of = |words: &[u64]| {
        let text = _mm256_loadu_si256(words[..4].as_ptr().cast());
        // Each blank is spread over all the bytes before it in its word.
        let mut before = _mm256_cmpgt_epi8(_mm256_set1_epi8(b'0' as i8), text);
        for bits in [8, 16, 32] {
            before = _mm256_or_si256(before, _mm256_srlv_epi64(before, _mm256_set1_epi64x(bits)));
        }
        let kept = _mm256_andnot_si256(before, _mm256_set1_epi8(0x0f));
        let digits = _mm256_and_si256(_mm256_or_si256(text, _mm256_set1_epi64x(1)), kept);
        let twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
        _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100))
    };
    for (words, values) in words.chunks_exact(8).zip(values.chunks_exact_mut(8)) {
        // Packing leaves the numbers in the order 0 1 4 5 2 3 6 7, so the middle pairs are swapped.
        let fours = _mm256_packus_epi32(fours_of(words), fours_of(&words[4..]));
        let numbers = _mm256_madd_epi16(fours, _mm256_set1_epi32(1 << 16 | 10_000));
        let in_order = _mm256_permute4x64_epi64(numbers, 0b11_01_10_00);
        _mm256_storeu_si256(values.as_mut_ptr().cast(), in_order);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{collection::vec, prelude::*};

    #[test]
    fn every_number_that_fits_a_word_is_read_and_the_rest_are_flagged() {
        let word_of = |number: u32| {
            let mut digits = itoa::Buffer::new();
            let (mut bytes, digits) = (*b"9 87\r\n6 ", digits.format(number).as_bytes());
            bytes.rotate_left(digits.len());
            bytes[WORD - digits.len()..].copy_from_slice(digits);
            u64::from_le_bytes(bytes)
        };
        for first in (0..TOO_LONG + 1000).step_by(8) {
            let numbers: [u32; 8] = std::array::from_fn(|index| first + index as u32);
            let (words, mut values) = (numbers.map(word_of), [0; 8]);
            convert(&words, &mut values);
            assert_eq!(values, words.map(trailing_number));
            assert_eq!(values.map(|value| value.min(TOO_LONG)), numbers.map(|it| it.min(TOO_LONG)));
        }
        assert!(trailing_number(u64::from_le_bytes(*b"00000001")) >= TOO_LONG);
    }

    proptest! {
        #![proptest_config(testkit::seeded(300))]

        #[test]
        fn clean_text_stays_on_the_fast_path(numbers in vec(0..TOO_LONG, 1..250)) {
            let (text, margin) = (testkit::spaced(&numbers), " ".repeat(BLOCK));
            let (padded, mut batch) = (format!("{margin}{text} {margin}"), Batch::default());
            let parsed = batch.parse(padded.as_bytes(), BLOCK..BLOCK + text.len() + 1, 0..=TOO_LONG);
            prop_assert_eq!(parsed, Ok(&numbers[..]));
        }
    }
}
