//! Turns numbers into digits. The first 10,000 go through itoa, and the rest through a table.
//!
//! itoa branches on a number's length, which a processor cannot guess, and its result has to be
//! copied. The table takes no branch, and writes in place.

use super::writer::{Quads, Writer};
use std::io::Write;

const QUADS: usize = 10_000;
static POWERS_OF_TEN: [u64; 20] = {
    let (mut powers, mut index) = ([1; 20], 1);
    while index < powers.len() {
        powers[index] = 10 * powers[index - 1];
        index += 1;
    }
    powers
};

/// Puts `number` at the start of `room`, and returns its length.
#[inline(always)]
pub fn spell(number: impl itoa::Integer, room: &mut [u8]) -> usize {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(number).as_bytes();
    room[..digits.len()].copy_from_slice(digits);
    digits.len()
}

impl<W: Write> Writer<W> {
    /// Appends `number`. The buffer must have room for 20 bytes.
    #[inline(always)]
    pub(super) fn spell(&mut self, number: u64) {
        let room = &mut self.buffer[self.length..];
        self.length += match (self.quads.as_deref(), number) {
            (Some(quads), 0..=999_999_999_999) => from_quads::<12>(quads, number, room),
            (Some(quads), 0..=9_999_999_999_999_999_999) => from_quads::<19>(quads, number, room),
            _ => self.spell_and_count(number),
        };
    }

    #[inline(never)]
    fn spell_and_count(&mut self, number: u64) -> usize {
        self.printed += 1;
        // By now, itoa has done as much work as the table takes.
        if self.printed == QUADS {
            // Behind a leading 1, the digits keep their zeros.
            let quad =
                |n: usize| itoa::Buffer::new().format(QUADS + n).as_bytes()[1..].try_into().ok();
            self.quads = (0..QUADS).filter_map(quad).collect::<Vec<_>>().try_into().ok();
        }
        spell(number, &mut self.buffer[self.length..])
    }
}

/// Appends zeros until `number` has `WIDTH` digits, spells those, and counts only its own.
#[inline(always)]
fn from_quads<const WIDTH: usize>(quads: &Quads, number: u64, room: &mut [u8]) -> usize {
    // 1233 / 4096 is log10(2), so this is the number of digits or one less. 0 counts as 1.
    let estimate = ((number | 1).ilog2() as usize + 1) * 1233 / 4096;
    let length = estimate + usize::from(number | 1 >= POWERS_OF_TEN[estimate]);
    let mut padded = number * POWERS_OF_TEN[WIDTH - length];
    for piece in room[..WIDTH].rchunks_mut(4) {
        piece.copy_from_slice(&quads[(padded % QUADS as u64) as usize][4 - piece.len()..]);
        padded /= QUADS as u64;
    }
    length
}
