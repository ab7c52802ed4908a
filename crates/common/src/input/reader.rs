//! The reader, which tries the fast path first and leaves the rest to the careful one.

use super::{ahead::Ahead, error::Error, scanner::Scanner, token::FromToken};
use std::{io::Read, mem::size_of};

/// A list up to this size is allocated at once. A wrong count can reserve no more.
const MODEST_BYTES: usize = 8 << 20;
/// How many tokens after a line are read one by one. Preparing a chunk would be a waste if the
/// next call takes a whole line again.
const AFTER_A_LINE: usize = 8;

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
    /// How many more tokens are read one by one.
    singles: usize,
}

/// What [`Reader::read`] can read: any [`FromToken`] type, a tuple of up to six readable types, or
/// an array of one.
pub trait Readable: Sized {
    /// Reads the tokens of one value.
    fn read_from(input: &mut Reader<impl Read>) -> Result<Self, Error>;

    /// How [`Reader::list`] makes an integer.
    #[doc(hidden)]
    const OF_INTEGER: Option<fn(i64) -> Option<Self>> = None;
}

impl<T: FromToken> Readable for T {
    const OF_INTEGER: Option<fn(i64) -> Option<Self>> = T::FROM_I64;

    #[inline(always)]
    fn read_from(input: &mut Reader<impl Read>) -> Result<Self, Error> {
        let Reader { ahead, scanner, .. } = input;
        let value = match T::FROM_I64 {
            Some(make) => ahead.integer().and_then(make),
            None => match T::FROM_ASCII.and_then(|make| ahead.ascii(&scanner.cursor).map(make)) {
                None => ahead.text(&scanner.window).and_then(T::from_text),
                character => character,
            },
        };
        input.take(value).map_or_else(|| input.read_slowly(), Ok)
    }
}

impl<R: Read> Reader<R> {
    /// Wraps `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self { scanner: Scanner::new(input), ahead: Ahead::new(), singles: 0 }
    }

    /// Reads the next value. Fails if a token is missing, or does not fit its type.
    #[inline(always)]
    pub fn read<T: Readable>(&mut self) -> Result<T, Error> {
        T::read_from(self)
    }

    /// Reads `count` values. A wrong `count` is only an error: it reserves at most 8 MiB.
    pub fn list<T: Readable>(&mut self, count: usize) -> Result<Vec<T>, Error> {
        let mut values = Vec::with_capacity(count.min(MODEST_BYTES / size_of::<T>().max(1)));
        while values.len() < count {
            values.push(self.read()?);
            if let Some(make) = T::OF_INTEGER {
                self.ahead.take_integers(count - values.len(), make, &mut values);
            }
        }
        Ok(values)
    }

    /// Reads the rest of this line, or the next line if only blanks follow the last token, and
    /// returns it without its line break. Fails at the end of the input, or if it is not UTF-8.
    #[inline(always)]
    pub fn line(&mut self) -> Result<String, Error> {
        self.singles = AFTER_A_LINE;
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
                scanner.token.first().map(|_| scanner.instead_of("the end of the input"));
            // The rest still counts towards the size limit.
            while let length @ 1.. = scanner.cursor.fill(1)?.len() {
                scanner.cursor.advance(length);
            }
            Ok(leftover)
        })
    }

    /// Takes the next token if the fast path has made a `value` of it.
    #[inline(always)]
    pub(super) fn take<T>(&mut self, value: Option<T>) -> Option<T> {
        let value = value?;
        self.ahead.take(1);
        Some(value)
    }

    /// Prepares the fast path and tries it again, before it turns to the careful one.
    #[inline(never)]
    fn read_slowly<T: FromToken>(&mut self) -> Result<T, Error> {
        let value = if self.singles > 0 {
            self.singles -= 1;
            self.carefully(|scanner| scanner.token_in_window(T::from_text))
        } else if let Some(make) = T::FROM_I64 {
            self.ahead.refill_integers(&mut self.scanner.cursor);
            let long = || T::from_token(self.ahead.bytes(&self.scanner.cursor)?);
            self.take(self.ahead.integer().and_then(make).or_else(long))
        } else {
            self.ahead.refill(&mut self.scanner.cursor);
            if self.ahead.text(&self.scanner.window).is_none() {
                self.scanner.window.move_to(&self.scanner.cursor);
            }
            self.take(self.ahead.text(&self.scanner.window).and_then(T::from_text))
        };
        if let Some(value) = value {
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
