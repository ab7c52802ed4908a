//! Reads numbers, words and lines from a stream.
//!
//! The bytes pass through `utf8` into the `cursor`'s buffer. Clean numbers are taken from there by
//! a fast path, `integer` for one or `batch` for many, and all else by the careful `scanner`.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
mod blanks;
mod cursor;
mod ends;
mod error;
mod integer;
mod scanner;
mod token;
mod utf8;

pub use error::Error;
use integer::Ahead;
use scanner::Scanner;
use std::io::Read;
pub use token::FromToken;

/// What a number means and which values it may take.
///
/// ```
/// const CARD: common::input::Field = common::input::Field::new("a card", 1, 1_000_000);
/// assert_eq!(CARD.max, 1_000_000);
/// ```
#[derive(Clone, Copy)]
pub struct Field {
    name: &'static str,
    /// The least value accepted.
    pub min: u32,
    /// The greatest value accepted.
    pub max: u32,
}

impl Field {
    /// `name` completes the words "expected ..." in an error.
    pub const fn new(name: &'static str, min: u32, max: u32) -> Self {
        Self { name, min, max }
    }

    fn read(self, scanner: &mut Scanner<impl Read>) -> Result<u32, Error> {
        let Self { name, min, max } = self;
        let value = scanner.token(true)?.and_then(u32::from_token);
        let value = value.filter(|value| (min..=max).contains(value));
        value.ok_or_else(|| scanner.instead_of(&format!("{name} from {min} to {max}")))
    }
}

/// A caller's objection to one number of a batch.
///
/// ```
/// use common::input::{Field, Reader, Rejection};
///
/// let result = Reader::new(&b"2 4\n5"[..]).numbers(Field::new("a size", 0, 9), 3, |batch| {
///     match batch.iter().position(|size| size % 2 == 1) {
///         Some(index) => Err(Rejection { index, expected: "an even size" }),
///         None => Ok(()),
///     }
/// });
/// assert_eq!(result.unwrap_err().to_string(), r#"line 2: expected an even size, found "5""#);
/// ```
pub struct Rejection {
    /// The number's place in the batch.
    pub index: usize,
    /// What should have stood there.
    pub expected: &'static str,
}

/// Reads tokens that are separated by blanks, and lines, from UTF-8 or marked UTF-16.
///
/// Every call takes time linear in what it reads, and waits for no more input than that. Memory is
/// constant, apart from a token or a line that is longer than the buffer.
///
/// ```
/// let mut input = common::input::Reader::new(&b"3\r\n-10 +20 030\r\nthe end\r\n"[..]);
/// let count = input.read()?;
/// assert_eq!(input.list::<i64>(count)?, [-10, 20, 30]);
/// assert_eq!(input.line()?, "the end");
/// assert!(!input.has_more()?);
/// # Ok::<(), common::input::Error>(())
/// ```
pub struct Reader<R> {
    scanner: Scanner<R>,
    ahead: Ahead,
}

