//! A naive tokenizer, and its comparison with the reader. The fuzz target uses this too.

use common::input::{Error, Field, Reader, Rejection};
use std::io::{self, Read};

/// The value that both sides object to, so that rejections are compared as well.
const UNLUCKY: u32 = 13;

#[derive(Debug, PartialEq)]
enum Outcome {
    Read { numbers: Vec<u32>, leftover_line: Option<usize> },
    Refused { line: usize },
}

/// Panics unless the reader agrees with the tokenizer on `count` numbers in `bytes`, which
/// arrive in pieces of the `sizes` in turn.
pub fn compare(bytes: &[u8], sizes: &[usize], count: usize, field: Field) {
    let pieces = Pieces { bytes, sizes: sizes.iter().copied().cycle() };
    let fast = read(pieces, count, field)
        .unwrap_or_else(|error| Outcome::Refused { line: line_of(&error) });
    assert_eq!(fast, tokenize(bytes, count, field), "{:?}", String::from_utf8_lossy(bytes));
}

fn read(input: impl Read, count: usize, field: Field) -> Result<Outcome, Error> {
    let (mut reader, mut numbers) = (Reader::new(input), Vec::new());
    reader.numbers(field, count, |batch| {
        numbers.extend(batch);
        let unlucky = batch.iter().position(|&number| number == UNLUCKY);
        unlucky.map_or(Ok(()), |index| Err(Rejection { index, expected: "luck" }))
    })?;
    Ok(Outcome::Read { numbers, leftover_line: reader.finish(false)?.as_ref().map(line_of) })
}

fn line_of(error: &Error) -> usize {
    error.to_string().split([' ', ':']).nth(1).unwrap().parse().unwrap()
}

fn tokenize(bytes: &[u8], count: usize, field: Field) -> Outcome {
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\x1a', " \x1a ");
    let is_blank =
        |c: char| c.is_whitespace() || "\u{200b}\u{200c}\u{200d}\u{2060}\u{feff}".contains(c);
    let mut tokens = Vec::new();
    for (line, number) in text.split('\n').zip(1..) {
        tokens.extend(
            line.split(is_blank).filter(|token| !token.is_empty()).map(|token| (number, token)),
        );
    }
    while tokens.last().is_some_and(|token| token.1 == "\x1a") {
        tokens.pop();
    }
    let mut numbers = Vec::new();
    for index in 0..count {
        let Some(&(line, token)) = tokens.get(index) else {
            let first_ctrl_z = text.trim_end_matches(|c| is_blank(c) || c == '\x1a').len();
            let end = text[first_ctrl_z..].find('\x1a').map_or(text.len(), |at| first_ctrl_z + at);
            return Outcome::Refused { line: text[..end].split('\n').count() };
        };
        match token.parse() {
            Ok(n) if (field.min..=field.max).contains(&n) && n != UNLUCKY => numbers.push(n),
            _ => return Outcome::Refused { line },
        }
    }
    Outcome::Read { numbers, leftover_line: tokens.get(count).map(|token| token.0) }
}

fn decode(bytes: &[u8]) -> String {
    let order = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes).into_owned(),
    };
    let units: Vec<u16> =
        bytes.chunks(2).map(|unit| unit.try_into().map_or(0xfffd, order)).collect();
    String::from_utf16_lossy(&units)
}

struct Pieces<'a, I> {
    bytes: &'a [u8],
    sizes: I,
}

impl<I: Iterator<Item = usize>> Read for Pieces<'_, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.sizes.next() {
            Some(0) => Err(io::ErrorKind::Interrupted.into()),
            size => (&mut self.bytes).take(size.unwrap_or(usize::MAX) as u64).read(buffer),
        }
    }
}
