//! Which characters separate tokens, and where they stand in a block of 64 bytes.

use crate::cpu::accelerated;

/// The bytes that one `u64` has a bit for.
pub const BLOCK: usize = 64;
pub const CTRL_Z: char = '\x1a';

/// White space, the zero-width characters of web pages, the byte-order mark and Ctrl-Z.
#[inline]
pub fn is_blank(character: char) -> bool {
    let is_invisible = matches!(character, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}');
    character.is_whitespace() || is_invisible || character == CTRL_Z
}

#[inline(always)]
pub fn is_ascii_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

/// Whether `bytes` has a blank that is Ctrl-Z or is not ASCII. Its last two bytes start none.
pub fn has_rare_blank(bytes: &[u8]) -> bool {
    // This is `is_blank` on the bytes of UTF-8, with no branch.
    let starts_one = |a: u8, b: u8, c: u8| {
        let is = |first: u8, second: u8| (a == first) & (b == second);
        (a == CTRL_Z as u8)
            | is(0xc2, 0x85)
            | is(0xc2, 0xa0)
            | is(0xe2, 0x80) & ((c <= 0x8d) | (c | 1 == 0xa9) | (c == 0xaf))
            | is(0xe2, 0x81) & (c.wrapping_sub(0x9f) < 2)
            | (is(0xe1, 0x9a) | is(0xe3, 0x80)) & (c == 0x80)
            | is(0xef, 0xbb) & (c == 0xbf)
    };
    // These are folds, because only a loop with no early exit is vectorised.
    accelerated(
        #[inline(always)]
        || {
            let is_odd = |byte: u8| byte | 0xff * u8::from(byte == CTRL_Z as u8);
            let threes = bytes.iter().zip(&bytes[1..]).zip(&bytes[2..]);
            !bytes.iter().fold(0, |any, &byte| any | is_odd(byte)).is_ascii()
                && threes.fold(0, |any, ((&a, &b), &c)| any | u8::from(starts_one(a, b, c))) != 0
        },
    )
}

/// Bit `i` is set if `bytes[i]` is an ASCII blank, for the first 64 bytes.
#[inline(always)]
pub fn blank_mask(bytes: &[u8]) -> u64 {
    let mut mask = 0;
    for (index, sixteen) in bytes[..BLOCK].chunks_exact(16).enumerate() {
        mask |= u64::from(blanks_of_sixteen(sixteen)) << (16 * index);
    }
    mask
}

#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn blanks_of_sixteen(bytes: &[u8]) -> u16 {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 processor has SSE2, and the load is of a slice of 16 bytes.
    unsafe {
        let text = _mm_loadu_si128(bytes[..16].as_ptr().cast());
        let spaces = _mm_cmpeq_epi8(text, _mm_set1_epi8(b' ' as i8));
        // The other blanks are the bytes 9 to 13. Adding 114 makes them the largest signed bytes.
        let others = _mm_cmpgt_epi8(_mm_add_epi8(text, _mm_set1_epi8(114)), _mm_set1_epi8(122));
        // This gathers one bit from each of the 16 results.
        _mm_movemask_epi8(_mm_or_si128(spaces, others)) as u16
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn blanks_of_sixteen(bytes: &[u8]) -> u16 {
    bytes.iter().rev().fold(0, |mask, &byte| mask << 1 | u16::from(is_ascii_blank(byte)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_blank_is_found_in_every_place() {
        for character in '\0'..=char::MAX {
            let is_plain = " \t\n\x0b\x0c\r".contains(character);
            let is_rare = is_blank(character) && !is_plain;
            for place in 0..if is_rare || character.is_ascii() { BLOCK } else { 1 } {
                let mut bytes = [b'a'; BLOCK + 2];
                character.encode_utf8(&mut bytes[place..]);
                assert_eq!(blank_mask(&bytes), u64::from(is_plain) << place, "{character:?}");
                assert_eq!(has_rare_blank(&bytes), is_rare, "{character:?}");
            }
        }
    }
}
