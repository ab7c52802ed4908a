//! The reader, which tries the fast path first and leaves the rest to the careful one.

use super::{ahead::Ahead, error::Error, scanner::Scanner, token::FromToken};
use std::io::Read;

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
    pub(super) scanner: Scanner<R>,
    pub(super) ahead: Ahead,
}

/// What [`Reader::read`] can read: any [`FromToken`] type, a tuple of up to six readable types, or
/// an array of one.
///
/// ```
/// let mut input = common::input::Reader::new(&b"ab 1 2\n3 x"[..]);
/// let (word, [a, b]): (Vec<char>, [u8; 2]) = input.read()?;
/// assert_eq!((word, a, b), (vec!['a', 'b'], 1, 2));
/// let error = input.read::<(f64, f64)>().unwrap_err();
/// assert_eq!(error.to_string(), r#"line 2: expected a number, found "x""#);
/// # Ok::<(), common::input::Error>(())
/// ```
pub trait Readable: Sized {
    /// Reads the tokens of one value.
    fn read_from(input: &mut Reader<impl Read>) -> Result<Self, Error>;
}

impl<T: FromToken> Readable for T {
    #[inline(always)]
    fn read_from(input: &mut Reader<impl Read>) -> Result<Self, Error> {
        let value = match T::FROM_I64 {
            Some(from_i64) => input.take_integer(from_i64),
            None => input.take_text(),
        };
        value.map_or_else(|| input.read_slowly(), Ok)
    }
}

impl<R: Read> Reader<R> {
    /// Wraps `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self { scanner: Scanner::new(input), ahead: Ahead::new() }
    }

    /// Reads the next value. Fails if a token is missing, or does not fit its type.
    #[inline(always)]
    pub fn read<T: Readable>(&mut self) -> Result<T, Error> {
        T::read_from(self)
    }

    /// Reads `count` values. Memory grows as they arrive, so a wrong `count` is only an error.
    pub fn list<T: Readable>(&mut self, count: usize) -> Result<Vec<T>, Error> {
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(self.read()?);
        }
        Ok(values)
    }

    /// Reads the rest of this line, or the next line if only blanks follow the last token, and
    /// returns it without its line break. Fails at the end of the input, or if it is not UTF-8.
    #[inline(always)]
    pub fn line(&mut self) -> Result<String, Error> {
        self.carefully(Scanner::line)
    }

    /// Whether a token is left. It reads nothing, so a line keeps its indentation.
    #[inline(always)]
    pub fn has_more(&mut self) -> Result<bool, Error> {
        Ok(self.ahead.integer().is_some()
            || self.ahead.text(&self.scanner.window).is_some()
            || self.carefully(Scanner::has_more)?)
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

    /// Takes the next token if it is already converted, and `make` accepts it.
    #[inline(always)]
    pub(super) fn take_integer<T>(&mut self, make: impl Fn(i64) -> Option<T>) -> Option<T> {
        let value = make(self.ahead.integer()?)?;
        self.ahead.take(1);
        Some(value)
    }

    /// Takes the next token if it is already in the window, and is a `T`.
    #[inline(always)]
    fn take_text<T: FromToken>(&mut self) -> Option<T> {
        let value = T::from_text(self.ahead.text(&self.scanner.window)?)?;
        self.ahead.take(1);
        Some(value)
    }

    /// Prepares the fast path and tries it again, before it turns to the careful one.
    #[inline(never)]
    fn read_slowly<T: FromToken>(&mut self) -> Result<T, Error> {
        self.ahead.refill(&mut self.scanner.cursor);
        if let Some(from_i64) = T::FROM_I64 {
            self.ahead.refill_integers(&mut self.scanner.cursor);
            if let Some(value) = self.take_integer(from_i64) {
                return Ok(value);
            }
        }
        if self.ahead.text(&self.scanner.window).is_none() {
            self.scanner.window.move_to(&self.scanner.cursor);
        }
        if let Some(value) = self.take_text() {
            return Ok(value);
        }
        self.carefully(|scanner| {
            let value = scanner.token(T::FROM_I64.is_some())?.and_then(T::from_token);
            value.ok_or_else(|| scanner.instead_of(&T::expected()))
        })
    }

    /// Every use of the scanner goes through here, which keeps it in step with `ahead`.
    #[inline(always)]
    pub(super) fn carefully<T>(&mut self, work: impl FnOnce(&mut Scanner<R>) -> T) -> T {
        self.ahead.hand_over(&mut self.scanner.cursor);
        let result = work(&mut self.scanner);
        self.ahead.catch_up(&self.scanner.cursor);
        result
    }
}
