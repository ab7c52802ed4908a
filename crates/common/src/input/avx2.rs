//! Finds blanks and converts digits with AVX2, four machine words to a vector.
//!
//! Text is little-endian, so a token's first byte lies lowest in its word, and its last on top.
//! Digits are joined with their neighbours: `1 2 3 4 5 6 7 8`, `12 34 56 78`, `1234 5678`, and so on.
//! The private functions are `unsafe` only in that they need AVX2: every load is in a slice.

use super::blanks::{is_ascii_blank, word_at};
use std::{arch::x86_64::*, mem::transmute};

/// Four values, and a mark on each that is the value of its whole token.
type Four = (__m256i, __m256i);

/// Proof that this processor has AVX2 and LZCNT, which makes the conversions safe to call.
pub struct Avx2(());

impl Avx2 {
    #[inline(always)]
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("lzcnt")).then_some(Self(()))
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

    /// For each of `ends`, which come in fours, adds the `i64` whose token ends there, or else
    /// `other`. `text` starts at `origin`, and has its margins.
    pub fn integers(self, text: &[u8], origin: u32, ends: &[u32], to: &mut Vec<i64>, other: i64) {
        // SAFETY: `self` exists only where AVX2 and LZCNT do.
        unsafe { integers(text, origin, ends, to, other) }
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
        // An eighth digit is made odd, so that even a 0 marks the number as too long.
        let half = |text: __m256i| quads(_mm256_or_si256(text, _mm256_set1_epi64x(1)), kept(text));
        let numbers = eights(half(load(&words[..4])), half(load(&words[4..])));
        let in_order = _mm256_permute4x64_epi64(numbers, 0b11_01_10_00);
        values.copy_from_slice(&transmute::<__m256i, [u32; 8]>(in_order));
    }
}

#[target_feature(enable = "avx2,lzcnt")]
unsafe fn integers(text: &[u8], origin: u32, ends: &[u32], values: &mut Vec<i64>, other: i64) {
    for ends in ends.chunks_exact(4) {
        // 34 bytes before a token's end, and 6 after it.
        let first = |at: usize| ends[at].wrapping_sub(origin).wrapping_sub(34) as usize;
        let tail = |at: usize| &text[first(at)..first(at) + 40];
        let word = |at: usize| word_at(tail(at), 26);
        let mut add = |(value, is_whole): Four| {
            let four = _mm256_blendv_epi8(_mm256_set1_epi64x(other), value, is_whole);
            values.extend_from_slice(&transmute::<__m256i, [i64; 4]>(four));
        };
        let span = ends[3] - ends[0];
        if span == 6 && ends[2] < ends[3] && is_ascii_blank(word(3) as u8) {
            // One word has all four tokens. Without this, a 0/1 matrix takes 60% longer.
            let last = _mm256_cvtepu16_epi64(_mm_cvtsi64_si128(word(3) as i64 >> 8));
            let value = _mm256_and_si256(last, _mm256_set1_epi64x(0x0f));
            add((value, is_marked(within(last, b'0', b'9'), 0)));
            continue;
        } else if span <= 24 {
            let words = load(&[word(0), word(1), word(2), word(3)]);
            if _mm256_movemask_epi8(_mm256_cmpeq_epi64(blanks(words), each(0))) == 0 {
                add(short(words));
                continue;
            }
        }
        add(long([digits(tail(0)), digits(tail(1)), digits(tail(2)), digits(tail(3))]));
    }
}

/// Four tokens that each fit a word. With only [`long`], short queries take 20% longer.
#[inline(always)]
unsafe fn short(words: __m256i) -> Four {
    // How far the digits reach beyond 48 bits. A shift by a negative count gives 0.
    let bits = _mm256_sad_epu8(_mm256_and_si256(kept(words), each(8)), each(0));
    let up = _mm256_sub_epi64(bits, _mm256_set1_epi64x(48));
    let down = _mm256_sub_epi64(each(0), up);
    let starts = _mm256_or_si256(_mm256_srlv_epi64(words, down), _mm256_sllv_epi64(words, up));
    signed(joined(quads(words, kept(words)), 10_000), starts)
}

/// The digits that end `tail[2..34]` as [`quads`], and their start for [`signed`].
#[inline(always)]
unsafe fn digits(tail: &[u8]) -> (__m256i, i32) {
    // SAFETY: both types are 64 plain bytes.
    const KEPT: [u8; 64] = unsafe { transmute([[0u8; 32], [0x0f; 32]]) };
    let text = load(&tail[2..34]);
    let count = (_mm256_movemask_epi8(within(text, b'0', b'9')) as u32).leading_ones() as usize;
    (quads(text, load(&KEPT[count..count + 32])), word_at(tail, 32 - count) as i32)
}

