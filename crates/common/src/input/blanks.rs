//! Which characters separate tokens, and how to find the ASCII ones among many bytes at once.

/// The bytes of a machine word.
pub const WORD: usize = 8;
/// The bytes that one word has a bit for.
pub const BLOCK: usize = 64;

pub const CTRL_Z: char = '\x1a';

/// White space, the zero-width characters of web pages, the byte-order mark and Ctrl-Z.
#[inline]
pub fn is_blank(character: char) -> bool {
    let is_invisible = matches!(character, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}');
    character.is_whitespace() || is_invisible || character == CTRL_Z
}

/// Whether three bytes of UTF-8 start with a control character or a blank, but not an ASCII blank.
#[inline(always)]
pub fn starts_unusual(first: u8, second: u8, third: u8) -> bool {
    let is = |a: u8, b: u8| (first == a) & (second == b);
    (first < b' ') & !is_ascii_blank(first)
        | is(0xc2, 0x85)
        | is(0xc2, 0xa0)
        | is(0xe2, 0x80) & ((third <= 0x8d) | (third | 1 == 0xa9) | (third == 0xaf))
        | is(0xe2, 0x81) & (third.wrapping_sub(0x9f) < 2)
        | (is(0xe1, 0x9a) | is(0xe3, 0x80)) & (third == 0x80)
        | is(0xef, 0xbb) & (third == 0xbf)
}

/// How many bytes at the start of `bytes` are certainly not the start of a blank.
pub fn word_length(bytes: &[u8]) -> usize {
    let may_end = |it: u8| (it <= b' ') | (it == 0xc2) | (it.wrapping_sub(0xe1) < 3) | (it == 0xef);
    // A fold over bytes rather than `any`, since only that is vectorised.
    let is_inside =
        |block: &&[u8]| block.iter().fold(0, |any, &it| any | u8::from(may_end(it))) == 0;
    let skipped = BLOCK * bytes.chunks_exact(BLOCK).take_while(is_inside).count();
    skipped + bytes[skipped..].iter().take_while(|&&byte| !may_end(byte)).count()
}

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
    fn every_blank_is_known_by_its_bytes() {
        for character in '\0'..=char::MAX {
            let mut bytes = [b'a'; 4];
            character.encode_utf8(&mut bytes);
            let is_unusual =
                (character < ' ' || is_blank(character)) && !matches!(character, ' ' | '\t'..='\r');
            assert_eq!(starts_unusual(bytes[0], bytes[1], bytes[2]), is_unusual, "{character:?}");
        }
        for blank in ('\0'..=char::MAX).filter(|&character| is_blank(character)) {
            for length in [0, 1, BLOCK - 1, BLOCK, 3 * BLOCK + 1] {
                let text = format!("{}{blank}{}", "a".repeat(length), "b".repeat(BLOCK));
                assert_eq!(word_length(text.as_bytes()), length, "{blank:?}");
            }
        }
    }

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
