//! Buffered output, with numbers printed by itoa.

use std::io::{self, BufWriter, Write};

// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 16 << 10;
// Numbers nearer to 0 than this are copied from a table.
const SMALL: i32 = 256;
// Room for any `i32` and its separator.
const ROOM: usize = <i32 as itoa::Integer>::MAX_STR_LEN + 1;

/// Writes lines of text or numbers.
///
/// ```
/// let mut bytes = Vec::new();
/// let mut writer = common::output::Writer::new(&mut bytes);
/// writer.line("scores")?;
/// writer.numbers([1, 1, -2])?;
/// writer.finish()?;
/// assert_eq!(bytes, b"scores\n1 1 -2\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Writer<W: Write>(BufWriter<W>);

impl<W: Write> Writer<W> {
    /// Wraps `output` in a buffer.
    pub fn new(output: W) -> Self {
        Self(BufWriter::new(output))
    }

    /// Writes `text` and a line break.
    pub fn line(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.0, "{text}")
    }

    /// Writes one line of numbers, separated by spaces.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = i32>) -> io::Result<()> {
        const _: () = assert!(SMALL < 1000 && 8 <= ROOM && ROOM < CAPACITY);
        // Each entry is a number's text, with its length in the last byte.
        let mut small = [[0; 8]; 2 * SMALL as usize];
        for (entry, number) in small.iter_mut().zip(-SMALL..) {
            entry[7] = spell(number, entry) as u8;
        }
        let (mut text, mut length) = ([0; CAPACITY], 0);
        for number in numbers {
            if length > CAPACITY - ROOM {
                self.0.write_all(&text[..length])?;
                length = 0;
            }
            let room = &mut text[length..][..ROOM];
            length += match small.get(number.wrapping_add(SMALL) as usize) {
                Some(entry) => {
                    room[..8].copy_from_slice(entry);
                    usize::from(entry[7])
                }
                None => spell(number, room),
            };
        }
        self.0.write_all(&text[..length.saturating_sub(1)])?;
        self.line("")
    }

    /// Flushes the buffer, and reports the error that dropping it would hide.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Puts `number` and a space into `room`, and returns their length.
fn spell(number: i32, room: &mut [u8]) -> usize {
    let mut digits = itoa::Buffer::new();
    let digits = digits.format(number).as_bytes();
    room[..digits.len()].copy_from_slice(digits);
    room[digits.len()] = b' ';
    digits.len() + 1
}
