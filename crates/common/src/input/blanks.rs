//! Which characters separate tokens.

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
    let is_inside = |all: &&[u8]| all.iter().fold(0, |any, &it| any | u8::from(may_end(it))) == 0;
    let skipped = BLOCK * bytes.chunks_exact(BLOCK).take_while(is_inside).count();
    skipped + bytes[skipped..].iter().take_while(|&&byte| !may_end(byte)).count()
}

#[inline(always)]
pub fn is_ascii_blank(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

#[inline(always)]
pub fn word_at(bytes: &[u8], start: usize) -> u64 {
    u64::from_le_bytes(bytes[start..][..WORD].try_into().expect("the lengths agree"))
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
}
