//! Compares output as judges do, and says where it first differs.

use crate::settings::{Comparison, Comparison::Lines, Comparison::Tokens, Settings};

/// Bytes shown on each side of a difference.
const CONTEXT: usize = 30;

pub struct Difference {
    pub message: String,
    /// Of the first byte that differs, in the answer and in the output.
    pub offsets: [usize; 2],
}

pub fn first_difference(answer: &[u8], output: &[u8], settings: &Settings) -> Option<Difference> {
    let Settings { tolerance, ignore_case, .. } = *settings;
    let comparison = tolerance.map_or(settings.compare, |_| Tokens);
    let agree = |expected: &[u8], got: &[u8]| {
        expected == got
            || ignore_case && expected.eq_ignore_ascii_case(got)
            || tolerance.is_some_and(|it| is_close(expected, got, it) == Some(true))
    };
    let find = |agree: &dyn Fn(&[u8], &[u8]) -> bool| {
        let (mut expected, mut got) = (pieces(answer, comparison), pieces(output, comparison));
        let mut pairs = (1..).map(|number| (number, expected.next(), got.next()));
        let first = pairs.find(|&(_, a, b)| !a.zip(b).is_some_and(|(a, b)| agree(a, b)));
        first.filter(|(_, expected, got)| expected.or(*got).is_some())
    };
    let (number, expected, got) = find(&agree)?;

    let bytes = expected.into_iter().flatten().zip(got.into_iter().flatten());
    let common = bytes.take_while(|(a, b)| a == b).count();
    // How the message shows a piece of `text`, and the offset of its first wrong byte.
    let describe = |piece: Option<&[u8]>, text: &[u8]| match piece {
        Some(it) => {
            (around(it, common, CONTEXT, "\""), it.as_ptr().addr() - text.as_ptr().addr() + common)
        }
        None => ("the end of the output".to_owned(), text.trim_ascii_end().len()),
    };
    let unit = match comparison {
        Lines => "line",
        Tokens => "token",
    };
    let within = tolerance.map_or(String::new(), |tolerance| format!(" to within {tolerance:e}"));
    let (right, in_answer) = describe(expected, answer);
    let (wrong, in_output) = describe(got, output);
    let mut message = format!("{unit} {number} should be {right}{within}, but is {wrong}");
    if tolerance.is_none() && differs_only_in_decimals(answer, output) {
        message += "\nOnly decimals differ. If the problem allows an error, set `tolerance` in \
                    the problem table, like `tolerance = 1e-6`.";
    } else if !ignore_case && find(&|a, b| agree(a, b) || a.eq_ignore_ascii_case(b)).is_none() {
        message += "\nOnly the case of letters differs. If the problem allows that, set \
                    `ignore-case = true` in the problem table.";
    }
    Some(Difference { message, offsets: [in_answer, in_output] })
}

/// `None` unless both are finite numbers.
fn is_close(expected: &[u8], got: &[u8], tolerance: f64) -> Option<bool> {
    let (right, value) = (number(expected)?, number(got)?);
    // A tolerance is for decimals. A float cannot tell large integers apart, but their digits can.
    let is_integer = |token: &[u8]| !token.iter().any(|byte| b".eE".contains(byte));
    if tolerance == 0.0 || is_integer(expected) && is_integer(got) {
        let integers = digits(expected).zip(digits(got));
        return Some(right == value && integers.is_none_or(|(a, b)| a == b));
    }
    // Decimal text is rounded on the way in, which must not fail an error of exactly the tolerance.
    Some((right - value).abs() <= (tolerance + 2.0 * f64::EPSILON) * right.abs().max(1.0))
}

fn number(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// The digits of an integer, without its sign, its leading zeros or a `.000`.
fn digits(token: &[u8]) -> Option<&str> {
    let text = str::from_utf8(token).ok()?.trim_start_matches(['+', '-', '0']);
    let (whole, decimals) = text.split_once('.').unwrap_or((text, ""));
    (whole.bytes().all(|it| it.is_ascii_digit()) && decimals.bytes().all(|it| it == b'0'))
        .then_some(whole)
}

fn differs_only_in_decimals(answer: &[u8], output: &[u8]) -> bool {
    let [expected, got] = [answer, output].map(|it| Vec::from_iter(pieces(it, Tokens)));
    let is_near = |(a, b): (&&[u8], &&[u8])| {
        let is_alike = number(a).zip(number(b)).is_some_and(|(x, y)| x.trunc() == y.trunc());
        let has_decimals = a.contains(&b'.') || b.contains(&b'.');
        a == b || has_decimals && (is_alike || is_close(a, b, 1e-4) == Some(true))
    };
    expected != got && expected.len() == got.len() && expected.iter().zip(&got).all(is_near)
}

fn pieces(text: &[u8], comparison: Comparison) -> Box<dyn Iterator<Item = &[u8]> + '_> {
    let text = text.trim_ascii_end();
    match comparison {
        _ if text.is_empty() => Box::new(std::iter::empty()),
        Lines => Box::new(text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end)),
        Tokens => Box::new(text.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty())),
    }
}