/// Four tokens of any length, from their [`digits`].
#[inline(always)]
unsafe fn long([a, b, c, d]: [(__m256i, i32); 4]) -> Four {
    let (ab, cd) = (joined(eights(a.0, b.0), 100_000_000), joined(eights(c.0, d.0), 100_000_000));
    // The last 16 digits of each number are `low`. A product takes only 32 bits of each side.
    let high = _mm256_permute2x128_si256(ab, cd, 0x20);
    let low = _mm256_permute2x128_si256(ab, cd, 0x31);
    let times = |factor: i64| _mm256_mul_epu32(high, _mm256_set1_epi64x(factor));
    let upper = _mm256_slli_epi64(times(10i64.pow(16) >> 32), 32);
    let size = _mm256_add_epi64(_mm256_add_epi64(times(10i64.pow(16)), low), upper);
    let (value, is_whole) = signed(size, _mm256_cvtepu32_epi64(_mm_setr_epi32(a.1, b.1, c.1, d.1)));
    // The type ends at 9.22 × 10¹⁸.
    (value, _mm256_and_si256(is_whole, _mm256_cmpgt_epi64(_mm256_set1_epi64x(922), high)))
}

/// Gives four numbers their signs. Each word of `starts` has the first digit in byte 2. Byte 1 must
/// be a blank, or a sign after a blank. `-0` does not count, since an unsigned type refuses it.
#[inline(always)]
unsafe fn signed(size: __m256i, starts: __m256i) -> Four {
    let is = |byte: u8| _mm256_cmpeq_epi8(starts, each(byte));
    let is_minus = _mm256_andnot_si256(_mm256_srli_epi64(is(b'0'), 8), is(b'-'));
    let is_sign = _mm256_or_si256(is_minus, is(b'+'));
    let is_first = _mm256_and_si256(is_sign, _mm256_slli_epi64(blanks(starts), 8));
    let has_digit = _mm256_srli_epi64(within(starts, b'0', b'9'), 8);
    let is_whole = _mm256_and_si256(_mm256_or_si256(blanks(starts), is_first), has_digit);
    let minus = is_marked(is_minus, 1);
    (_mm256_sub_epi64(_mm256_xor_si256(size, minus), minus), is_marked(is_whole, 1))
}

/// 0x0f for each of the digits that end a word, and 0 for the bytes before them.
#[inline(always)]
unsafe fn kept(words: __m256i) -> __m256i {
    let mut others = _mm256_cmpeq_epi8(within(words, b'0', b'9'), each(0));
    others = _mm256_or_si256(others, _mm256_srli_epi64(others, 8));
    others = _mm256_or_si256(others, _mm256_srli_epi64(others, 16));
    _mm256_andnot_si256(_mm256_or_si256(others, _mm256_srli_epi64(others, 32)), each(0x0f))
}

/// Joins the [`kept`] digits by twos, then by fours.
#[inline(always)]
unsafe fn quads(text: __m256i, kept: __m256i) -> __m256i {
    let pairs = _mm256_maddubs_epi16(_mm256_and_si256(text, kept), _mm256_set1_epi16(1 << 8 | 10));
    _mm256_madd_epi16(pairs, _mm256_set1_epi32(1 << 16 | 100))
}

/// Joins [`quads`] by twos. Each half of the result has two from `first`, then two from `second`.
#[inline(always)]
unsafe fn eights(first: __m256i, second: __m256i) -> __m256i {
    _mm256_madd_epi16(_mm256_packus_epi32(first, second), _mm256_set1_epi32(1 << 16 | 10_000))
}

/// The low half of each word times `factor`, plus its high half.
#[inline(always)]
unsafe fn joined(words: __m256i, factor: i64) -> __m256i {
    let product = _mm256_mul_epu32(words, _mm256_set1_epi64x(factor));
    _mm256_add_epi64(product, _mm256_srli_epi64(words, 32))
}

/// Marks each word whose byte at `index` is marked.
#[inline(always)]
unsafe fn is_marked(marks: __m256i, index: u8) -> __m256i {
    let byte = _mm256_set1_epi64x(0xff << (8 * index));
    _mm256_cmpeq_epi64(_mm256_and_si256(marks, byte), byte)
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

#[inline(always)]
unsafe fn load<T>(items: &[T]) -> __m256i {
    assert!(std::mem::size_of_val(items) == 32);
    _mm256_loadu_si256(items.as_ptr().cast())
}

#[inline(always)]
unsafe fn each(byte: u8) -> __m256i {
    _mm256_set1_epi8(byte as i8)
}
