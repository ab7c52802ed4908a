//! Tokens that are not read by their type alone: positions, and anything that has `FromStr`.

use super::{error::Error, reader::Reader, token::FromToken};
use std::io::Read;
use std::str::{self, FromStr};

struct Position(usize);
struct Parsed<T>(T);

impl<R: Read> Reader<R> {
    /// Reads a position that counts from 1, and returns it counted from 0. Fails on 0.
    #[inline(always)]
    pub fn index(&mut self) -> Result<usize, Error> {
        Ok(self.read::<Position>()?.0)
    }

    /// Reads one token as any type that has [`FromStr`]. Fails if that refuses it.
    pub fn parse<T: FromStr>(&mut self) -> Result<T, Error> {
        Ok(self.read::<Parsed<T>>()?.0)
    }
}

impl FromToken for Position {
    const FROM_I64: Option<fn(i64) -> Option<Self>> = Some(|it| (it - 1).try_into().ok().map(Self));

    fn from_token(token: &[u8]) -> Option<Self> {
        usize::from_token(token)?.checked_sub(1).map(Self)
    }

    fn expected() -> String {
        "a position, counted from 1".to_owned()
    }
}

impl<T: FromStr> FromToken for Parsed<T> {
    fn from_token(token: &[u8]) -> Option<Self> {
        str::from_utf8(token).ok()?.parse().ok().map(Self)
    }

    fn expected() -> String {
        format!("a value of the type {}", std::any::type_name::<T>())
    }
}
