//! The strict calls: numbers that have a name and a range, and the end of the input.

use super::batch::{chunk_length, Batch, Unusual};
use super::{reader::Kind, Error, Reader};
use std::io::Read;

/// Fewer numbers than this are faster to read one by one than as a batch.
const MANY: usize = 32;

/// What a number means and which values it may take.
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
}

/// A caller's objection to one number of a batch.
pub struct Rejection {
    /// The number's place in the batch.
    pub index: usize,
    /// What should have stood there.
    pub expected: &'static str,
}

impl<R: Read> Reader<R> {
    /// Reads one number. Fails unless the next token is a number within `field`.
    pub fn number(&mut self, field: Field) -> Result<u32, Error> {
        let Field { name, min, max } = field;
        self.next_token(
            Kind::Integer,
            |buffer, token| buffer.text(token)?.parse().ok().filter(|n| (min..=max).contains(n)),
            || format!("{name} from {min} to {max}"),
        )
    }

    /// Passes `count` numbers to `accept`, in batches, which is the fastest way to read many.
    /// Fails as [`Self::number`] does, or on a rejection.
    ///
    /// ```
    /// use common::input::{Field, Reader, Rejection};
    ///
    /// let result = Reader::new(&b"2 4\n5"[..]).numbers(Field::new("a size", 0, 9), 3, |batch| {
    ///     let odd = batch.iter().position(|size| size % 2 == 1);
    ///     odd.map_or(Ok(()), |index| Err(Rejection { index, expected: "an even size" }))
    /// });
    /// assert_eq!(result.unwrap_err().to_string(), r#"line 2: expected an even size, found "5""#);
    /// ```
    pub fn numbers(
        &mut self,
        field: Field,
        count: usize,
        mut accept: impl FnMut(&[u32]) -> Result<(), Rejection>,
    ) -> Result<(), Error> {
        let (mut batch, mut left) = (Batch::default(), count);
        self.leave_bad_token()?;
        while left > 0 {
            let length = if left < MANY { 0 } else { chunk_length(self.buffer.unread(), left) };
            let chunk = self.buffer.position()..self.buffer.position() + length;
            match batch.parse(self.buffer.bytes(), chunk, field.min..=field.max) {
                Ok(numbers) => {
                    if let Err(rejection) = accept(numbers) {
                        // Reading up to that number again leads to its line.
                        (0..=rejection.index).try_for_each(|_| self.number(field).map(drop))?;
                        return Err(self.reject_last(rejection));
                    }
                    // Only up to the last blank, which may be the line break that `line` needs.
                    self.buffer.advance(length - 1);
                    (left, self.reads_lines) = (left - numbers.len(), false);
                }
                // These numbers are unusual, or the next one has not arrived yet.
                Err(Unusual { tokens }) => {
                    for _ in 0..tokens.max(1) {
                        accept(&[self.number(field)?]).map_err(|it| self.reject_last(it))?;
                        left -= 1;
                    }
                }
            }
        }
        Ok(())
    }

    fn reject_last(&mut self, rejection: Rejection) -> Error {
        let read = &self.buffer.bytes()[..self.buffer.position()];
        let length = read.iter().rev().take_while(|byte| b"+0123456789".contains(byte)).count();
        let token = read.len() - length..read.len();
        self.refusal(token, &|| rejection.expected.into())
    }

    /// Ends the input and describes its first leftover token, if any. An `interactive` source
    /// is not waited for. Fails if the rest is unreadable or too large.
    pub fn finish(mut self, interactive: bool) -> Result<Option<Error>, Error> {
        self.buffer.is_closed |= interactive;
        let mut leftover = None;
        self.reads_lines = false;
        if self.look_ahead()? {
            let expected = || "the end of the input".to_owned();
            leftover = self.next_token(Kind::Integer, |_, _| None::<()>, expected).err();
        }
        // The rest still counts towards the size limit.
        while let length @ 1.. = self.buffer.fill(1)?.len() {
            self.buffer.advance(length);
        }
        Ok(leftover)
    }
}
