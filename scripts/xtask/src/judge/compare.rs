//! Compares output as judges do, and says where it first differs.

use crate::settings::Comparison;
use std::fmt::Write;

/// Bytes shown on each side of a difference.
const CONTEXT: usize = 30;

pub fn first_difference(expected: &[u8], got: &[u8], comparison: Comparison) -> Option<String> {
    let expected = as_saved_text(expected);
    let (mut expected, mut got) = (pieces(&expected, comparison), pieces(got, comparison));
    let mut pairs = (1..).map(|number| (number, expected.next(), got.next()));
    let (number, expected, got) =
        pairs.find(|(_, expected, got)| expected != got || expected.is_none())?;
    expected.or(got)?;

    let common = expected
        .into_iter()
        .flatten()
        .zip(got.into_iter().flatten())
        .take_while(|(a, b)| a == b)
        .count();
    let show = |piece: Option<&[u8]>| {
        piece.map_or("the end of the output".to_owned(), |piece| around(piece, common))
    };
    let unit = match comparison {
        Comparison::Lines => "line",
        Comparison::Tokens => "token",
    };
    Some(format!("{unit} {number} should be {}, but is {}", show(expected), show(got)))
}

/// An answer file may come from a Windows editor or shell, with a byte-order mark.
fn as_saved_text(bytes: &[u8]) -> Vec<u8> {
    let (order, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => return rest.to_vec(),
    };
    let units: Vec<u16> = rest.chunks_exact(2).map(|unit| order([unit[0], unit[1]])).collect();
    String::from_utf16_lossy(&units).into_bytes()
}

fn pieces(text: &[u8], comparison: Comparison) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    let text = text.trim_ascii_end();
    match comparison {
        _ if text.is_empty() => Box::new(std::iter::empty()),
        Comparison::Lines => {
            Box::new(text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end))
        }
        Comparison::Tokens => {
            Box::new(text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()))
        }
    }
}

fn around(piece: &[u8], position: usize) -> String {
    let starts_character = |&index: &usize| piece.get(index).is_none_or(|byte| byte & 0xc0 != 0x80);
    let boundary =
        |index: usize| (index..index + 4).find(starts_character).unwrap_or(index).min(piece.len());
    let start = if position > CONTEXT { boundary(position - CONTEXT) } else { 0 };
    let end = boundary(position + CONTEXT);
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    format!("{}\"{}\"{}", dots(start > 0), visible(&piece[start..end]), dots(end < piece.len()))
}

/// Escapes whatever cannot be seen, or could be taken for something else.
pub fn visible(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '"' | '\'' => text.push(character),
                // Decomposed Hangul looks the same as composed.
                '\u{1100}'..='\u{11ff}' => text.extend(character.escape_unicode()),
                _ => text.extend(character.escape_debug()),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::{first_difference, Comparison::*};

    #[test]
    fn forgives_what_judges_forgive() {
        assert_eq!(first_difference(b"a b\n\nc\n", b"a b \t\r\n\r\nc\n\n\n", Lines), None);
        assert_eq!(first_difference(b"1 2 3\n", b" 1\n2\r\n  3", Tokens), None);
        assert_eq!(first_difference(b"\xef\xbb\xbfa\r\n", b"a", Lines), None);
        assert_eq!(first_difference(b"\xff\xfea\0\r\0\n\0", b"a", Lines), None);
    }

    #[test]
    fn points_at_the_first_difference() {
        let lines =
            |expected: &str, got: &[u8]| first_difference(expected.as_bytes(), got, Lines).unwrap();
        assert_eq!(lines("a b", b"a  b"), r#"line 1 should be "a b", but is "a  b""#);
        assert_eq!(lines("a", b"\na"), r#"line 1 should be "a", but is """#);
        assert_eq!(lines("a", b""), r#"line 1 should be "a", but is the end of the output"#);
        assert_eq!(lines("a", b"a\nb"), r#"line 2 should be the end of the output, but is "b""#);
        assert_eq!(
            lines("신 a", "\u{feff}신\u{a0}a".as_bytes()),
            r#"line 1 should be "신 a", but is "\u{feff}신\u{a0}a""#
        );
        assert_eq!(lines("신", b"\xbd\xc5"), r#"line 1 should be "신", but is "\xbd\xc5""#);
        assert_eq!(
            first_difference(b"1 2", b"1 02", Tokens).unwrap(),
            r#"token 2 should be "2", but is "02""#
        );
    }

    #[test]
    fn shows_only_the_middle_of_a_long_line() {
        let line = |middle: &str| format!("{0}{middle}{0}", "신".repeat(500)).into_bytes();
        let message = first_difference(&line("a"), &line("b"), Lines).unwrap();
        assert!(message.ends_with(&format!("...\"{0}b{0}\"...", "신".repeat(10))), "{message}");
    }
}
