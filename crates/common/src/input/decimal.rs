//! Turns words that end in digits into numbers.

/// Numbers from here up do not fit a word together with the blank before them.
pub(super) const TOO_LONG: u32 = 10_000_000;
/// Words converted at once. Both slices given to [`convert`] hold a multiple of this.
pub(super) const GROUP: usize = 8;

/// Stores the value of the digits that end each word; at least [`TOO_LONG`] if all are digits.
#[inline(always)]
pub(super) fn convert(words: &[u64], values: &mut [u32]) {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: AVX2 was just detected.
        return unsafe { convert_avx2(words, values) };
    }
    convert_portable(words, values);
}

fn convert_portable(words: &[u64], values: &mut [u32]) {
    for (value, word) in values.iter_mut().zip(words) {
        // An odd eighth digit marks the number as too long. Reversed, the units come first.
        let word = (word | 1).swap_bytes();
        // Of the plain bytes only digits have bit 4. Keep those below the first blank.
        let blanks = !word >> 4 & 0x0101_0101_0101_0101;
        let digits = word & 0x0f0f_0f0f_0f0f_0f0f & blanks.wrapping_sub(1) & !blanks;
        let pairs = (digits + (digits >> 8) * 10) & 0x00ff_00ff_00ff_00ff;
        let quads = (pairs + (pairs >> 16) * 100) & 0x0000_ffff_0000_ffff;
        *value = (quads + (quads >> 32) * 10_000) as u32;
    }
}

/// The same steps, four words to a vector. The processor must have AVX2.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
unsafe fn convert_avx2(words: &[u64], values: &mut [u32]) {
    use std::arch::x86_64::*;
    let (one, zeros) = (_mm256_set1_epi64x(1), _mm256_set1_epi8(b'0' as i8));
    let reverse =
        _mm256_broadcastsi128_si256(_mm_set_epi64x(0x0809_0a0b_0c0d_0e0f, 0x0001_0203_0405_0607));
    for (values, words) in values.chunks_exact_mut(GROUP).zip(words.chunks_exact(GROUP)) {
        let mut quads = [one; 2];
        for (quads, words) in quads.iter_mut().zip(words.chunks_exact(4)) {
            // SAFETY: four words are the 32 bytes that this unaligned load reads.
            let word = _mm256_loadu_si256(words.as_ptr().cast());
            let word = _mm256_shuffle_epi8(_mm256_or_si256(word, one), reverse);
            let blanks = _mm256_cmpgt_epi8(zeros, word);
            let keep = _mm256_andnot_si256(blanks, _mm256_sub_epi64(blanks, one));
            let digits = _mm256_and_si256(_mm256_sub_epi8(word, zeros), keep);
            let pairs = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 << 8 | 1));
            *quads = _mm256_madd_epi16(pairs, _mm256_set1_epi32(100 << 16 | 1));
        }
        let quads = _mm256_permute4x64_epi64(_mm256_packs_epi32(quads[0], quads[1]), 0b11_01_10_00);
        let numbers = _mm256_madd_epi16(quads, _mm256_set1_epi32(10_000 << 16 | 1));
        // SAFETY: eight values are the 32 bytes that this unaligned store writes.
        _mm256_storeu_si256(values.as_mut_ptr().cast(), numbers);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_paths_read_every_number_that_fits_and_flag_the_rest() {
        for convert in [convert, convert_portable] {
            for start in (0..TOO_LONG + 1000).step_by(GROUP) {
                let numbers: [u32; GROUP] = std::array::from_fn(|index| start + index as u32);
                let words = numbers.map(|number| {
                    let mut digits = itoa::Buffer::new();
                    let mut bytes = *b"9 87\r\n6 ";
                    let digits = digits.format(number).as_bytes();
                    bytes.rotate_left(digits.len());
                    bytes[8 - digits.len()..].copy_from_slice(digits);
                    u64::from_le_bytes(bytes)
                });
                let mut values = [0; GROUP];
                convert(&words, &mut values);
                assert_eq!(values.map(|n| n.min(TOO_LONG)), numbers.map(|n| n.min(TOO_LONG)));
            }
            let mut values = [0; GROUP];
            convert(&[u64::from_le_bytes(*b"00000001"); GROUP], &mut values);
            assert!(values[0] >= TOO_LONG);
        }
    }
}
