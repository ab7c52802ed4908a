//! Turns UTF-16, which PowerShell's `>` writes, into UTF-8, one piece at a time.

use std::collections::VecDeque;

/// No UTF-8 has this byte. It stands for invalid UTF-16, which is then refused when it is read.
const INVALID: u8 = 0xff;

pub struct Decoder {
    unit_from: fn([u8; 2]) -> u16,
    /// The start of a character whose rest has not arrived.
    undecoded: Vec<u8>,
    pub text: VecDeque<u8>,
}

impl Decoder {
    /// A decoder for the input that begins with `start`, if that has a byte-order mark of UTF-16.
    pub fn for_input(start: &[u8]) -> Option<Self> {
        let unit_from = match start {
            [0xff, 0xfe, ..] => u16::from_le_bytes,
            [0xfe, 0xff, ..] => u16::from_be_bytes,
            _ => return None,
        };
        let mut decoder = Self { unit_from, undecoded: Vec::new(), text: VecDeque::new() };
        decoder.add(&start[2..]);
        Some(decoder)
    }

    pub fn add(&mut self, bytes: &[u8]) {
        self.undecoded.extend(bytes);
        let pairs = self.undecoded.chunks_exact(2);
        let mut units = Vec::from_iter(pairs.map(|pair| (self.unit_from)([pair[0], pair[1]])));
        // Such a unit is the first half of a character.
        if let Some(0xd800..=0xdbff) = units.last() {
            units.pop();
        }
        self.undecoded.drain(..2 * units.len());
        for character in char::decode_utf16(units) {
            match character {
                Ok(character) => self.text.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                Err(_) => self.text.push_back(INVALID),
            }
        }
    }

    /// Ends the input, which may be in the middle of a character.
    pub fn close(&mut self) {
        if !self.undecoded.is_empty() {
            self.undecoded.clear();
            self.text.push_back(INVALID);
        }
    }
}
