//! The types that a token can be read as.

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

    /// The same as [`Self::from_token`], for a token that is already known to be UTF-8.
    #[doc(hidden)]
    #[inline(always)]
    fn from_text(token: &str) -> Option<Self> {
        Self::from_token(token.as_bytes())
    }

    /// How a token of one ASCII character is made on the fast path.
    #[doc(hidden)]
    const FROM_ASCII: Option<fn(u8) -> Self> = None;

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

// Each macro has a module of its own, which a bundle loses if the program never calls `read`.
mod integers {
    use crate::input::integer::long_integer;

    macro_rules! integers {
        ($($integer:ty)*) => {$(
            impl super::FromToken for $integer {
                #[inline(always)]
                fn from_token(token: &[u8]) -> Option<Self> {
                    long_integer(token).or_else(|| std::str::from_utf8(token).ok()?.parse().ok())
                }

                #[inline(always)]
                fn from_text(token: &str) -> Option<Self> {
                    token.parse().ok()
                }

                fn expected() -> String {
                    format!("an integer from {} to {}", Self::MIN, Self::MAX)
                }

                const FROM_I64: Option<fn(i64) -> Option<Self>> = Some(|it| it.try_into().ok());
            }
        )*};
    }

    integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
}

mod texts {
    macro_rules! texts {
        ($($type:ty: $expected:literal, |$token:ident| $value:expr $(, $ascii:expr)?;)*) => {$(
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

                $(const FROM_ASCII: Option<fn(u8) -> Self> = Some($ascii);)?
            }
        )*};
    }

    texts! {
        f32: "a number", |token| token.parse().ok();
        f64: "a number", |token| token.parse().ok();
        char: "one character", |token| token.parse().ok(), char::from;
        String: "a word in UTF-8", |token| Some(token.to_owned());
        Vec<char>: "a word in UTF-8", |token| Some(match token.is_ascii() {
            // Bytes have a known count, so their loop allocates once and is vectorised.
            true => token.bytes().map(char::from).collect(),
            false => token.chars().collect(),
        });
    }
}
