//! Rows of numbers that are mostly small, whose text is copied from a table.
//! With `row` in its place, divide-game takes up to 21% longer.

use super::writer::{Writer, ROOM};
use std::io::{self, Write};
use std::sync::OnceLock;

/// The table has the numbers from `-SMALL` to `SMALL - 1`.
const SMALL: i32 = 256;

/// Puts the text of `number` and a space at the start of `room`, and returns their length.
#[inline(always)]
fn spaced(number: i32, room: &mut [u8]) -> usize {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(number).as_bytes();
    room[..digits.len()].copy_from_slice(digits);
    room[digits.len()] = b' ';
    digits.len() + 1
}

impl<W: Write> Writer<W> {
    /// As [`Self::row`], but faster if most numbers are between -256 and 255.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = i32>) -> io::Result<()> {
        // Each entry is a number's text and a space, with their length in the last byte.
        static TEXTS: OnceLock<[[u8; 8]; 2 * SMALL as usize]> = OnceLock::new();
        let texts = TEXTS.get_or_init(|| {
            let mut entry = [0; 8];
            std::array::from_fn(|index| {
                entry[7] = spaced(index as i32 - SMALL, &mut entry) as u8;
                entry
            })
        });
        let (mut numbers, mut is_empty) = (numbers.into_iter().peekable(), true);
        while numbers.peek().is_some() {
            self.room()?;
            // In a local, so that the length stays in a register.
            let (buffer, mut length) = (&mut *self.buffer, self.length);
            while let Some(room) = buffer.get_mut(length..length + ROOM) {
                let Some(number) = numbers.next() else { break };
                if let Some(entry) = texts.get(number.wrapping_add(SMALL) as usize) {
                    room[..8].copy_from_slice(entry);
                    length += usize::from(entry[7]);
                } else {
                    length += spaced(number, room);
                }
            }
            (self.length, is_empty) = (length, false);
        }
        self.length -= usize::from(!is_empty);
        self.byte(b'\n')
    }
}
