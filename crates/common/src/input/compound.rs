//! Tuples and arrays are read member by member.

use super::error::Error;
use super::reader::{Readable, Reader};
use std::io::Read;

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
