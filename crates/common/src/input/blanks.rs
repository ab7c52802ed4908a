//! Which characters separate tokens, and where they stand in a block of 64 bytes.

/// The bytes that one `u64` has a bit for.
pub const BLOCK: usize = 64;
pub const CTRL_Z: char = '\x1a';

/// White space, the zero-width characters of web pages, the byte-order mark and Ctrl-Z.
#[inline]
pub fn is_blank(character: char) -> bool {
    let is_invisible = matches!(character, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}');
    character.is_whitespace() || is_invisible || character == CTRL_Z
}

#[inline]
pub fn is_ascii_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

/// The [`line_breaks`] of `bytes`, and whether it may have a blank that is Ctrl-Z or is not ASCII.
pub fn survey(bytes: &[u8]) -> (usize, bool) {
    // Most input is ASCII, with no control character but LF.
    let feeds = count_pairs(bytes, |_, b| b == b'\n');
    if bytes[0] != b'\r' && count_pairs(bytes, |_, b| 32 > b as i8) == feeds {
        return (feeds, false);
    }
    // Each rare blank starts with one of these bytes, and so do some other signs.
    let rare = count_pairs(bytes, |_, b| matches!(b, 0x1a | 0xc2 | 0xe1..=0xe3 | 0xef));
    (line_breaks(bytes), rare > 0)
}

/// Counts LF, CRLF and lone CR after the first byte, which only tells whether a CRLF is under way.
pub fn line_breaks(bytes: &[u8]) -> usize {
    count_pairs(bytes, |a, b| (b == b'\r') | (b == b'\n') & (a != b'\r'))
}

// The count for a run of 224 pairs fits in a byte, so one vector holds many counts.
fn count_pairs(bytes: &[u8], is_it: impl Fn(u8, u8) -> bool) -> usize {
    let count = |(a, b): (&[u8], &[u8])| {
        a.iter().zip(b).fold(0u8, |sum, (&a, &b)| sum.wrapping_add(is_it(a, b).into())) as usize
    };
    let runs = bytes[1..].chunks_exact(224);
    let rest = count((&bytes[runs.len() * 224..], runs.remainder()));
    rest + bytes.chunks_exact(224).zip(runs).map(count).sum::<usize>()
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
                let (_, may_be_rare) = survey(&[b"a", &bytes[..]].concat());
                let is_common =
                    is_plain || matches!(character, '!'..='~' | 'À'..='ӿ' | '가'..='힣');
                assert!(if may_be_rare { !is_common } else { !is_rare }, "{character:?}");
            }
        }
    }
}
