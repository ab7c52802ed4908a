//! Fast input and output for programming contests, and a prime sieve.
//!
//! # A short guide
//!
//! Say that the input is a count and a name, and then that many points. The task is to print the
//! name with the largest distance from the origin, and then all the x values in rising order.
//!
//! ```no_run
//! #[macro_use]
//! extern crate common_print;
//!
//! use common::{Input, Outcome, Output};
//!
//! fn solve(input: &mut Input, output: &mut Output) -> Outcome {
//!     let (count, name): (usize, String) = input.read()?; // The type says what to read.
//!     let mut points = input.list::<(i64, i64)>(count)?;
//!
//!     let distances = points.iter().map(|&(x, y)| (x as f64).hypot(y as f64));
//!     println!("{name} {:.9}", distances.fold(0.0, f64::max));
//!
//!     points.sort_unstable();
//!     output.row(points.iter().map(|point| point.0))?; // The fastest way to print integers.
//!     Ok(())
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     common::run(solve)
//! }
//! ```
//!
//! [`run`] gives you a [reader](input::Reader) and a [writer](output::Writer). If `?` returns an
//! error, `run` prints it, with the line of the input.
//!
//! `output` is a buffer like `BufWriter`. It is flushed before the `print!` and `println!` of the
//! crate `common_print`, before a read through `input` waits, and at exit, also by `process::exit`.
//!
//! A program that must check its input, as the three games do, uses [`cli::Program`] instead.

pub mod cli;
pub mod cpu;
#[cfg(feature = "explain")]
pub mod explain;
pub mod input;
pub mod memory;
pub mod output;
pub mod sieve;

pub use cli::{run, Input, Outcome, Output};
