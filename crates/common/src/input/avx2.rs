//! Finds blanks and converts digits with AVX2, four machine words to a vector.
//!
//! Text is little-endian, so a token's first byte lies lowest in its word, and its last on top. The
//! private functions are `unsafe` only in that they need AVX2: every load and store is in a slice.

use super::blanks::is_ascii_blank;
use std::arch::x86_64::*;

/// Proof that this processor has AVX2, which makes the conversions safe to call.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    /// Gives each of `masks` a bit for every one of 64 bytes of `text`, set for ASCII blanks.
    /// Returns whether all the other bytes are digits.
    pub fn find_blanks(self, text: &[u8], masks: &mut [u64]) -> bool {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { find_blanks(text, masks) }
    }

    /// For each word of digits and blanks, the number that ends it; at least 10⁷ if it has no
    /// blank. The lengths are multiples of 8. Without it, prime-game takes 11% longer.
    pub fn short_numbers(self, words: &[u64], values: &mut [u32]) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { short_numbers(words, values) }
    }

    /// For each of `ends`, the `i64` whose token ends there, or else `other`. `text` starts at
    /// `origin`, and no token ends within its first 32 bytes. The lengths are multiples of 4.
    pub fn integers(self, text: &[u8], origin: u32, ends: &[u32], values: &mut [i64], other: i64) {
        // SAFETY: `self` exists only where AVX2 does.
        unsafe { integers(text, origin, ends, values, other) }
    }
}

#[target_feature(enable = "avx2")]
unsafe fn find_blanks(text: &[u8], masks: &mut [u64]) -> bool {
    let mut plain = each(0xff);
    for (mask, block) in masks.iter_mut().zip(text.chunks_exact(64)) {
        let mut bits = 0;
        for half in block.chunks_exact(32).rev() {
            let (text, blanks) = (load(half), blanks(load(half)));
            plain = _mm256_and_si256(plain, _mm256_or_si256(blanks, within(text, b'0', b'9')));
            bits = bits << 32 | u64::from(_mm256_movemask_epi8(blanks) as u32);
        }
        *mask = bits;
    }
    _mm256_movemask_epi8(plain) == -1
}

#[target_feature(enable = "avx2")]
unsafe fn short_numbers(words: &[u64], values: &mut [u32]) {
    for (words, values) in words.chunks_exact(8).zip(values.chunks_exact_mut(8)) {
        let mut halves = [_mm256_setzero_si256(); 2];
        for (half, four) in halves.iter_mut().zip(words.chunks_exact(4)) {
            let text = load(four);
            let hidden = and_all_below(_mm256_cmpgt_epi8(each(b'0'), text));
            // An eighth digit is made odd, so that even a 0 marks the number as too long.
            *half = quads(_mm256_or_si256(text, _mm256_set1_epi64x(1)), hidden);
        }
        let numbers = _mm256_madd_epi16(
            _mm256_packus_epi32(halves[0], halves[1]),
            _mm256_set1_epi32(1 << 16 | 10_000),
        );
        // Packing interleaves its two vectors, which the permutation undoes. The store writes
        // exactly the eight `values`.
        _mm256_storeu_si256(
            values.as_mut_ptr().cast(),
            _mm256_permute4x64_epi64(numbers, 0b11_01_10_00),
        );
    }
}

