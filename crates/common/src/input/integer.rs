//! The fast path for integers that are asked for one at a time.
//!
//! A chunk of them is converted ahead, four at a time and with no branch. Those that turn out
//! to be wanted as something else are simply passed over.

use super::blanks::is_ascii_blank;
use super::cursor::{Cursor, MARGIN};
use super::ends::{self, CHUNK, SLOTS};
use crate::cpu::accelerated;
use std::io::Read;

/// The value of a token that is left to the careful path.
const ODD: i64 = i64::MIN;

/// The next tokens. Taking one does not move the cursor: [`Self::hand_over`] does that for all.
#[derive(Default)]
pub struct Ahead {
    values: Vec<i64>,
    /// Where each ends, as a position in the input.
    ends: Vec<u32>,
    next: usize,
    /// How far a search has found no end, so that odd input is not searched again.
    searched: usize,
}

impl Ahead {
    #[inline(always)]
    pub fn has_integer(&self) -> bool {
        self.values.get(self.next).is_some_and(|&value| value != ODD)
    }

    /// Takes the next token if it is a plain integer, and `make` accepts it.
    #[inline(always)]
    pub fn take<T>(&mut self, make: fn(i64) -> Option<T>) -> Option<T> {
        let value = make(*self.values.get(self.next).filter(|&&value| value != ODD)?)?;
        self.next += 1;
        Some(value)
    }

    /// Moves the cursor past the tokens that were taken.
    pub fn hand_over(&self, cursor: &mut Cursor<impl Read>) {
        let end = self.ends[..self.next].last().map_or(0, |&end| end as usize);
        cursor.advance(end.saturating_sub(cursor.position()));
    }

    /// Passes over the tokens that the cursor has read since.
    pub fn catch_up(&mut self, cursor: &Cursor<impl Read>) {
        let ends = self.ends[self.next..self.values.len()].iter();
        self.next += ends.take_while(|&&end| end as usize <= cursor.position()).count();
    }

    /// Converts the next chunk, if no token is left of the last.
    pub fn refill(&mut self, cursor: &Cursor<impl Read>) {
        let (position, length) = (cursor.position(), cursor.buffered().len().min(CHUNK));
        if self.next < self.values.len() || position < self.searched {
            return;
        }
        let (text, Self { ends, values, .. }) = (cursor.with_margins(), &mut *self);
        ends.resize(SLOTS, 0);
        let count = accelerated(
            #[inline(always)]
            || ends::collect(text, length, ends, |end, _| (MARGIN + end) as u32).count,
        );
        // Whole vectors, filled up with an end that is sure to be in range.
        let padded = (count + 3) / 4 * 4;
        ends[count..padded].fill(MARGIN as u32);
        values.resize(padded, ODD);
        convert(text, &ends[..padded], values);
        values.truncate(count);
        ends[..count].iter_mut().for_each(|end| *end = *end - MARGIN as u32 + position as u32);
        self.next = 0;
        self.searched = if self.values.is_empty() { position + length } else { 0 };
    }
}

fn convert(text: &[u8], ends: &[u32], values: &mut [i64]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.integers(text, ends, values, ODD);
    }
    for (value, &end) in values.iter_mut().zip(ends) {
        *value = trailing_integer(&text[..end as usize]).unwrap_or(ODD);
    }
}

/// The token that ends `text`, if it is up to 19 digits with or without a minus, and not `-0`.
fn trailing_integer(text: &[u8]) -> Option<i64> {
    let count = text.iter().rev().take(19).take_while(|byte| byte.is_ascii_digit()).count();
    let (before, digits) = text.split_at(text.len() - count);
    let magnitude = digits.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
    let magnitude = i64::try_from(magnitude).ok().filter(|_| count > 0)?;
    match *before {
        [.., blank, b'-'] if is_ascii_blank(blank) && magnitude > 0 => Some(-magnitude),
        [.., blank] if is_ascii_blank(blank) => Some(magnitude),
        _ => None,
    }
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
            token in "-?[0-9]{1,19}|[-+]?0{0,9}[0-9]{0,22}|[0-9]{0,12}[-/:é\\x00][0-9]{0,12}",
            before in "[-0-9 ]{32}[ \n\r\t]",
        ) {
            let text = format!("{before}{token}").into_bytes();
            let mut values = [0; 4];
            convert(&text, &[text.len() as u32; 4], &mut values);
            let parsed = token.parse::<i64>().ok();
            let is_everyday = parsed.is_some_and(|it| it.to_string() == token && it.unsigned_abs() < 9 * 10u64.pow(18));
            for value in values.into_iter().chain([trailing_integer(&text).unwrap_or(ODD)]) {
                prop_assert!(token.is_empty() || Some(value) == parsed || value == ODD && !is_everyday);
            }
        }
    }
}
