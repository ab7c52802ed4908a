//! The types that a token can be read as.

use std::str::{self, FromStr};

/// A type that [`Reader::read`](super::Reader::read) can make from one token.
///
/// ```
/// use common::input::{FromToken, Reader};
///
/// struct Answer(bool);
///
/// impl FromToken for Answer {
///     fn from_token(token: &[u8]) -> Option<Self> {
///         matches!(token, b"YES" | b"NO").then(|| Self(token == b"YES"))
///     }
///     fn expected() -> String {
///         "YES or NO".to_owned()
///     }
/// }
///
/// let mut input = Reader::new(&b"YES maybe"[..]);
/// assert!(input.read::<Answer>()?.0);
/// let error = input.read::<Answer>().err().unwrap();
/// assert_eq!(error.to_string(), r#"line 1: expected YES or NO, found "maybe""#);
/// # Ok::<(), common::input::Error>(())
/// ```
pub trait FromToken: Sized {
    /// The value of `token`, which is not empty and has no blank. `None` refuses it.
    fn from_token(token: &[u8]) -> Option<Self>;

    /// Completes the words "expected ..." in an error.
    fn expected() -> String {
        format!("a value of the type {}", std::any::type_name::<Self>())
    }

    /// How an integer is made on the fast path.
    #[doc(hidden)]
    const FROM_I64: Option<fn(i64) -> Option<Self>> = None;
}

fn parsed<T: FromStr>(token: &[u8]) -> Option<T> {
    str::from_utf8(token).ok()?.parse().ok()
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl FromToken for $integer {
            fn from_token(token: &[u8]) -> Option<Self> {
                parsed(token)
            }

            fn expected() -> String {
                format!("an integer from {} to {}", Self::MIN, Self::MAX)
            }

            const FROM_I64: Option<fn(i64) -> Option<Self>> = Some(|value| value.try_into().ok());
        }
    )*};
}

macro_rules! others {
    ($($type:ty: $expected:literal by $convert:expr;)*) => {$(
        impl FromToken for $type {
            fn from_token(token: &[u8]) -> Option<Self> {
                $convert(token)
            }

            fn expected() -> String {
                $expected.to_owned()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

others! {
    f32: "a number" by parsed;
    f64: "a number" by parsed;
    char: "one character" by parsed;
    String: "a word in UTF-8" by parsed;
    Vec<u8>: "a word" by |token: &[u8]| Some(token.to_vec());
}
