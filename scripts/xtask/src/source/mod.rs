//! Rust source as text to edit: its tokens, its comments, and where each byte was written.

pub mod cfg;
pub mod comments;
pub mod files;
pub mod mentions;
pub mod report;
mod text;
pub mod tokens;

pub use text::{Edits, Origin, Text};
