//! Rows of numbers that are mostly small, whose text is copied from a table.
//! With `row` in its place, divide-game takes 8% to 18% longer.

use super::writer::Writer;
use std::io::{self, Write};
use std::{array::from_fn, sync::OnceLock};

/// The table has the numbers from `-SMALL` to `SMALL - 1`.
const SMALL: i32 = 256;

/// A space and a small number, with their length in the last byte. It is copied in one move.
type Text = [u8; 8];

fn text_of(number: i32) -> Text {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(number).as_bytes();
    let mut text = [b' '; 8];
    text[1..=digits.len()].copy_from_slice(digits);
    text[7] = 1 + digits.len() as u8;
    text
}

impl<W: Write> Writer<W> {
    /// As [`Self::row`], but faster if most numbers are between -256 and 255.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = i32>) -> io::Result<()> {
        static TABLE: OnceLock<[Text; 2 * SMALL as usize]> = OnceLock::new();
        let table = TABLE.get_or_init(|| from_fn(|index| text_of(index as i32 - SMALL)));
        let mut numbers = numbers.into_iter();
        // The first number has no space before it, so it goes the way of a large one.
        let mut large = numbers.next();
        while let Some(number) = large.take() {
            self.write_all(itoa::Buffer::new().format(number).as_bytes())?;
            self.write_padded(numbers.by_ref().map_while(|number| {
                let Some(text) = table.get(number.wrapping_add(SMALL) as usize) else {
                    large = Some(number);
                    return None;
                };
                // The mask changes nothing, but it saves a check of the length.
                Some((*text, usize::from(text[7] & 7)))
            }))?;
            if large.is_some() {
                self.byte(b' ')?;
            }
        }
        self.byte(b'\n')
    }
}