impl<R: Read> Reader<R> {
    /// Wraps `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self { scanner: Scanner::new(input), ahead: Ahead::default() }
    }

    /// Reads the next token. Fails if there is none, or if it is not a `T`.
    #[inline(always)]
    pub fn read<T: FromToken>(&mut self) -> Result<T, Error> {
        match T::FROM_I64.and_then(|from_i64| self.ahead.take(from_i64)) {
            Some(value) => Ok(value),
            None => self.read_slowly(),
        }
    }

    #[inline(never)]
    fn read_slowly<T: FromToken>(&mut self) -> Result<T, Error> {
        let value = self.carefully(|scanner| {
            let value = scanner.token(T::FROM_I64.is_some())?.and_then(T::from_token);
            value.ok_or_else(|| scanner.instead_of(&T::expected()))
        });
        if T::FROM_I64.is_some() {
            self.ahead.refill(&self.scanner.cursor);
        }
        value
    }

    /// Reads `count` tokens. Memory grows as they arrive, so a wrong `count` is only an error.
    pub fn list<T: FromToken>(&mut self, count: usize) -> Result<Vec<T>, Error> {
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(self.read()?);
        }
        Ok(values)
    }

    /// Reads the rest of this line, or the next line if only blanks follow the last token, and
    /// returns it without its line break. Fails at the end of the input, or if it is not UTF-8.
    pub fn line(&mut self) -> Result<String, Error> {
        self.carefully(Scanner::line)
    }

    /// Whether a token is left. It reads nothing, so a line keeps its indentation.
    #[inline(always)]
    pub fn has_more(&mut self) -> Result<bool, Error> {
        Ok(self.ahead.has_integer() || self.carefully(Scanner::has_more)?)
    }

    /// Reads one number. Fails unless the next token is one within `field`.
    pub fn number(&mut self, field: Field) -> Result<u32, Error> {
        self.carefully(|scanner| field.read(scanner))
    }

    /// Passes `count` numbers to `accept`, in batches, which is the fastest way to read many.
    /// Fails as [`Self::number`] does, or on a rejection.
    ///
    /// ```
    /// use common::input::{Field, Reader};
    ///
    /// let (mut input, mut sum) = (Reader::new(&b"10 20 30"[..]), 0);
    /// input.numbers(Field::new("a term", 0, 99), 3, |batch| {
    ///     sum += batch.iter().sum::<u32>();
    ///     Ok(())
    /// })?;
    /// assert_eq!(sum, 60);
    /// # Ok::<(), common::input::Error>(())
    /// ```
    pub fn numbers(
        &mut self,
        field: Field,
        count: usize,
        mut accept: impl FnMut(&[u32]) -> Result<(), Rejection>,
    ) -> Result<(), Error> {
        let (mut parser, mut left) = (batch::Parser::new(), count);
        self.carefully(|scanner| {
            while left > 0 {
                let cursor = &mut scanner.cursor;
                let length = batch::chunk_length(cursor.buffered(), left);
                let Some(values) =
                    parser.parse(cursor.with_margins(), length, field.min, field.max)
                else {
                    // Enough numbers to pay for the failed attempt, so that odd input stays linear.
                    for _ in 0..left.min(1 + cursor.buffered().len().min(ends::CHUNK) / 8) {
                        accept(&[field.read(scanner)?])
                            .map_err(|why| scanner.instead_of(why.expected))?;
                        left -= 1;
                    }
                    continue;
                };
                if let Err(Rejection { index, expected }) = accept(values) {
                    // Rereads the batch up to that number, to learn its line.
                    (0..=index).try_for_each(|_| scanner.token(true).map(drop))?;
                    return Err(scanner.instead_of(expected));
                }
                // Up to the blank, so that the rest of the line is still to come.
                cursor.advance(length - 1);
                left -= values.len();
            }
            Ok(())
        })
    }

    /// Ends the input and describes its first leftover token, if any. An `interactive` source
    /// is not waited for. Fails if the rest is unreadable or too large.
    pub fn finish(mut self, interactive: bool) -> Result<Option<Error>, Error> {
        self.carefully(|scanner| {
            if interactive {
                scanner.cursor.close();
            }
            scanner.token(true)?;
            let leftover =
                (!scanner.found_the_end()).then(|| scanner.instead_of("the end of the input"));
            // The rest still counts towards the size limit.
            while let length @ 1.. = scanner.cursor.fill(1)?.len() {
                scanner.cursor.advance(length);
            }
            Ok(leftover)
        })
    }

    /// Every use of the scanner goes through here, which keeps it in step with `ahead`.
    #[inline(never)]
    fn carefully<T>(&mut self, work: impl FnOnce(&mut Scanner<R>) -> T) -> T {
        self.ahead.hand_over(&mut self.scanner.cursor);
        let result = work(&mut self.scanner);
        self.ahead.catch_up(&self.scanner.cursor);
        result
    }
}
