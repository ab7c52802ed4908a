//! Turns UTF-16 into UTF-8, so that the rest of the reader sees only UTF-8.

use std::io::{self, Read};

/// Bytes of UTF-16 decoded at once.
const PIECE: usize = 4 << 10;
/// The room that [`Utf8::read`] needs: a unit of two bytes makes at most three.
pub const ROOM: usize = PIECE / 2 * 3;

#[derive(Clone, Copy)]
enum Encoding {
    Undecided,
    Utf8,
    /// With the way in which two bytes make a unit.
    Utf16(fn([u8; 2]) -> u16),
}

/// A stream that is UTF-16 if it starts with that byte-order mark, and otherwise passes as it is.
pub struct Utf8<R> {
    inner: R,
    encoding: Encoding,
    /// What has arrived but cannot be decoded yet.
    waiting: Vec<u8>,
    /// How many bytes have arrived.
    pub total: usize,
}

impl<R: Read> Utf8<R> {
    pub fn new(inner: R) -> Self {
        Self { inner, encoding: Encoding::Undecided, waiting: Vec::new(), total: 0 }
    }

    /// As [`Read::read`], into at least [`ROOM`] bytes. It waits for no more than one character.
    pub fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        loop {
            let limit = match self.encoding {
                Encoding::Utf8 => room.len(),
                _ => PIECE - self.waiting.len(),
            };
            let count = self.inner.read(&mut room[..limit])?;
            self.total += count;
            if let Encoding::Utf8 = self.encoding {
                return Ok(count);
            }
            self.waiting.extend_from_slice(&room[..count]);
            let length = self.decode(room, count == 0);
            if length > 0 || count == 0 {
                return Ok(length);
            }
        }
    }

    /// Moves all whole characters from `waiting` to `room`, and returns their length there.
    fn decode(&mut self, room: &mut [u8], is_end: bool) -> usize {
        let waiting = &mut self.waiting;
        let unit = match (self.encoding, &waiting[..]) {
            (Encoding::Utf16(unit), _) => unit,
            (_, [0xff, 0xfe, ..]) => u16::from_le_bytes,
            (_, [0xfe, 0xff, ..]) => u16::from_be_bytes,
            (_, [0xfe | 0xff]) if !is_end => return 0,
            _ => {
                self.encoding = Encoding::Utf8;
                room[..waiting.len()].copy_from_slice(waiting);
                return waiting.len();
            }
        };
        self.encoding = Encoding::Utf16(unit);
        let mut units: Vec<u16> = waiting.chunks_exact(2).map(|it| unit([it[0], it[1]])).collect();
        if !is_end && matches!(units.last(), Some(0xd800..=0xdbff)) {
            // The first half of a pair.
            units.pop();
        }
        waiting.drain(..2 * units.len());
        let is_cut_off = is_end && waiting.pop().is_some();
        let characters =
            char::decode_utf16(units).map(Result::ok).chain(is_cut_off.then_some(None));
        characters.fold(0, |length, character| match character {
            Some(character) => length + character.encode_utf8(&mut room[length..]).len(),
            // Invalid UTF-16 becomes invalid UTF-8, so that it is refused later.
            None => {
                room[length] = 0xff;
                length + 1
            }
        })
    }
}
