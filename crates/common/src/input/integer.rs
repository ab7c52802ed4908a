//! Turns digits into integers: many tokens at once up to 19 digits, and longer ones one by one.

use super::blanks::{is_ascii_blank, word_at, WORD};

/// The value of a token that is not a plain integer, or does not fit.
pub const UNUSUAL: i64 = i64::MIN;

/// Adds to `values` the token that ends at each of `ends`. They are positions in the input, and
/// come in fours. `origin` is the position of `text`, which has its margins.
pub fn convert(text: &[u8], origin: u32, ends: &[u32], values: &mut Vec<i64>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.integers(text, origin, ends, values, UNUSUAL);
    }
    let value = |end: &u32| trailing_integer(&text[..end.wrapping_sub(origin) as usize]);
    values.extend(ends.iter().map(|end| value(end).unwrap_or(UNUSUAL)));
}

/// Without AVX2: the token that ends `text`, if it is up to 19 digits and any sign, but not `-0`.
fn trailing_integer(text: &[u8]) -> Option<i64> {
    let count = text.iter().rev().take(19).take_while(|byte| byte.is_ascii_digit()).count();
    let (before, digits) = text.split_at(text.len() - count);
    let magnitude = digits.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
    let magnitude = i64::try_from(magnitude).ok().filter(|_| count > 0)?;
    match *before {
        [.., blank, b'-'] if is_ascii_blank(blank) && magnitude > 0 => Some(-magnitude),
        [.., blank, b'+'] | [.., blank] if is_ascii_blank(blank) => Some(magnitude),
        _ => None,
    }
}

/// A token of digits, with or without a minus, read eight digits at a time. It gives `None` for
/// anything else, and for `-0`. With `str::parse` alone, reading random `u64`s takes 40% longer.
#[inline(always)]
pub fn long_integer<T: TryFrom<u128> + TryFrom<i128>>(token: &[u8]) -> Option<T> {
    let is_negative = token.first() == Some(&b'-');
    let digits = &token[usize::from(is_negative)..];
    if digits.len() < WORD {
        return None;
    }
    // The first word loses its last digits, so that whole words remain.
    let head = 1 + (digits.len() - 1) % WORD;
    let mut magnitude = u128::from(value_of(eight_digits(digits)? << (8 * (WORD - head))));
    for word in digits[head..].chunks_exact(WORD) {
        let value = value_of(eight_digits(word)?);
        magnitude = magnitude.checked_mul(100_000_000)?.checked_add(value.into())?;
    }
    match is_negative {
        true => 0i128.checked_sub_unsigned(magnitude).filter(|&it| it != 0)?.try_into().ok(),
        false => magnitude.try_into().ok(),
    }
}

/// The first word of `bytes`, if it is all digits.
#[inline(always)]
fn eight_digits(bytes: &[u8]) -> Option<u64> {
    // A digit is below 0x0a after the XOR, and so adding 0x76 does not reach the top bit.
    let values = word_at(bytes, 0) ^ 0x3030_3030_3030_3030;
    let tops = (values | values.wrapping_add(0x7676_7676_7676_7676)) & 0x8080_8080_8080_8080;
    (tops == 0).then_some(values)
}

/// The value of eight digits, the first in the lowest byte. A zero byte counts as a 0.
///
/// Each product joins all neighbours at once: `1 2 3 4 5 6 7 8`, `12 34 56 78`, `1234 5678`.
#[inline(always)]
pub fn value_of(digits: u64) -> u64 {
    let pairs =
        (digits & 0x0f0f_0f0f_0f0f_0f0f).wrapping_mul(10 << 8 | 1) >> 8 & 0x00ff_00ff_00ff_00ff;
    let quads = pairs.wrapping_mul(100 << 16 | 1) >> 16 & 0x0000_ffff_0000_ffff;
    quads.wrapping_mul(10_000 << 32 | 1) >> 32
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testkit::seeded(20_000))]

        /// Either may leave a token to the careful path, but not an everyday one.
        #[test]
        fn both_conversions_agree_with_parse(
            token in testkit::matching("[-+]?[0-9]{1,19}|[-+]?0{0,9}[0-9]{0,22}|[0-9]{0,12}[-+/:é\\x00][0-9]{0,12}"),
            before in testkit::matching("[-+0-9 ]{34}[ \n\r\t]"),
        ) {
            let text = format!("{before}{token}").into_bytes();
            let digits = token.strip_prefix('-').unwrap_or(&token);
            let is_long = |&it: &i128| digits.len() >= WORD && !digits.starts_with('+') && (it != 0 || digits == token);
            prop_assert_eq!(long_integer::<i128>(token.as_bytes()), token.parse().ok().filter(is_long));
            let mut values = Vec::new();
            convert(&[&text[..], b" 98765"].concat(), 7, &[7 + text.len() as u32; 4], &mut values);
            let parsed = token.parse::<i64>().ok();
            let is_everyday = parsed.is_some_and(|it| (it.to_string() == token || it > 0 && format!("+{it}") == token) && it.unsigned_abs() < 9 * 10u64.pow(18));
            for value in values.into_iter().chain([trailing_integer(&text).unwrap_or(UNUSUAL)]) {
                prop_assert!(token.is_empty() || Some(value) == parsed || value == UNUSUAL && !is_everyday);
            }
        }
    }
}
