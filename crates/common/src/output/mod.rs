//! Buffered output, with numbers printed by itoa.

mod speller;

use speller::{spell, Speller};
use std::io::{self, Write};

/// Larger costs page faults; smaller costs system calls.
const CAPACITY: usize = 32 << 10;
/// Room for any integer, its sign and its separator.
const ROOM: usize = <i128 as itoa::Integer>::MAX_STR_LEN + 2;
/// [`Writer::numbers`] copies those nearer to 0 than this from a table.
const SMALL: i32 = 256;

/// Writes lines of text or numbers.
///
/// ```
/// let mut bytes = Vec::new();
/// let mut output = common::output::Writer::new(&mut bytes);
/// output.row(["the", "scores"])?;
/// output.row([1i64 << 40, -2])?;
/// output.finish()?;
/// assert_eq!(bytes, b"the scores\n1099511627776 -2\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Writer<W: Write> {
    output: W,
    buffer: Box<[u8; CAPACITY]>,
    length: usize,
    speller: Speller,
}

/// What a row can hold: any integer, `str`, `String` and `char`, and references to those.
pub trait Printable {
    /// Writes the value, with nothing around it.
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()>;
}

impl<W: Write> Writer<W> {
    /// Wraps `output` in a buffer.
    pub fn new(output: W) -> Self {
        Self {
            output,
            buffer: vec![0; CAPACITY].try_into().expect("the lengths agree"),
            length: 0,
            speller: Speller::default(),
        }
    }

    /// Writes `text` and a line break.
    pub fn line(&mut self, text: &str) -> io::Result<()> {
        self.text(text.as_bytes())?;
        self.byte(b'\n')
    }

    /// Writes one line of values, separated by spaces.
    #[inline(always)]
    pub fn row<T: Printable>(&mut self, values: impl IntoIterator<Item = T>) -> io::Result<()> {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.byte(b' ')?;
            }
            value.print(self)?;
        }
        self.byte(b'\n')
    }

    /// As [`Self::row`], but faster for thousands of numbers that are mostly small.
    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = i32>) -> io::Result<()> {
        // Each entry is a number's text and a space, with their length in the last byte.
        let mut small = [[b' '; 8]; 2 * SMALL as usize];
        for (entry, number) in small.iter_mut().zip(-SMALL..) {
            entry[7] = spell(number, entry) as u8 + 1;
        }
        let (mut numbers, mut is_empty) = (numbers.into_iter().peekable(), true);
        while numbers.peek().is_some() {
            self.room()?;
            // In a local, so that the length stays in a register.
            let (buffer, mut length) = (&mut *self.buffer, self.length);
            while let Some(room) = buffer.get_mut(length..length + ROOM) {
                let Some(number) = numbers.next() else { break };
                if let Some(entry) = small.get(number.wrapping_add(SMALL) as usize) {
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

    /// Sends on all that has been written, as an interactive problem needs before it reads.
    pub fn flush(&mut self) -> io::Result<()> {
        self.drain()?;
        self.output.flush()
    }

    /// Flushes, and reports the error that dropping the writer would hide.
    pub fn finish(mut self) -> io::Result<()> {
        self.flush()
    }

    #[inline(always)]
    fn byte(&mut self, byte: u8) -> io::Result<()> {
        self.room()?[0] = byte;
        self.length += 1;
        Ok(())
    }

    fn text(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        while !bytes.is_empty() {
            let count = self.room()?.write(bytes)?;
            (self.length, bytes) = (self.length + count, &bytes[count..]);
        }
        Ok(())
    }

    /// The free end of the buffer, which has at least [`ROOM`] bytes.
    #[inline(always)]
    fn room(&mut self) -> io::Result<&mut [u8]> {
        if self.length > CAPACITY - ROOM {
            self.drain()?;
            return Ok(&mut self.buffer[..]);
        }
        Ok(&mut self.buffer[self.length..])
    }

    /// Empties the buffer. What cannot be written stays in it.
    #[cold]
    fn drain(&mut self) -> io::Result<()> {
        while self.length > 0 {
            match self.output.write(&self.buffer[..self.length]) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(count) => {
                    self.buffer.copy_within(count..self.length, 0);
                    self.length -= count;
                }
                Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
            }
        }
        Ok(())
    }
}

impl<W: Write> Drop for Writer<W> {
    fn drop(&mut self) {
        let _ = self.drain();
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Printable for $integer {
            #[inline(always)]
            fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
                // The minus is always written and sometimes kept, since a branch on a random
                // sign is mispredicted half the time.
                output.room()?[0] = b'-';
                output.length += usize::from(self.lt(&0));
                let room = &mut output.buffer[output.length..];
                output.length += match u64::try_from(self.abs_diff(0)) {
                    Ok(magnitude) => output.speller.spell(magnitude, room),
                    Err(_) => spell(self.abs_diff(0), room),
                };
                Ok(())
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

impl Printable for str {
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        output.text(self.as_bytes())
    }
}

impl Printable for String {
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        self.as_str().print(output)
    }
}

impl Printable for char {
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        self.encode_utf8(&mut [0; 4]).print(output)
    }
}

impl<T: Printable + ?Sized> Printable for &T {
    #[inline(always)]
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        (**self).print(output)
    }
}