/// The `context` bytes on each side of `position`, made visible and put in `quotes`.
pub fn around(piece: &[u8], position: usize, context: usize, quotes: &str) -> String {
    let starts_character = |&index: &usize| piece.get(index).is_none_or(|byte| byte & 0xc0 != 0x80);
    let boundary =
        |index: usize| (index..index + 4).find(starts_character).unwrap_or(index).min(piece.len());
    let start = if position > context { boundary(position - context) } else { 0 };
    let end = boundary(position + context);
    let dots = |is_cut: bool| if is_cut { "..." } else { "" };
    let (before, after) = (dots(start > 0), dots(end < piece.len()));
    format!("{before}{quotes}{}{quotes}{after}", visible(&piece[start..end]))
}

/// Escapes whatever cannot be seen, or could be taken for something else.
fn visible(bytes: &[u8]) -> String {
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
        text.extend(chunk.invalid().escape_ascii().map(char::from));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::Settings;
    use serde_json::{json, Value};

    fn difference(table: Value, answer: &[u8], output: &[u8]) -> Option<String> {
        super::first_difference(answer, output, &Settings::new(&table, &[]).unwrap())
            .map(|it| it.message)
    }

    fn is_within(tolerance: f64, answer: &str, output: &str) -> bool {
        difference(json!({ "tolerance": tolerance }), answer.as_ref(), output.as_ref()).is_none()
    }

    fn in_lines(answer: impl AsRef<[u8]>, output: impl AsRef<[u8]>) -> String {
        difference(Value::Null, answer.as_ref(), output.as_ref()).unwrap_or_default()
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_only_for_finite_decimals() {
        let near = [("0", "-0.001"), ("0.1", "0.101"), ("5000", "5.005e3"), ("x 1", "x\n1.0")];
        let far = [("0", "0.0011"), ("5000", "5006.0"), ("739509517", "739509617"), ("x", "y")];
        let no_number = [("1", "NaN"), ("1", "inf"), ("nan", "NaN"), ("1", "1 1")];
        let accepted =
            [near, far, no_number].map(|pairs| pairs.map(|(a, b)| is_within(1e-3, a, b)));
        assert_eq!(accepted, [[true; 4], [false; 4], [false; 4]]);
    }

    #[test]
    fn a_tolerance_of_zero_tells_large_integers_apart() {
        let accepts = |answer: &str, output: &str| is_within(0.0, answer, output);
        for zeros in [15, 18, 60] {
            let round = format!("9{}", "0".repeat(zeros));
            assert!(!accepts(&format!("{round}0"), &format!("{round}1")));
            assert!(!accepts(&format!("{round}0"), &format!("{round}1.0")));
            assert!(accepts(&round, &format!("+0{round}.00")));
        }
        assert!(accepts("0 0.5", "-0.0 5e-1") && !accepts("1", "-1"));
    }

    #[test]
    fn mentions_tolerance_only_if_decimals_are_all_that_differs() {
        for (answer, output, mentions) in [
            ("x 0.333333", "x 0.33", true),
            ("2", "1.9999999", true),
            ("0.5 1", "0.50 2", false),
            ("1.5", "2.5", false),
            ("1.5 2", "1.5\n2", false),
            ("2", "02", false),
        ] {
            let message = in_lines(answer, output);
            assert_eq!(message.contains("`tolerance`"), mentions, "{message}");
        }
    }

    #[test]
    fn forgives_what_judges_forgive() {
        assert_eq!(in_lines("a b\n\nc\n", "a b \t\r\n\r\nc\n\n\n"), "");
        let tokens = |got: &[u8]| difference(json!({ "compare": "tokens" }), b"1 2 3\n", got);
        assert_eq!(tokens(b" 1\n2\r\n  3"), None);
        assert_eq!(tokens(b"1 02 3").unwrap(), r#"token 2 should be "2", but is "02""#);
    }

    #[test]
    fn points_at_the_first_difference() {
        assert_eq!(in_lines("a b", "a  b"), r#"line 1 should be "a b", but is "a  b""#);
        assert_eq!(in_lines("a", "\na"), r#"line 1 should be "a", but is """#);
        assert_eq!(in_lines("a", ""), r#"line 1 should be "a", but is the end of the output"#);
        assert_eq!(in_lines("a", "a\nb"), r#"line 2 should be the end of the output, but is "b""#);
        assert!(in_lines("신 a", "\u{feff}신\u{a0}a").ends_with(r#"but is "\u{feff}신\u{a0}a""#));
        assert_eq!(in_lines("신", b"\xbd\xc5"), r#"line 1 should be "신", but is "\xbd\xc5""#);
    }

    #[test]
    fn shows_only_the_middle_of_a_long_line() {
        let line = |middle: &str| format!("{0}{middle}{0}", "신".repeat(500));
        let message = in_lines(line("a"), line("b"));
        assert!(message.ends_with(&format!("...\"{0}b{0}\"...", "신".repeat(10))), "{message}");
    }
}
