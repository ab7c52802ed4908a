//! Prints integers, four digits at a time from a table.
//!
//! itoa branches on a number's length, which a processor cannot guess, and its result has to be
//! copied. This branches only between 12 and 13 digits, and writes in place.

use super::{writer::ROOM, Printable, Writer};
use std::io::{self, Write};
use std::{array::from_fn, sync::OnceLock};

/// For the numbers with one highest bit: their fewest digits, the first number with one more, and
/// the factor that pads each of the two kinds to 12 digits.
type Shape = [u64; 4];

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
    static TABLES: OnceLock<([[u8; 4]; 10_000], [Shape; 40])> = OnceLock::new();
    let (quads, shapes) = TABLES.get_or_init(|| {
        let quad = |n: usize| [1000, 100, 10, 1].map(|unit| b'0' + (n / unit % 10) as u8);
        let shape = |n: u32| [n.into(), 10u64.pow(n), 10u64.pow(12 - n), 10u64.pow(12 - n) / 10];
        (from_fn(quad), from_fn(|bit| shape((1u64 << bit).ilog10() + 1)))
    });
    let last_eight = |number: u64, room: &mut [u8]| {
        let eight = (number % 100_000_000) as usize;
        room[..4].copy_from_slice(&quads[eight / 10_000]);
        room[4..8].copy_from_slice(&quads[eight % 10_000]);
    };
    // The minus is always written, since a branch on a random sign is often mispredicted.
    let (room, sign) = (&mut output.room()?[..ROOM], usize::from(is_negative));
    room[0] = b'-';
    let room = &mut room[sign..];

    let head = if size < 10u64.pow(12) { size } else { size / 100_000_000 };
    // Its highest bit tells its number of digits, but from `limit` on it has one more.
    let [digits, limit, zeros, fewer] = shapes[(head | 1).ilog2() as usize];
    let mut length = digits as usize + usize::from(head >= limit);
    // Zeros are appended until there are 12 digits, and are not counted.
    let padded = head * if head < limit { zeros } else { fewer };
    room[..4].copy_from_slice(&quads[(padded / 100_000_000) as usize]);
    last_eight(padded, &mut room[4..]);
    if head < size {
        last_eight(size, &mut room[length..]);
        length += 8;
    }
    output.publish(sign + length);
    Ok(())
}
