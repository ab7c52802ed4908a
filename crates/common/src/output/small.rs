//! Rows of numbers that are mostly small, whose text is copied from a table.

use super::speller::spell;
use super::writer::{Writer, ROOM};
use std::io::{self, Write};

/// The table has the numbers from `-SMALL` to `SMALL - 1`.
const SMALL: i32 = 256;

/// Each entry is a number's text and a space, with their length in the last byte.
static TEXTS: [[u8; 8]; 2 * SMALL as usize] = {
    let (mut texts, mut index) = ([[b' '; 8]; 2 * SMALL as usize], 0);
    while index < texts.len() {
        let number = index as i32 - SMALL;
        let mut rest = number.unsigned_abs();
        let mut end = (number < 0) as usize + 1 + (rest >= 10) as usize + (rest >= 100) as usize;
        texts[index][7] = end as u8 + 1;
        texts[index][0] = b'-';
        while end > (number < 0) as usize {
            end -= 1;
            texts[index][end] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        index += 1;
    }
    texts
};

impl<W: Write> Writer<W> {
    /// As [`Self::row`], but faster if most numbers are between -256 and 255.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = i32>) -> io::Result<()> {
        let (mut numbers, mut is_empty) = (numbers.into_iter().peekable(), true);
        while numbers.peek().is_some() {
            self.room()?;
            // In a local, so that the length stays in a register.
            let (buffer, mut length) = (&mut *self.buffer, self.length);
            while let Some(room) = buffer.get_mut(length..length + ROOM) {
                let Some(number) = numbers.next() else { break };
                if let Some(entry) = TEXTS.get(number.wrapping_add(SMALL) as usize) {
                    room[..8].copy_from_slice(entry);
                    length += usize::from(entry[7]);
                } else {
                    let end = spell(number, room);
                    room[end] = b' ';
                    length += end + 1;
                }
            }
            (self.length, is_empty) = (length, false);
        }
        self.length -= usize::from(!is_empty);
        self.byte(b'\n')
    }
}
