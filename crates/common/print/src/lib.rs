//! A `print!` and a `println!` that keep their place in the output of [`common::run`].
//!
//! `#[macro_use] extern crate common_print;` puts them in the place of std's, in every module.
//! They are not in `common`, because there `use common::*` would make the names ambiguous.

#[doc(hidden)]
pub use common::cli::print as in_order;

/// As [`std::print!`], but it first sends what was written to `output`.
#[macro_export]
macro_rules! print {
    ($($text:tt)+) => { $crate::in_order(::std::format_args!($($text)+)) };
}

/// As [`std::println!`], but it first sends what was written to `output`.
#[macro_export]
macro_rules! println {
    () => { $crate::print!("\n") };
    ($($text:tt)+) => { $crate::print!("{}\n", ::std::format_args!($($text)+)) };
}
