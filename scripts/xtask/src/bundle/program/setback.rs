//! Why an attempt gave no bundle.

use anyhow::Error;
use std::collections::BTreeSet;

pub enum Setback {
    /// These crates waited outside, but have to be inlined.
    Needs(BTreeSet<usize>),
    /// The user's own code does not compile, in a bundle or under Cargo.
    Typo(Error),
    /// An older edition or another choice of crates may still avoid this.
    Failed(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}
