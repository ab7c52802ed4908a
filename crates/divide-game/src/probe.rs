//! Finds which cells of the table are cards.

use crate::lanes::{Mask, LANES};
use crate::set::{Set, WORDS};

/// Sets lane `i` of each row's mask if `row * primes[i]` is held. Where that product is too
/// large to be a card, the lane means nothing.
#[inline(always)]
pub(crate) fn probe(held: &Set, rows: &[u32], primes: &[u32; LANES], masks: &mut [Mask]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: AVX2 was just detected.
        return unsafe { probe_avx2(&held.words, rows, primes, masks) };
    }
    probe_portable(held, rows, primes, masks);
}

fn probe_portable(held: &Set, rows: &[u32], primes: &[u32; LANES], masks: &mut [Mask]) {
    for (mask, &row) in masks.iter_mut().zip(rows) {
        let is_held = |prime: u32| Mask::from(held.contains(row.wrapping_mul(prime)));
        *mask = primes.iter().rev().fold(0, |mask, &prime| mask << 1 | is_held(prime));
    }
}

/// The processor must have AVX2.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
unsafe fn probe_avx2(set: &[u64; WORDS], rows: &[u32], primes: &[u32; LANES], masks: &mut [Mask]) {
    use std::arch::x86_64::*;
    let (last_word, last_bit) = (_mm256_set1_epi32(2 * WORDS as i32 - 1), _mm256_set1_epi32(31));
    for (mask, &row) in masks.iter_mut().zip(rows) {
        let mut found = 0;
        for primes in primes.chunks_exact(8).rev() {
            // SAFETY: the load reads these eight primes, and `last_word` keeps the gather in `set`.
            let cards = _mm256_mullo_epi32(
                _mm256_loadu_si256(primes.as_ptr().cast()),
                _mm256_set1_epi32(row as i32),
            );
            let indices = _mm256_and_si256(_mm256_srli_epi32(cards, 5), last_word);
            let words = _mm256_i32gather_epi32(set.as_ptr().cast(), indices, 4);
            let signs = _mm256_sllv_epi32(words, _mm256_andnot_si256(cards, last_bit));
            found = found << 8 | _mm256_movemask_ps(_mm256_castsi256_ps(signs));
        }
        *mask = found as Mask;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_paths_find_the_held_products() {
        let is_held = |number: u32| number % 7 == 3 || number % 11 == 0;
        let mut held = Set::new();
        held.insert(&(1..=1_000_000).filter(|&number| is_held(number)).collect::<Vec<_>>());
        let primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 999_983];
        let rows: Vec<u32> = (1..=500_000).collect();
        for probe in [probe, probe_portable] {
            let mut masks = vec![0; rows.len()];
            probe(&held, &rows, &primes, &mut masks);
            for (&row, mask) in rows.iter().zip(masks) {
                for lane in (0..LANES).filter(|&lane| row <= 1_000_000 / primes[lane]) {
                    assert_eq!(mask >> lane & 1 == 1, is_held(row * primes[lane]));
                }
            }
        }
    }
}
