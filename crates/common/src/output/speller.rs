//! Prints integers, four digits at a time from a table.
//!
//! itoa branches on a number's length, which a processor cannot guess, and its result has to be
//! copied. This branches only between 12 and 13 digits, and writes in place. With itoa in its
//! place, the example `pairs` takes 30% to 45% longer, and its bundle grows by 9 KB.
//!
//! A number is padded with zeros to 12 digits, all 12 are written, and only its own are kept:
//!
//! ```text
//! number   31415
//! padded   3141 5000 0000     three entries of the table
//! kept     3141 5
//! ```
//!
//! A longer number is written as a head of up to 12 digits, and then its last 8.

use super::{Printable, Writer};
use std::io::{self, Write};
use std::{array::from_fn, sync::OnceLock};

/// Room for a sign and the 20 digits of a `u64`.
const ROOM: usize = 21;
const EIGHT_DIGITS: u64 = 10u64.pow(8);
const TWELVE_DIGITS: u64 = 10u64.pow(12);

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Printable for $integer {
            #[inline(always)]
            fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
                match self.abs_diff(0).try_into() {
                    Ok(size) => spell(self.lt(&0), size, output),
                    Err(_) => self.to_string().print(output),
                }
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[inline(always)]
fn spell(is_negative: bool, size: u64, output: &mut Writer<impl Write>) -> io::Result<()> {
    static TABLES: OnceLock<Tables> = OnceLock::new();
    let tables = TABLES.get_or_init(Tables::new);
    output.write_in_place::<ROOM>(
        #[inline(always)]
        |room| {
            // The minus is always written, since a branch on a random sign is often mispredicted.
            room[0] = b'-';
            let sign = usize::from(is_negative);
            let head = if size < TWELVE_DIGITS { size } else { size / EIGHT_DIGITS };
            let mut length = sign + tables.write_head(head, &mut room[sign..]);
            if head < size {
                tables.write_last_eight(size, &mut room[length..]);
                length += 8;
            }
            length
        },
    )
}

struct Tables {
    /// The text of 0000 to 9999.
    quads: [[u8; 4]; 10_000],
    /// One for each highest bit that a number of 12 digits can have.
    lengths: [Lengths; 40],
}

/// The numbers with one highest bit have at most two lengths. For example, those from 64 to 127
/// are short below 100, and have one more digit from there on.
struct Lengths {
    short_digits: usize,
    first_long: u64,
    /// The powers of ten that pad a short and a long number to 12 digits.
    short_padding: u64,
    long_padding: u64,
}

impl Lengths {
    fn new(highest_bit: usize) -> Self {
        let digits = (1u64 << highest_bit).ilog10() + 1;
        let short_padding = 10u64.pow(12 - digits);
        Self {
            short_digits: digits as usize,
            first_long: 10u64.pow(digits),
            short_padding,
            long_padding: short_padding / 10,
        }
    }
}

impl Tables {
    fn new() -> Self {
        let quad = |n: usize| [1000, 100, 10, 1].map(|unit| b'0' + (n / unit % 10) as u8);
        Self { quads: from_fn(quad), lengths: from_fn(Lengths::new) }
    }

    /// Writes a number of up to 12 digits, and returns how many it has.
    #[inline(always)]
    fn write_head(&self, number: u64, room: &mut [u8]) -> usize {
        let Lengths { short_digits, first_long, short_padding, long_padding } =
            self.lengths[(number | 1).ilog2() as usize];
        let is_long = number >= first_long;
        let padded = number * if is_long { long_padding } else { short_padding };
        room[..4].copy_from_slice(&self.quads[(padded / EIGHT_DIGITS) as usize]);
        self.write_last_eight(padded, &mut room[4..]);
        short_digits + usize::from(is_long)
    }

    #[inline(always)]
    fn write_last_eight(&self, number: u64, room: &mut [u8]) {
        let eight = (number % EIGHT_DIGITS) as usize;
        room[..4].copy_from_slice(&self.quads[eight / 10_000]);
        room[4..8].copy_from_slice(&self.quads[eight % 10_000]);
    }
}
