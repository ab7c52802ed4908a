//! Floats and tuples in a line or a row.
//!
//! Each macro here gets the helper type of its impls as an argument. The bundler then leaves the
//! impls out, unless the program needs them. It always keeps one that names only [`Printable`].

use super::{Printable, Writer};
use std::fmt::Display;
use std::io::{self, Write};

/// A value that is printed as `{}` prints it.
struct Displayed<T>(T);

impl<T: Display> Displayed<T> {
    fn write_to(self, output: &mut Writer<impl Write>) -> io::Result<()> {
        write!(output, "{}", self.0)
    }
}

macro_rules! floats {
    ($helper:ident: $($float:ty)*) => {$(
        impl Printable for $float {
            fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
                $helper(self).write_to(output)
            }
        }
    )*};
}

floats!(Displayed: f32 f64);

/// A member of a tuple that is not the first, and so has a space before it.
struct Spaced<T>(T);

impl<T: Printable> Spaced<T> {
    #[inline(always)]
    fn write_to(self, output: &mut Writer<impl Write>) -> io::Result<()> {
        output.byte(b' ')?;
        self.0.print(output)
    }
}

macro_rules! tuples {
    ($helper:ident: $(($($member:ident $index:tt)*))*) => {$(
        impl<A: Printable, $($member: Printable),*> Printable for (A, $($member),*) {
            #[inline(always)]
            fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
                self.0.print(output)?;
                $($helper(&self.$index).write_to(output)?;)*
                Ok(())
            }
        }
    )*};
}

tuples!(Spaced: () (B 1) (B 1 C 2) (B 1 C 2 D 3) (B 1 C 2 D 3 E 4) (B 1 C 2 D 3 E 4 F 5));
