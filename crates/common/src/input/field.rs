//! The strict calls: numbers that have a name and a range, one at a time or in batches.

use super::batch::{chunk_length, Parser};
use super::{error::Error, reader::Reader};
use std::{io::Read, str};

/// From this many numbers on, the batch parser pays for setting it up.
const MANY: usize = 512;
/// How many numbers are handed on together where the batch parser is not used.
const FEW: usize = 64;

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

    #[inline(always)]
    fn admit(self, value: i64) -> Option<u32> {
        (i64::from(self.min)..=i64::from(self.max)).contains(&value).then_some(value as u32)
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
    #[inline(always)]
    pub fn number(&mut self, field: Field) -> Result<u32, Error> {
        if self.ahead.integers().is_empty() {
            self.ahead.refill_integers(&mut self.scanner.cursor);
        }
        let number = self.take(self.ahead.integer().and_then(|value| field.admit(value)));
        number.map_or_else(|| self.number_carefully(field), Ok)
    }

    fn number_carefully(&mut self, field: Field) -> Result<u32, Error> {
        let Field { name, min, max } = field;
        self.carefully(|scanner| {
            let text = scanner.token(true)?.and_then(|token| str::from_utf8(token).ok());
            let number = text.and_then(|text| field.admit(text.parse::<u32>().ok()?.into()));
            number.ok_or_else(|| scanner.instead_of(&format!("{name} from {min} to {max}")))
        })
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
    #[inline]
    pub fn numbers(
        &mut self,
        field: Field,
        count: usize,
        mut accept: impl FnMut(&[u32]) -> Result<(), Rejection>,
    ) -> Result<(), Error> {
        let mut left = count;
        if left >= MANY {
            left = self.most_numbers(field, left, &mut accept)?;
        }
        while left > 0 {
            left -= self.few_numbers(field, left, &mut accept)?;
        }
        Ok(())
    }

    /// Reads until fewer than [`MANY`] of the numbers are `left`, and returns how many are.
    #[inline(never)]
    fn most_numbers(
        &mut self,
        field: Field,
        mut left: usize,
        accept: &mut impl FnMut(&[u32]) -> Result<(), Rejection>,
    ) -> Result<usize, Error> {
        let mut parser = Parser::default();
        while left >= MANY {
            // After a chunk that the parser gives up on, it waits until that chunk has been read.
            if self.ahead.is_used_up() {
                let cursor = &mut self.scanner.cursor;
                self.ahead.hand_over(cursor);
                let length = chunk_length(cursor.buffered(), left);
                if let Some(values) =
                    parser.parse(cursor.with_margins(), length, field.min, field.max)
                {
                    accept(values).map_err(|rejection| self.locate(rejection))?;
                    // Up to the blank, so that the rest of the line is still to come.
                    self.carefully(|scanner| scanner.cursor.advance(length - 1));
                    left -= values.len();
                    continue;
                }
            }
            left -= self.few_numbers(field, left, accept)?;
        }
        Ok(left)
    }

    /// Reads at least one number and at most `left`, and returns how many.
    #[inline(always)]
    fn few_numbers(
        &mut self,
        field: Field,
        left: usize,
        accept: &mut impl FnMut(&[u32]) -> Result<(), Rejection>,
    ) -> Result<usize, Error> {
        self.ahead.refill_integers(&mut self.scanner.cursor);
        let (mut batch, mut count) = ([0; FEW], 0);
        let numbers = self.ahead.integers().iter().take(left).map_while(|&it| field.admit(it));
        for (slot, number) in batch.iter_mut().zip(numbers) {
            (*slot, count) = (number, count + 1);
        }
        if count == 0 {
            let number = self.number_carefully(field)?;
            return accept(&[number])
                .map(|()| 1)
                .map_err(|it| self.scanner.instead_of(it.expected));
        }
        accept(&batch[..count]).map_err(|rejection| self.locate(rejection))?;
        self.ahead.take(count);
        Ok(count)
    }

    /// Reads the batch again up to the rejected number, to learn its line.
    #[cold]
    fn locate(&mut self, Rejection { index, expected }: Rejection) -> Error {
        self.carefully(|scanner| {
            let failure = (0..=index).find_map(|_| scanner.token(true).err());
            failure.unwrap_or_else(|| scanner.instead_of(expected))
        })
    }
}
