//! Rows of numbers that are mostly small, whose text is copied from a table.
//! With `row` in its place, divide-game takes up to 32% longer.

use super::writer::{Writer, ROOM};
use std::io::{self, Write};
use std::sync::OnceLock;

/// The table has the numbers from `-SMALL` to `SMALL - 1`.
const SMALL: i32 = 256;

/// Puts a space and `number` at the start of `room`, and returns their length.
#[inline]
fn spaced(number: i32, room: &mut [u8]) -> usize {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(number).as_bytes();
    room[0] = b' ';
    room[1..=digits.len()].copy_from_slice(digits);
    1 + digits.len()
}

impl<W: Write> Writer<W> {
    /// As [`Self::row`], but faster if most numbers are between -256 and 255.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = i32>) -> io::Result<()> {
        // Each entry is a space and a number's text, with their length in the last byte.
        static TEXTS: OnceLock<[[u8; 8]; 2 * SMALL as usize]> = OnceLock::new();
        let texts = TEXTS.get_or_init(|| {
            let mut entry = [0; 8];
            std::array::from_fn(|index| {
                entry[7] = spaced(index as i32 - SMALL, &mut entry) as u8;
                entry
            })
        });
        let mut numbers = numbers.into_iter();
        let Some(first) = numbers.next() else { return self.line("") };
        self.write_all(itoa::Buffer::new().format(first).as_bytes())?;
        loop {
            let mut free = self.room()?;
            let size = free.len();
            while free.len() >= ROOM {
                let Some(number) = numbers.next() else { break };
                let length = match texts.get(number.wrapping_add(SMALL) as usize) {
                    Some(entry) => {
                        free[..8].copy_from_slice(entry);
                        // The mask changes nothing, but it saves a check of the bounds.
                        usize::from(entry[7] & 7)
                    }
                    None => spaced(number, free),
                };
                free = &mut free[length..];
            }
            let left = free.len();
            self.publish(size - left);
            if left >= ROOM {
                return self.line("");
            }
        }
    }
}
