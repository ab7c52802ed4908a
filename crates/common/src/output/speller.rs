//! Prints integers, four digits at a time from a table.
//!
//! itoa branches on a number's length, which a processor cannot guess, and its result has to be
//! copied. This has no such branch, and writes in place.

use super::{writer::ROOM, Printable, Writer};
use std::io::{self, Write};
use std::{array::from_fn, sync::OnceLock};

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
    let (room, sign) = (&mut output.room()?[..ROOM], usize::from(is_negative));
    // The minus is always written, since a branch on a random sign is often mispredicted.
    room[0] = b'-';
    let length = match size {
        0..=999_999_999_999 => padded::<12>(size, &mut room[sign..]),
        1_000_000_000_000..=9_999_999_999_999_999_999 => padded::<19>(size, &mut room[sign..]),
        _ => {
            room[sign + 19] = b'0' + (size % 10) as u8;
            padded::<19>(size / 10, &mut room[sign..]) + 1
        }
    };
    output.buffer.publish(sign + length);
    Ok(())
}

/// Appends zeros until `number` has `WIDTH` digits, spells those, and counts only its own.
#[inline(always)]
fn padded<const WIDTH: usize>(number: u64, room: &mut [u8]) -> usize {
    static TABLES: OnceLock<([[u8; 4]; 10_000], [u64; 20])> = OnceLock::new();
    let (quads, powers) = TABLES.get_or_init(|| {
        let quad = |n: usize| [1000, 100, 10, 1].map(|unit| b'0' + (n / unit % 10) as u8);
        (from_fn(quad), from_fn(|exponent| 10u64.pow(exponent as u32)))
    });
    // 1233 / 4096 is log10(2), so this is the number of digits or one less. 0 counts as 1.
    let estimate = ((number | 1).ilog2() as usize + 1) * 1233 / 4096;
    let length = estimate + usize::from(number | 1 >= powers[estimate]);
    let mut rest = number * powers[WIDTH - length];
    let (first, others) = room[..WIDTH].split_at_mut(WIDTH % 8);
    for piece in others.rchunks_exact_mut(8) {
        let eight = (rest % 100_000_000) as usize;
        piece[..4].copy_from_slice(&quads[eight / 10_000]);
        piece[4..].copy_from_slice(&quads[eight % 10_000]);
        rest /= 100_000_000;
    }
    first.copy_from_slice(&quads[rest as usize][4 - first.len()..]);
    length
}
