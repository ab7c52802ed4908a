//! Finds the ASCII blanks among many bytes at once.

/// The bytes of a machine word.
pub const WORD: usize = 8;
/// The bytes that one word has a bit for.
pub const BLOCK: usize = 64;

#[inline(always)]
pub fn is_ascii_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

#[inline(always)]
pub fn word_at(bytes: &[u8], start: usize) -> u64 {
    let mut word = [0; WORD];
    word.copy_from_slice(&bytes[start..][..WORD]);
    u64::from_le_bytes(word)
}

/// Gives each of `masks` a bit for every byte of one block of `text`, set for blanks.
/// Returns whether those blocks are plain.
#[inline(always)]
pub fn find_blanks(text: &[u8], masks: &mut [u64]) -> bool {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.find_blanks(text, masks);
    }
    masks.iter_mut().zip(text.chunks_exact(BLOCK)).for_each(|(mask, block)| *mask = mask_of(block));
    is_plain(&text[..masks.len() * BLOCK])
}

/// Whether there are only digits and blanks.
#[inline(always)]
pub fn is_plain(text: &[u8]) -> bool {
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
                assert_eq!(
                    find_blanks(&block, &mut masks),
                    is_blank(place) || byte.is_ascii_digit()
                );
                assert_eq!((masks[0], mask_of(&block)), (naive, naive));
            }
        }
    }
}
