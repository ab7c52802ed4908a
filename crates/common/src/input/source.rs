//! Takes bytes from a stream, counts them, and hands them on as UTF-8.

use super::utf16::Decoder;
use std::io::{self, ErrorKind, Read};

pub struct Source<R> {
    stream: Counted<R>,
    utf16: Option<Decoder>,
}

struct Counted<R> {
    stream: R,
    count: usize,
}

impl<R: Read> Source<R> {
    pub fn new(stream: R) -> Self {
        Self { stream: Counted { stream, count: 0 }, utf16: None }
    }

    pub fn bytes_taken(&self) -> usize {
        self.stream.count
    }

    /// Waits for some text, puts it in `room`, and returns its length. That is 0 at the end.
    pub fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if self.stream.count == 0 {
            let mut count = self.stream.read(room)?;
            // This may be the first half of a byte-order mark.
            if let [0xff | 0xfe] = room[..count] {
                count += self.stream.read(&mut room[1..])?;
            }
            self.utf16 = Decoder::for_input(&room[..count]);
            if self.utf16.is_none() {
                return Ok(count);
            }
        }
        let Some(decoder) = &mut self.utf16 else { return self.stream.read(room) };
        while decoder.text.is_empty() {
            let count = self.stream.read(room)?;
            if count == 0 {
                decoder.close();
                break;
            }
            decoder.add(&room[..count]);
        }
        decoder.text.read(room)
    }
}

impl<R: Read> Counted<R> {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        loop {
            match self.stream.read(room) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                Err(cause) => return Err(cause),
                Ok(count) => {
                    self.count += count;
                    return Ok(count);
                }
            }
        }
    }
}
