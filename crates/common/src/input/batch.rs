//! The fast path for many short numbers: a chunk of text at a time, with no branch per number.
//!
//! 1. The eight bytes before the end of each number are copied out as one word.
//! 2. Each word loses what precedes its number, and its digits are combined.
//! 3. One minimum and one maximum check the range of all.
//!
//! If anything is unusual, like a sign, an eighth digit or a value out of range, it gives up on the
//! whole chunk. So it never has to know a line number.
//!
//! With only the general fast path, prime-game takes 32% longer, and divide-game up to 20%.

use super::blanks::{is_ascii_blank, word_at};
use super::ends::{self, CHUNK};
use super::integer::value_of;
use crate::cpu::accelerated;

/// Numbers from here up do not fit a word together with the blank before them.
const TOO_LONG: u32 = 10_000_000;

#[derive(Default)]
pub struct Parser {
    words: Vec<u64>,
    values: Vec<u32>,
}

/// The length of the start of `bytes` that holds at most `wanted` numbers and ends with the blank
/// behind one.
pub fn chunk_length(bytes: &[u8], wanted: usize) -> usize {
    let mut pairs = bytes[..bytes.len().min(2 * wanted.min(CHUNK / 2))].windows(2);
    let last = pairs.rposition(|pair| pair[0].is_ascii_digit() && is_ascii_blank(pair[1]));
    last.map_or(0, |at| at + 2)
}

impl Parser {
    /// The numbers in the first `length` bytes of `text`, which has its margins. `None` if there
    /// are none, if anything is unusual, or if one strays from `min..=max`.
    pub fn parse(&mut self, text: &[u8], length: usize, min: u32, max: u32) -> Option<&[u32]> {
        accelerated(
            #[inline(always)]
            move || {
                self.words.clear();
                let is_plain = ends::collect(text, length, &mut self.words, |_, it| word_at(it, 0));
                let count = Some(self.words.len()).filter(|&count| count > 0 && is_plain)?;
                self.words.resize((count + 7) / 8 * 8, 0);
                self.values.resize(self.words.len(), 0);
                convert(&self.words, &mut self.values);
                let values = &self.values[..count];
                let (least, most) = values.iter().fold((min, 0), |(a, b), &n| (a.min(n), b.max(n)));
                (min <= least && most <= max.min(TOO_LONG - 1)).then_some(values)
            },
        )
    }
}

/// Gives each word's [`trailing_number`].
#[inline(always)]
fn convert(words: &[u64], values: &mut [u32]) {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = super::avx2::Avx2::detect() {
        return avx2.short_numbers(words, values);
    }
    values.iter_mut().zip(words).for_each(|(value, &word)| *value = trailing_number(word));
}

/// Without AVX2: the value of the digits that end `word`, or at least [`TOO_LONG`] for eight.
#[inline(always)]
fn trailing_number(word: u64) -> u32 {
    // Bit 4 is set in digits and not in blanks. The last blank hides all that precedes it.
    let blanks = (!word >> 4 & 0x0101_0101_0101_0101) * 0xff;
    let hidden = u64::MAX.checked_shr(blanks.leading_zeros()).unwrap_or(0);
    // An eighth digit is made odd, so that even a 0 marks the number as too long.
    value_of((word | 1) & !hidden) as u32
}

#[cfg(test)]
mod tests {
    use super::super::{blanks::WORD, cursor::MARGIN};
    use super::*;
    use proptest::{collection::vec, prelude::*};

    #[test]
    fn every_number_that_fits_a_word_is_read_and_the_rest_are_flagged() {
        let word_of = |number: u32| {
            let mut digits = itoa::Buffer::new();
            let (mut bytes, digits) = (*b"9 87\r\n6 ", digits.format(number).as_bytes());
            bytes.rotate_left(digits.len());
            bytes[WORD - digits.len()..].copy_from_slice(digits);
            word_at(&bytes, 0)
        };
        for first in (0..TOO_LONG + 1000).step_by(8) {
            let numbers: [u32; 8] = std::array::from_fn(|index| first + index as u32);
            let (words, mut values) = (numbers.map(word_of), [0; 8]);
            convert(&words, &mut values);
            assert_eq!(values, words.map(trailing_number));
            assert_eq!(values.map(|value| value.min(TOO_LONG)), numbers.map(|it| it.min(TOO_LONG)));
        }
        assert!(trailing_number(word_at(b"00000001", 0)) >= TOO_LONG);
    }

    proptest! {
        #![proptest_config(testkit::seeded(300))]

        #[test]
        fn clean_text_stays_on_the_fast_path(numbers in vec(0..TOO_LONG, 1..250)) {
            let (text, margin) = (testkit::spaced(&numbers), " ".repeat(MARGIN));
            let padded = format!("{margin}{text}{margin}");
            let mut parser = Parser::default();
            prop_assert_eq!(parser.parse(padded.as_bytes(), text.len() + 1, 0, TOO_LONG), Some(&numbers[..]));
        }
    }
}
