//! A naive reader, and its comparison with the reader. The fuzz target uses this too.

use common::input::{Error, Field, Reader, Rejection};
use std::fmt::Debug;
use std::io::{self, Read};

/// The value that both sides object to, so that rejections are compared as well.
const UNLUCKY: u32 = 13;
/// What the naive side sees in place of bytes that are no character.
const INVALID: char = char::REPLACEMENT_CHARACTER;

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
    let is_blank = |character: char| is_blank(character) && character != '\x1a';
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

/// Panics unless the reader agrees with a naive one on `calls`, each a number that picks one.
/// An error must name the same line. Both go on after it, unless it is at a Ctrl-Z.
pub fn compare_calls(bytes: &[u8], sizes: &[usize], calls: impl IntoIterator<Item = u8>) {
    let mut fast = Reader::new(Pieces { bytes, sizes: sizes.iter().copied().cycle() });
    let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let mut naive = Naive { text: &text, read: 0, reads_lines: true, is_at_ctrl_z: false };
    for call in calls {
        macro_rules! token {
            ($type:ty) => {
                (shown(fast.read::<$type>()), naive.token(|token| token.parse::<$type>().ok()))
            };
        }
        let (got, expected) = match call % 12 {
            0 => token!(i64),
            1 => {
                let expected = (0..5).map(|_| naive.token(|it| it.parse::<i64>().ok()));
                let expected = expected.collect::<Result<Vec<_>, _>>();
                (shown(fast.list::<i64>(5)), expected.map(|it| format!("[{}]", it.join(", "))))
            }
            2 if call >= 128 => {
                (shown(fast.parse::<i8>()), naive.token(|it| it.parse::<i8>().ok()))
            }
            2 => (shown(fast.index()), naive.token(|it| it.parse::<usize>().ok()?.checked_sub(1))),
            3 => token!(u64),
            4 => token!(i8),
            5 => token!(u128),
            6 => token!(f64),
            7 => token!(char),
            8 if call >= 128 => (
                shown(fast.read::<Vec<char>>()),
                naive.token(|it| Some(Vec::from_iter(it.chars()))),
            ),
            8 => token!(String),
            9 => (shown(fast.line()), naive.line()),
            10 if call >= 128 => {
                let mut numbers = Vec::new();
                let result = fast.numbers(Field::new("n", 0, u32::MAX), 3, |batch| {
                    numbers.extend(batch.iter().map(u32::to_string));
                    Ok(())
                });
                let expected = (0..3).map(|_| naive.token(|it| it.parse::<u32>().ok()));
                let expected = expected.collect::<Result<Vec<_>, _>>();
                (shown(result.map(|()| numbers)), expected.map(|it| format!("{it:?}")))
            }
            10 => (
                shown(fast.number(Field::new("n", 0, u32::MAX))),
                naive.token(|it| it.parse::<u32>().ok()),
            ),
            _ => (shown(fast.has_more()), Ok(naive.has_more().to_string())),
        };
        assert_eq!(got, expected, "call {call} before {:?} in {text:?}", naive.rest());
        if naive.is_at_ctrl_z {
            return;
        }
    }
}

fn shown(result: Result<impl Debug, Error>) -> Result<String, usize> {
    result.map(|value| format!("{value:?}")).map_err(|error| line_of(&error))
}

/// A reader that has all of the text, with LF for every line break.
struct Naive<'a> {
    text: &'a str,
    read: usize,
    reads_lines: bool,
    is_at_ctrl_z: bool,
}

impl<'a> Naive<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.read..]
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text[..offset].split('\n').count()
    }

    fn has_more(&mut self) -> bool {
        let counts = |it: char| !is_blank(it) || self.reads_lines && !"\n\x1a\u{feff}".contains(it);
        self.reads_lines = self.rest().contains(counts);
        self.reads_lines
    }

    fn token<T: Debug>(&mut self, parse: fn(&str) -> Option<T>) -> Result<String, usize> {
        self.reads_lines = false;
        let start = self.text.len() - self.rest().trim_start_matches(is_blank).len();
        if let Some(ctrl_z) = self.text[self.read..start].find('\x1a') {
            self.is_at_ctrl_z = true;
            return Err(self.line_at(self.read + ctrl_z));
        }
        let token = self.text[start..].split(is_blank).next().unwrap();
        self.read = start + token.len();
        let value = parse(token).filter(|_| !token.is_empty() && !token.contains(INVALID));
        value.map(|value| format!("{value:?}")).ok_or_else(|| self.line_at(start))
    }

    fn line(&mut self) -> Result<String, usize> {
        let (start, rest) = (self.read, self.rest());
        let follows_token = start > 0 && !self.text[..start].ends_with('\n');
        let line = rest.split_once('\n').map_or(rest.trim_end_matches('\x1a'), |(line, _)| line);
        let has_break = rest.contains('\n');
        self.read = if has_break { start + line.len() + 1 } else { self.text.len() };
        let line = line.trim_start_matches('\u{feff}');
        let is_passed = follows_token && line.chars().all(is_blank);
        if line.contains(INVALID) || !has_break && (is_passed || line.is_empty()) {
            Err(self.line_at(start))
        } else if is_passed {
            self.line()
        } else {
            Ok(format!("{line:?}"))
        }
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || "\u{200b}\u{200c}\u{200d}\u{2060}\u{feff}\x1a".contains(character)
}

/// Whether the comparison of calls holds for `bytes`: a real U+FFFD would pass for invalid input.
pub fn is_comparable(bytes: &[u8]) -> bool {
    !bytes.windows(2).any(|pair| matches!(pair, [0xbf, 0xbd] | [0xfd, 0xff] | [0xff, 0xfd]))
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

pub struct Pieces<'a, I> {
    pub bytes: &'a [u8],
    /// In turn; 0 is an interruption.
    pub sizes: I,
}

impl<I: Iterator<Item = usize>> Read for Pieces<'_, I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.sizes.next() {
            Some(0) => Err(io::ErrorKind::Interrupted.into()),
            size => (&mut self.bytes).take(size.unwrap_or(usize::MAX) as u64).read(buffer),
        }
    }
}
