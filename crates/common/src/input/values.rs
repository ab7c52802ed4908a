//! The calls that read values: single ones, tuples, arrays and lists.

use super::{integer::convert, reader::Kind, Error, FromToken, Reader};
use std::{any::type_name, io::Read, mem::size_of, str::FromStr};

/// A list up to this size is allocated at once. A wrong count can reserve no more.
const MODEST_BYTES: usize = 8 << 20;

/// What [`Reader::read`] can read: any [`FromToken`] type, a tuple of up to six readable types, or
/// an array of one.
pub trait Readable: Sized {
    /// Reads the tokens of one value.
    fn read_from(input: &mut Reader<impl Read>) -> Result<Self, Error>;
}

impl<R: Read> Reader<R> {
    /// Reads the next value. Fails if a token is missing, or does not fit its type.
    #[inline(always)]
    pub fn read<T: Readable>(&mut self) -> Result<T, Error> {
        T::read_from(self)
    }

    /// Reads `count` values. Fails if there are fewer. It reserves at most 8 MiB before they come.
    pub fn list<T: Readable>(&mut self, count: usize) -> Result<Vec<T>, Error> {
        let mut values = Vec::with_capacity(count.min(MODEST_BYTES / size_of::<T>().max(1)));
        for _ in 0..count {
            values.push(self.read()?);
        }
        Ok(values)
    }

    /// Reads a position that counts from 1, and returns it counted from 0. Fails on 0.
    #[inline(always)]
    pub fn index(&mut self) -> Result<usize, Error> {
        self.next_token(
            Kind::Integer,
            |buffer, token| convert::<usize>(buffer, token)?.checked_sub(1),
            || "a position, counted from 1".to_owned(),
        )
    }

    /// Reads one token as any type that has [`FromStr`]. Fails if that refuses it.
    pub fn parse<T: FromStr>(&mut self) -> Result<T, Error> {
        self.next_token(
            Kind::Word,
            |buffer, token| buffer.text(token)?.parse().ok(),
            || format!("a value of the type {}", type_name::<T>()),
        )
    }
}

impl<T: FromToken> Readable for T {
    #[inline(always)]
    fn read_from(input: &mut Reader<impl Read>) -> Result<Self, Error> {
        T::read_token(input)
    }
}

impl<T: Readable, const N: usize> Readable for [T; N] {
    #[inline(always)]
    fn read_from(input: &mut Reader<impl Read>) -> Result<Self, Error> {
        let mut members = [(); N].map(|()| None);
        for member in &mut members {
            *member = Some(input.read()?);
        }
        Ok(members.map(|member| member.expect("every member was read")))
    }
}

macro_rules! tuples {
    ($(($($member:ident)+))*) => {$(
        impl<$($member: Readable),+> Readable for ($($member,)+) {
            #[inline(always)]
            fn read_from(input: &mut Reader<impl Read>) -> Result<Self, Error> {
                Ok(($(input.read::<$member>()?,)+))
            }
        }
    )*};
}

tuples!((A) (A B) (A B C) (A B C D) (A B C D E) (A B C D E F));