#[target_feature(enable = "avx2")]
unsafe fn integers(text: &[u8], origin: u32, ends: &[u32], values: &mut [i64], other: i64) {
    let none = _mm256_setzero_si256();
    for (ends, values) in ends.chunks_exact(4).zip(values.chunks_exact_mut(4)) {
        let end = ends[3].wrapping_sub(origin) as usize;
        if ends[3] - ends[0] == 6 && ends[2] < ends[3] && is_ascii_blank(text[end - 8]) {
            // Four tokens of one byte each, as in a grid. This makes a 0/1 matrix 1.9x as fast.
            for (value, pair) in values.iter_mut().zip(text[end - 8..end].chunks_exact(2)) {
                *value = if pair[1].is_ascii_digit() { i64::from(pair[1] - b'0') } else { other };
            }
            continue;
        }
        let (mut hidden, mut signs, mut minus, mut wrong) = (none, none, none, none);
        let mut eights = [none; 3];
        for (eight, word) in eights.iter_mut().zip(last_words(text, origin, ends)) {
            let is_open = _mm256_cmpeq_epi64(hidden, none);
            // Most numbers end within a word or two.
            if _mm256_movemask_epi8(is_open) == 0 {
                break;
            }
            // A blank hides all that precedes it, here and in the words still to come.
            hidden = _mm256_or_si256(and_all_below(blanks(word)), not(is_open));
            // So does a sign, and so nothing of the token may precede that.
            let is_minus = _mm256_andnot_si256(hidden, _mm256_cmpeq_epi8(word, each(b'-')));
            let is_plus = _mm256_andnot_si256(hidden, _mm256_cmpeq_epi8(word, each(b'+')));
            let sign = _mm256_or_si256(is_minus, is_plus);
            let preceding =
                _mm256_or_si256(not(_mm256_cmpeq_epi64(signs, none)), _mm256_srli_epi64(sign, 8));
            let allowed =
                _mm256_andnot_si256(preceding, _mm256_or_si256(within(word, b'0', b'9'), sign));
            wrong = _mm256_or_si256(wrong, not(_mm256_or_si256(allowed, hidden)));
            (signs, minus) = (_mm256_or_si256(signs, sign), _mm256_or_si256(minus, is_minus));

            let quads = quads(word, _mm256_or_si256(hidden, sign));
            *eight = _mm256_add_epi64(times(quads, 10_000), _mm256_srli_epi64(quads, 32));
        }
        let [low, middle, high] = eights;
        // 10¹⁶ is too wide a factor, and is applied as 5¹² × 5⁴ × 2¹⁶.
        let top = _mm256_slli_epi64(times(times(high, 625), 244_140_625), 16);
        let magnitude = _mm256_add_epi64(_mm256_add_epi64(top, times(middle, 100_000_000)), low);
        let is_positive = _mm256_cmpeq_epi64(minus, none);
        let value = _mm256_blendv_epi8(_mm256_sub_epi64(none, magnitude), magnitude, is_positive);

        let is_clean = _mm256_cmpeq_epi64(wrong, none);
        // With no blank in sight, or from 9.22 × 10¹⁸, where the type ends.
        let is_long = _mm256_or_si256(
            _mm256_cmpeq_epi64(hidden, none),
            _mm256_cmpgt_epi64(high, _mm256_set1_epi64x(921)),
        );
        // A sign with a zero may be `-0`, which an unsigned type refuses, or a sign alone.
        let is_zero = _mm256_andnot_si256(
            _mm256_cmpeq_epi64(signs, none),
            _mm256_cmpeq_epi64(magnitude, none),
        );
        let is_plain = _mm256_andnot_si256(_mm256_or_si256(is_long, is_zero), is_clean);
        // The store writes exactly the four `values`.
        _mm256_storeu_si256(
            values.as_mut_ptr().cast(),
            _mm256_blendv_epi8(_mm256_set1_epi64x(other), value, is_plain),
        );
    }
}

/// The last, second last and third last word before each of four `ends`.
#[inline(always)]
unsafe fn last_words(text: &[u8], origin: u32, ends: &[u32]) -> [__m256i; 3] {
    let mut tails = [_mm256_setzero_si256(); 4];
    for (tail, &end) in tails.iter_mut().zip(ends) {
        let end = end.wrapping_sub(origin) as usize;
        *tail = load(&text[end - 32..end]);
    }
    // A transposition of four words by four.
    let [a, b, c, d] = tails;
    let (odd, even) = (
        [_mm256_unpackhi_epi64(a, b), _mm256_unpackhi_epi64(c, d)],
        [_mm256_unpacklo_epi64(a, b), _mm256_unpacklo_epi64(c, d)],
    );
    [
        _mm256_permute2x128_si256(odd[0], odd[1], 0x31),
        _mm256_permute2x128_si256(even[0], even[1], 0x31),
        _mm256_permute2x128_si256(odd[0], odd[1], 0x20),
    ]
}

/// Joins the digits that are not `hidden` by twos, then by fours.
#[inline(always)]
unsafe fn quads(text: __m256i, hidden: __m256i) -> __m256i {
    let digits = _mm256_andnot_si256(hidden, _mm256_and_si256(text, each(0x0f)));
    let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100))
}

/// Marks, in each word, the bytes below a marked one too.
#[inline(always)]
unsafe fn and_all_below(mut marks: __m256i) -> __m256i {
    marks = _mm256_or_si256(marks, _mm256_srli_epi64(marks, 8));
    marks = _mm256_or_si256(marks, _mm256_srli_epi64(marks, 16));
    _mm256_or_si256(marks, _mm256_srli_epi64(marks, 32))
}

#[inline(always)]
unsafe fn blanks(text: __m256i) -> __m256i {
    _mm256_or_si256(_mm256_cmpeq_epi8(text, each(b' ')), within(text, b'\t', b'\r'))
}

/// Marks the bytes from `first` to `last`, by moving them to the top of the signed range.
#[inline(always)]
unsafe fn within(text: __m256i, first: u8, last: u8) -> __m256i {
    _mm256_cmpgt_epi8(_mm256_add_epi8(text, each(127 - last)), each(126 - last + first))
}

/// The low half of each word, times `factor`.
#[inline(always)]
unsafe fn times(words: __m256i, factor: u32) -> __m256i {
    _mm256_mul_epu32(words, _mm256_set1_epi64x(factor.into()))
}

#[inline(always)]
unsafe fn load<T>(items: &[T]) -> __m256i {
    assert!(std::mem::size_of_val(items) == 32);
    _mm256_loadu_si256(items.as_ptr().cast())
}

#[inline(always)]
unsafe fn not(marks: __m256i) -> __m256i {
    _mm256_xor_si256(marks, each(0xff))
}

#[inline(always)]
unsafe fn each(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}
