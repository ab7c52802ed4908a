//! The types that a token can be read as.

/// A type that can be read from one token.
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

    /// The same as [`Self::from_token`], for a token that is already known to be UTF-8.
    #[doc(hidden)]
    #[inline(always)]
    fn from_text(token: &str) -> Option<Self> {
        Self::from_token(token.as_bytes())
    }

    /// How an integer is made on the fast path.
    #[doc(hidden)]
    const FROM_I64: Option<fn(i64) -> Option<Self>> = None;
}

impl FromToken for Vec<u8> {
    #[inline(always)]
    fn from_token(token: &[u8]) -> Option<Self> {
        Some(token.to_vec())
    }

    fn expected() -> String {
        "a word".to_owned()
    }
}

// Each macro has a module of its own, which a bundle loses if it does not need it.
mod integers {
    use crate::input::integer::long_integer;

    macro_rules! integers {
        ($($integer:ty)*) => {$(
            impl super::FromToken for $integer {
                fn from_token(token: &[u8]) -> Option<Self> {
                    Self::from_text(std::str::from_utf8(token).ok()?)
                }

                fn expected() -> String {
                    format!("an integer from {} to {}", Self::MIN, Self::MAX)
                }

                #[inline(always)]
                fn from_text(token: &str) -> Option<Self> {
                    long_integer(token.as_bytes()).or_else(|| token.parse().ok())
                }

                const FROM_I64: Option<fn(i64) -> Option<Self>> = Some(|it| it.try_into().ok());
            }
        )*};
    }

    integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

mod texts {
    macro_rules! texts {
        ($($type:ty: $expected:literal, |$token:ident| $value:expr;)*) => {$(
            impl super::FromToken for $type {
                fn from_token(token: &[u8]) -> Option<Self> {
                    Self::from_text(std::str::from_utf8(token).ok()?)
                }

                fn expected() -> String {
                    $expected.to_owned()
                }

                #[inline(always)]
                fn from_text($token: &str) -> Option<Self> {
                    $value
                }
            }
        )*};
    }

    texts! {
        f32: "a number", |token| token.parse().ok();
        f64: "a number", |token| token.parse().ok();
        char: "one character", |token| super::character(token);
        String: "a word in UTF-8", |token| Some(token.to_owned());
        Vec<char>: "a word in UTF-8", |token| Some(super::characters(token));
    }
}

#[inline(always)]
fn character(word: &str) -> Option<char> {
    match word.as_bytes() {
        &[ascii] => Some(ascii.into()),
        _ => word.parse().ok(),
    }
}

#[inline(always)]
fn characters(word: &str) -> Vec<char> {
    // Bytes have a known count, so their loop allocates once and is vectorised.
    match word.is_ascii() {
        true => word.bytes().map(char::from).collect(),
        false => word.chars().collect(),
    }
}
