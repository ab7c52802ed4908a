//! Compares output as judges do, and says where it first differs.

use super::pieces::{Pieces, PART_BYTES};
use crate::settings::{Comparison, Comparison::Lines, Comparison::Tokens, Settings};
use std::io::{self, Read, Seek};

/// Bytes shown on each side of a difference.
const CONTEXT: usize = 30;

pub struct Mismatch {
    pub message: String,
    /// Of the first byte that differs, in the answer and in the output.
    pub offsets: [u64; 2],
}

/// When two pieces count as the same.
#[derive(Clone, Copy)]
struct Rules<'a> {
    comparison: Comparison,
    ignore_case: bool,
    is_close: &'a dyn Fn(&[u8], &[u8]) -> bool,
}

/// The first two lines or tokens that differ, in the answer and in the output.
struct Pair {
    number: usize,
    /// The part of each that has the difference. `None` if that text has ended.
    parts: [Option<Vec<u8>>; 2],
    /// Where those parts start.
    offsets: [u64; 2],
}

/// `texts` are the answer and the output.
pub fn first_mismatch(
    mut texts: [impl Read + Seek; 2],
    settings: &Settings,
) -> io::Result<Option<Mismatch>> {
    // A right output mostly has the very same bytes, which is many times faster to see.
    if are_identical(&mut texts)? {
        return Ok(None);
    }
    let Settings { tolerance, ignore_case, .. } = *settings;
    let comparison = tolerance.map_or(settings.compare, |_| Tokens);
    let is_within =
        |a: &[u8], b: &[u8]| tolerance.is_some_and(|it| is_close(a, b, it) == Some(true));
    let rules = Rules { comparison, ignore_case, is_close: &is_within };
    let Some(Pair { number, parts, offsets }) = first_pair(&mut texts, rules)? else {
        return Ok(None);
    };

    let bytes = parts[0].iter().flatten().zip(parts[1].iter().flatten());
    let common = bytes.take_while(|(a, b)| a == b).count();
    let [right, wrong] = parts.map(|part| match part {
        Some(part) => around(&part, common, CONTEXT, "\""),
        None => "the end of the output".to_owned(),
    });
    let unit = match comparison {
        Lines => "line",
        Tokens => "token",
    };
    let within = tolerance.map_or(String::new(), |tolerance| format!(" to within {tolerance:e}"));
    let mut message = format!("{unit} {number} should be {right}{within}, but is {wrong}");

    let mut agree_by = |rules: Rules| first_pair(&mut texts, rules).map(|pair| pair.is_none());
    let exact_tokens = Rules { comparison: Tokens, ignore_case: false, is_close: &|_, _| false };
    let near_tokens = Rules { is_close: &differs_only_in_decimals, ..exact_tokens };
    if tolerance.is_none() && agree_by(near_tokens)? && !agree_by(exact_tokens)? {
        message +=
            "\nOnly decimals differ. If the problem allows an error, give `--tolerance 1e-6`, \
                    or set `tolerance` in the problem table.";
    } else if !ignore_case && agree_by(Rules { ignore_case: true, ..rules })? {
        message += "\nOnly the case of letters differs. If the problem allows that, give \
                    `--ignore-case`, or set `ignore-case = true` in the problem table.";
    }
    Ok(Some(Mismatch { message, offsets: offsets.map(|start| start + common as u64) }))
}

fn are_identical(texts: &mut [impl Read; 2]) -> io::Result<bool> {
    let mut blocks = [Vec::new(), Vec::new()];
    loop {
        for (text, block) in texts.iter_mut().zip(&mut blocks) {
            block.clear();
            text.take(PART_BYTES as u64).read_to_end(block)?;
        }
        if blocks[0] != blocks[1] || blocks[0].is_empty() {
            return Ok(blocks[0] == blocks[1]);
        }
    }
}

fn first_pair(texts: &mut [impl Read + Seek; 2], rules: Rules) -> io::Result<Option<Pair>> {
    let [answer, output] = texts;
    let mut answer = Pieces::new(answer, rules.comparison)?;
    let mut output = Pieces::new(output, rules.comparison)?;
    let is_same = |a: &[u8], b: &[u8]| a == b || rules.ignore_case && a.eq_ignore_ascii_case(b);
    let (mut expected, mut got) = (Vec::new(), Vec::new());
    let mut number = 0;
    loop {
        number += 1;
        let goes_on = [answer.start()?, output.start()?];
        if goes_on == [false, false] {
            return Ok(None);
        }
        // Pass over the full parts that agree, up to the part that decides.
        let start = answer.offset;
        let offsets = loop {
            let offsets = [answer.offset, output.offset];
            answer.read_part(&mut expected)?;
            output.read_part(&mut got)?;
            if expected.len() < PART_BYTES || !is_same(&expected, &got) {
                break offsets;
            }
        };
        let (a, b) = (expected.trim_ascii_end(), got.trim_ascii_end());
        let agree = is_same(a, b) || offsets[0] == start && (rules.is_close)(a, b);
        if !(goes_on == [true, true] && agree && answer.finish()? && output.finish()?) {
            let parts = [goes_on[0].then(|| a.to_vec()), goes_on[1].then(|| b.to_vec())];
            return Ok(Some(Pair { number, parts, offsets }));
        }
    }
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

fn differs_only_in_decimals(expected: &[u8], got: &[u8]) -> bool {
    let is_alike = number(expected).zip(number(got)).is_some_and(|(x, y)| x.trunc() == y.trunc());
    let has_decimals = expected.contains(&b'.') || got.contains(&b'.');
    has_decimals && (is_alike || is_close(expected, got, 1e-4) == Some(true))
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
    use super::{Settings, PART_BYTES};
    use serde_json::{json, Value};
    use std::io::Cursor;

    fn difference(table: Value, answer: &[u8], output: &[u8]) -> Option<String> {
        let settings = Settings::new(&table, &[]).unwrap();
        let found = super::first_mismatch([answer, output].map(Cursor::new), &settings).unwrap();
        found.map(|it| it.message)
    }

    /// The naive twin of `Pieces`.
    fn pieces<'a>(text: &'a str, comparison: &str) -> Vec<&'a str> {
        match comparison {
            "lines" => text.trim_end().lines().map(str::trim_end).collect(),
            _ => text.split_whitespace().collect(),
        }
    }

    #[test]
    fn reading_in_parts_agrees_with_reading_whole() {
        let mut random = fastrand::Rng::with_seed(1);
        let long = "a".repeat(PART_BYTES - 2);
        let mut verdicts = [0, 0];
        for round in 0..3000 {
            let start = if round % 20 == 0 { &long } else { "" };
            let [answer, output] = [(); 2].map(|()| {
                let length = random.usize(..6);
                let end = (0..length).flat_map(|_| random.choice(["a", " ", " ", "\r", "\n"]));
                start.to_owned() + &String::from_iter(end)
            });
            for comparison in ["lines", "tokens"] {
                let found =
                    difference(json!({ "compare": comparison }), answer.as_ref(), output.as_ref());
                let is_same = pieces(&answer, comparison) == pieces(&output, comparison);
                assert_eq!(found.is_none(), is_same, "round {round}, {comparison}");
                verdicts[usize::from(is_same)] += 1;
            }
        }
        assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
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
    fn points_at_the_first_mismatch() {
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
