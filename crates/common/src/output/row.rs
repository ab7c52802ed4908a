//! Rows of values, and the types that can stand in one.

use super::writer::Writer;
use std::io::{self, Write};
use std::{borrow::Cow, fmt::Display, rc::Rc, sync::Arc};

/// What `line` and `row` take. For any other type with `Display`, write `writeln!(output, "{x}")`.
///
/// It is implemented for integers, floats, `char`, `str`, `String` and pointers to text, and for
/// tuples of up to six such values. A float looks as it does with `{}`. A tuple has spaces between
/// its members.
///
/// ```
/// let mut bytes = Vec::new();
/// let mut output = common::output::Writer::new(&mut bytes);
/// output.line(1.0 / 4.0)?;
/// output.row([(1, 'a'), (2, 'b')])?;
/// output.finish()?;
/// assert_eq!(bytes, b"0.25\n1 a 2 b\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub trait Printable {
    /// Writes the value, with nothing around it.
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()>;
}

impl<W: Write> Writer<W> {
    /// Writes one line of values, separated by spaces.
    #[inline(always)]
    pub fn row<T: Printable>(&mut self, values: impl IntoIterator<Item = T>) -> io::Result<()> {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.byte(b' ')?;
            }
            value.print(self)?;
        }
        self.byte(b'\n')
    }

    /// Writes one line of any values that have [`Display`], with `separator` between them.
    pub fn join<T: Display>(
        &mut self,
        values: impl IntoIterator<Item = T>,
        separator: &str,
    ) -> io::Result<()> {
        for (index, value) in values.into_iter().enumerate() {
            if index > 0 {
                self.write_all(separator.as_bytes())?;
            }
            write!(self, "{value}")?;
        }
        self.byte(b'\n')
    }
}

impl Printable for str {
    #[inline]
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        Write::write_all(output, self.as_bytes())
    }
}

impl Printable for String {
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        self.as_str().print(output)
    }
}

impl Printable for char {
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        self.encode_utf8(&mut [0; 4]).print(output)
    }
}

impl<T: Printable + ?Sized> Printable for &T {
    #[inline(always)]
    fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
        (**self).print(output)
    }
}

macro_rules! pointers {
    ($($pointer:ty),*) => {$(
        impl Printable for $pointer {
            fn print(&self, output: &mut Writer<impl Write>) -> io::Result<()> {
                (**self).print(output)
            }
        }
    )*};
}

pointers!(&mut str, &mut String, Box<str>, Cow<'_, str>, Rc<str>, Arc<str>);
