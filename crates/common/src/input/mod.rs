//! Reads numbers from a stream, in constant memory.

mod error;
mod plain;
mod scanner;
mod source;

pub use error::Error;
use scanner::{Scanner, Token};
use source::Source;
use std::io::Read;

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

    fn check(self, token: &Token) -> Result<u32, Error> {
        let Self { name, min, max } = self;
        let value = token.value.filter(|value| (min..=max).contains(value));
        value.ok_or_else(|| token.instead_of(&format!("{name} from {min} to {max}")))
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

/// Reads unsigned numbers separated by blanks, from UTF-8 or marked UTF-16.
///
/// ```
/// use common::input::{Field, Reader};
///
/// let mut reader = Reader::new(&b"3\r\n10 +20 030\r\n"[..]);
/// let count = reader.number(Field::new("N", 1, 9))?;
/// let mut sum = 0;
/// reader.numbers(Field::new("a term", 0, 99), count as usize, |batch| {
///     sum += batch.iter().sum::<u32>();
///     Ok(())
/// })?;
/// assert_eq!(sum, 60);
/// assert!(reader.finish(false)?.is_none());
/// # Ok::<(), common::input::Error>(())
/// ```
pub struct Reader<R>(Scanner<R>);

impl<R: Read> Reader<R> {
    /// Wraps `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self(Scanner { source: Source::new(input), utf16: None })
    }

    /// Reads one number. Fails unless the next token is one within `field`.
    pub fn number(&mut self, field: Field) -> Result<u32, Error> {
        field.check(&self.0.token()?)
    }

    /// Passes `count` numbers to `accept`, in batches. Fails as [`Self::number`] does, or on a
    /// rejection. Linear in the bytes read.
    pub fn numbers(
        &mut self,
        field: Field,
        count: usize,
        mut accept: impl FnMut(&[u32]) -> Result<(), Rejection>,
    ) -> Result<(), Error> {
        let mut parser = plain::Parser::new();
        let mut left = count;
        while left > 0 {
            let Scanner { source, utf16 } = &mut self.0;
            let bytes = if utf16.is_none() { source.buffered() } else { &[] };
            let (mut done, mut rejection) = (0, None);
            loop {
                let chunk = plain::chunk(&bytes[done..], left);
                let Some(values) = parser.parse(chunk, field.min, field.max) else { break };
                if let Err(why) = accept(values) {
                    rejection = Some(why);
                    break;
                }
                done += chunk.len();
                left -= values.len();
            }
            let tried = plain::CHUNK.min(bytes.len() - done);
            source.line += plain::line_breaks(&bytes[..done]);
            source.start += done;
            if let Some(Rejection { index, expected }) = rejection {
                // Rereads the batch up to that number, to learn its line.
                let token = (0..=index).try_fold(Token::default(), |_, _| self.0.token())?;
                return Err(token.instead_of(expected));
            }
            // Enough numbers to pay for the failed attempt, so that odd input stays linear.
            for _ in 0..left.min(1 + tried / 8) {
                let token = self.0.token()?;
                accept(&[field.check(&token)?]).map_err(|why| token.instead_of(why.expected))?;
                left -= 1;
            }
        }
        Ok(())
    }

    /// Ends the input and describes its first leftover token, if any. An `interactive` source
    /// is not waited for. Fails if the rest is unreadable or too large.
    pub fn finish(mut self, interactive: bool) -> Result<Option<Error>, Error> {
        self.0.source.closed |= interactive;
        let token = self.0.token()?;
        self.0.source.drain()?;
        Ok((!token.is_end()).then(|| token.instead_of("the end of the input")))
    }
}
