//! The types that a token can be read as.

use super::{buffer::Buffer, reader::Kind, Error, Reader};
use std::{io::Read, str::from_utf8};

/// A type that can be read from one token. One with `FromStr` needs only `Reader::parse`.
///
/// ```
/// struct Answer(bool);
///
/// impl common::input::FromToken for Answer {
///     fn from_token(token: &[u8]) -> Option<Self> {
///         matches!(token, b"YES" | b"NO").then(|| Self(token == b"YES"))
///     }
/// }
///
/// assert!(common::input::Reader::new(&b"YES"[..]).read::<Answer>().unwrap().0);
/// ```
pub trait FromToken: Sized {
    /// The value of `token`, which is not empty and has no blank. `None` refuses it.
    fn from_token(token: &[u8]) -> Option<Self>;

    /// Completes the words "expected ..." in an error.
    fn expected() -> String {
        format!("a value of the type {}", std::any::type_name::<Self>())
    }

    /// Reads the next token. The built-in types replace this, to skip work that they do not need.
    #[doc(hidden)]
    #[inline(always)]
    fn read_token(input: &mut Reader<impl Read>) -> Result<Self, Error> {
        let convert = |buffer: &mut Buffer<_>, token| Self::from_token(&buffer.bytes()[token]);
        input.next_token(Kind::Word, convert, Self::expected)
    }
}

impl FromToken for Vec<u8> {
    #[inline]
    fn from_token(token: &[u8]) -> Option<Self> {
        Some(token.to_vec())
    }

    fn expected() -> String {
        "a word".to_owned()
    }
}

impl FromToken for char {
    #[inline]
    fn from_token(token: &[u8]) -> Option<Self> {
        match *token {
            [only @ 0..=0x7f] => Some(only.into()),
            _ => from_utf8(token).ok()?.parse().ok(),
        }
    }

    fn expected() -> String {
        "one character".to_owned()
    }
}

macro_rules! texts {
    ($($type:ty: $expected:literal, $convert:expr;)*) => {$(
        impl FromToken for $type {
            fn from_token(token: &[u8]) -> Option<Self> {
                from_utf8(token).ok().and_then($convert)
            }

            fn expected() -> String {
                $expected.to_owned()
            }

            #[inline(always)]
            fn read_token(input: &mut Reader<impl Read>) -> Result<Self, Error> {
                input.next_token(
                    Kind::Word,
                    #[inline(always)]
                    |buffer, token| buffer.text(token).and_then($convert),
                    Self::expected,
                )
            }
        }
    )*};
}

texts! {
    f32: "a number", |text| text.parse().ok();
    f64: "a number", |text| text.parse().ok();
    String: "a word in UTF-8", |text| Some(text.to_owned());
    Vec<char>: "a word in UTF-8", |text| Some(match text.is_ascii() {
        // Bytes have a known count, so their loop allocates once and is vectorised.
        true => text.bytes().map(char::from).collect(),
        false => text.chars().collect(),
    });
}
