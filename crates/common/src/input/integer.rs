//! The one routine that turns a token into an integer.

use super::{buffer::Buffer, reader::Kind, Error, FromToken, Reader};
use std::{io::Read, ops::Range};

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl FromToken for $integer {
            #[inline(never)]
            fn from_token(token: &[u8]) -> Option<Self> {
                std::str::from_utf8(token).ok()?.parse().ok()
            }

            fn expected() -> String {
                format!("an integer from {} to {}", Self::MIN, Self::MAX)
            }

            #[inline(always)]
            fn read_token(input: &mut Reader<impl Read>) -> Result<Self, Error> {
                input.next_token(Kind::Integer, convert, Self::expected)
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[inline(always)]
pub fn convert<T>(buffer: &mut Buffer<impl Read>, token: Range<usize>) -> Option<T>
where
    T: TryFrom<u64> + TryFrom<i64> + FromToken,
{
    integer(buffer.bytes(), token.clone()).or_else(|| T::from_token(&buffer.bytes()[token]))
}

/// The value of `bytes[token]`, if it is up to 32 digits with or without a minus, and fits in both
/// `T` and 64 bits. The caller leaves any other token to `str::parse`.
#[inline(always)]
fn integer<T: TryFrom<u64> + TryFrom<i64>>(bytes: &[u8], token: Range<usize>) -> Option<T> {
    let (text, first) = (&bytes[token.end - 32..token.end], bytes[token.start]);
    let length = token.end - token.start;
    // The vector code would take longer than this for one digit.
    if length == 1 && first.is_ascii_digit() {
        return u64::from(first - b'0').try_into().ok();
    }
    let is_signed = T::try_from(-1i64).is_ok();
    let is_negative = is_signed && first == b'-';
    let size = match length - usize::from(is_negative) {
        count @ 1..=16 => last_digits(&text[16..], count)?,
        count @ 17..=32 => {
            let high = last_digits(&text[..16], count - 16)?.checked_mul(10u64.pow(16))?;
            high.checked_add(last_digits(&text[16..], 16)?)?
        }
        _ => return None,
    };
    if !is_signed {
        return size.try_into().ok();
    }
    // A product, because a branch on a random sign is mispredicted half the time.
    (i64::try_from(size).ok()? * (1 - 2 * i64::from(is_negative))).try_into().ok()
}

/// The value of the last `count` of 16 bytes, if they are all digits.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn last_digits(text: &[u8], count: usize) -> Option<u64> {
    use std::arch::x86_64::*;
    // 16 zeros, then 16 times 0xff. So the 16 bytes from `count` on keep the last `count`.
    const KEEP: [[u8; 16]; 2] = [[0; 16], [0xff; 16]];
    assert!(text.len() == 16 && count <= 16);
    // All digits are converted at once, with no branch on their count. Each step joins neighbours:
    //
    //     text     9 _ 8 7 _ 1 2 3 4 5 6 7 8 9 0 1     with a count of 11
    //     digits   0 0 0 0 0 1 2 3 4 5 6 7 8 9 0 1
    //     twos      00  00  01  23  45  67  89  01
    //     fours       0000    0123    4567    8901
    //     eights          00000123        45678901
    //
    // SAFETY: every x86-64 processor has SSE2, and the assertion keeps both loads in bounds.
    unsafe {
        let keep = _mm_loadu_si128(KEEP.as_ptr().cast::<u8>().add(count).cast());
        let values = _mm_sub_epi8(_mm_loadu_si128(text.as_ptr().cast()), _mm_set1_epi8(b'0' as i8));
        let digits = _mm_and_si128(values, keep);
        // Adding 118 sets the top bit of any byte above 9.
        if _mm_movemask_epi8(_mm_adds_epu8(digits, _mm_set1_epi8(118))) != 0 {
            return None;
        }
        let twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
        let fours = _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
        let eights =
            _mm_madd_epi16(_mm_packs_epi32(fours, fours), _mm_set1_epi32(1 << 16 | 10_000));
        let both = _mm_cvtsi128_si64(eights) as u64;
        Some((both & 0xffff_ffff) * 100_000_000 + (both >> 32))
    }
}

#[cfg(not(target_arch = "x86_64"))]
fn last_digits(text: &[u8], count: usize) -> Option<u64> {
    let mut digits = text[16 - count..].iter().map(|&byte| char::from(byte).to_digit(10));
    digits.try_fold(0, |value, digit| Some(10 * value + u64::from(digit?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(testkit::seeded(20_000))]

        /// Only a `+`, and the lowest `i64`, are left to `str::parse`.
        #[test]
        fn it_agrees_with_parse(
            token in testkit::matching("[-+]?[0-9]{1,20}|-?0{1,9}[0-9]{0,22}|[0-9]{0,12}[-+/:é\\x00][0-9]{0,12}"),
            before in testkit::matching("[-+0-9 ]{32}"),
        ) {
            let text = format!("{before}{token}").into_bytes();
            let plain = if token.starts_with('+') { "" } else { &token };
            prop_assert_eq!(integer::<i64>(&text, 32..text.len()), plain.parse().ok());
            prop_assert_eq!(integer::<u64>(&text, 32..text.len()), plain.parse().ok());
        }
    }
}
