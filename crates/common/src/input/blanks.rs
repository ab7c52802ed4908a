//! Which characters separate tokens, and where they stand in a block of 64 bytes.

use crate::cpu::accelerated;

/// The bytes that one `u64` has a bit for.
pub const BLOCK: usize = 64;
/// Old Windows programs end a text file with this.
pub const CTRL_Z: char = '\x1a';
pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// White space, the zero-width characters of web pages, the byte-order mark and Ctrl-Z.
#[inline]
pub fn is_blank(character: char) -> bool {
    let is_invisible = matches!(character, '\u{200b}'..='\u{200d}' | '\u{2060}');
    character.is_whitespace() || is_invisible || matches!(character, BYTE_ORDER_MARK | CTRL_Z)
}

#[inline]
pub fn is_ascii_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

/// Whether these bytes of UTF-8 start a *rare* blank, which is Ctrl-Z or is not ASCII.
/// It has no branch, so that a loop over it is vectorised.
#[inline(always)]
pub fn starts_rare_blank([first, second, third]: [u8; 3]) -> bool {
    let start = |a: u8, b: u8| (first == a) & (second == b);
    let end = |from: u8, to: u8| third.wrapping_sub(from) <= to - from;
    (first == CTRL_Z as u8)
        | start(0xc2, 0x85) // U+0085, next line
        | start(0xc2, 0xa0) // U+00A0, no-break space
        | start(0xe1, 0x9a) & end(0x80, 0x80) // U+1680, Ogham space
        | start(0xe2, 0x80) & end(0x80, 0x8d) // U+2000 to U+200D, spaces of many widths
        | start(0xe2, 0x80) & end(0xa8, 0xa9) // U+2028 and U+2029, separators
        | start(0xe2, 0x80) & end(0xaf, 0xaf) // U+202F, narrow no-break space
        | start(0xe2, 0x81) & end(0x9f, 0xa0) // U+205F and U+2060, maths space and word joiner
        | start(0xe3, 0x80) & end(0x80, 0x80) // U+3000, ideographic space
        | start(0xef, 0xbb) & end(0xbf, 0xbf) // U+FEFF, byte-order mark
}

/// Whether a rare blank starts before the last two of `bytes`.
pub fn has_rare_blank(bytes: &[u8]) -> bool {
    // Folds, because only a loop with no early exit is vectorised. Most input needs only the first.
    let marked = |byte: u8| if byte == CTRL_Z as u8 { u8::MAX } else { byte };
    let all_bits = accelerated(
        #[inline(always)]
        || bytes.iter().fold(0, |bits, &byte| bits | marked(byte)),
    );
    let triples = bytes.iter().zip(&bytes[1..]).zip(&bytes[2..]);
    !all_bits.is_ascii()
        && triples.fold(false, |any, ((&a, &b), &c)| any | starts_rare_blank([a, b, c]))
}

/// Counts LF, CRLF and lone CR after the first byte, which only tells whether a CRLF is under way.
pub fn line_breaks(bytes: &[u8]) -> usize {
    /// The count for a run this long fits in a byte, so one vector holds many counts.
    const RUN: usize = 224;
    accelerated(
        #[inline(always)]
        || {
            let runs = bytes[1..].chunks_exact(RUN);
            let mut count = breaks_in(runs.remainder(), &bytes[runs.len() * RUN..]);
            for (run, befores) in runs.zip(bytes.chunks_exact(RUN)) {
                count += breaks_in(run, befores);
            }
            count
        },
    )
}

/// `befores` has the byte before each byte of `run`.
#[inline(always)]
fn breaks_in(run: &[u8], befores: &[u8]) -> usize {
    let mut count = 0u8;
    for (&byte, &before) in run.iter().zip(befores) {
        let is_break = (byte == b'\r') | (byte == b'\n') & (before != b'\r');
        count = count.wrapping_add(is_break.into());
    }
    count.into()
}

/// Bit `i` is set if `bytes[i]` is an ASCII blank, for the first 64 bytes.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn blank_mask(bytes: &[u8]) -> u64 {
    use std::arch::x86_64::*;
    // SAFETY: every x86-64 processor has SSE2, and the load is of a slice of 16 bytes.
    bytes[..BLOCK].chunks_exact(16).rfold(0, |mask, sixteen| unsafe {
        let text = _mm_loadu_si128(sixteen.as_ptr().cast());
        let spaces = _mm_cmpeq_epi8(text, _mm_set1_epi8(b' ' as i8));
        // The other blanks are the bytes 9 to 13. Adding 114 makes them the largest signed bytes.
        let others = _mm_cmpgt_epi8(_mm_add_epi8(text, _mm_set1_epi8(114)), _mm_set1_epi8(122));
        // This gathers one bit from each of the 16 results.
        mask << 16 | _mm_movemask_epi8(_mm_or_si128(spaces, others)) as u64
    })
}

#[cfg(not(target_arch = "x86_64"))]
pub fn blank_mask(bytes: &[u8]) -> u64 {
    bytes[..BLOCK].iter().rfold(0, |mask, &byte| mask << 1 | u64::from(is_ascii_blank(byte)))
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
