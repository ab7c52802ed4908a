//! A `print!` and a `println!` that keep their place in the output of [`common::run`].
//!
//! `#[macro_use] extern crate common_print;` puts them in the place of std's, in every module.
//! They are not in `common`, because there `use common::*` would make the names ambiguous.

#[doc(hidden)]
pub use common::cli::{print as print_text, print_line};

// Each macro is a block with a statement, as std's are. So its temporaries end with it, even if it
// is the last expression of a function.

/// As [`std::print!`], but it first sends what was written to `output`.
#[macro_export]
macro_rules! print {
    ($($text:tt)+) => {{
        $crate::print_text(::std::format_args!($($text)+));
    }};
}

/// As [`std::println!`], but it first sends what was written to `output`.
#[macro_export]
macro_rules! println {
    () => {
        $crate::println!("")
    };
    ($($text:tt)+) => {{
        $crate::print_line(::std::format_args!($($text)+));
    }};
}
