//! What all the stages of one attempt look at.

use super::krate::Crate;
use crate::{rustc::Rustc, settings::SuppliedCrate, workspace::Problem};
use std::collections::BTreeMap;

/// With a number behind it, the name of a crate that waits outside the bundle. See `gather`.
pub const OUTSIDE: &str = "waiting_outside_";

pub struct Program<'a> {
    pub problem: &'a Problem<'a>,
    /// The binary comes first.
    pub crates: &'a [Crate],
    pub rustc: Rustc,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    Save,
    SaveUnpruned,
}

/// The numbers of the crates that wait outside, but have to be inlined.
#[derive(Debug, thiserror::Error)]
#[error("names that start with `{OUTSIDE}` cannot be used")]
pub struct Needs(pub Vec<usize>);

impl Needs {
    pub fn named_in(text: &str) -> Self {
        let numbers = text.split(OUTSIDE).skip(1).flat_map(|it| it.split([' ', ':']).next());
        Self(numbers.flat_map(str::parse).collect())
    }
}

impl Program<'_> {
    /// What Cargo builds, with all the features that are asked for: the judge's crates, and then
    /// those that wait outside.
    pub fn supplied(&self) -> (Vec<SuppliedCrate>, Vec<SuppliedCrate>) {
        let mut all: BTreeMap<String, SuppliedCrate> = BTreeMap::new();
        for copy in self.crates.iter().flat_map(|krate| krate.supplied.values()) {
            let features = &mut all.entry(copy.library()).or_insert(copy.clone()).features;
            features.extend(copy.features.clone());
        }
        all.into_values().partition(|copy| copy.outside.is_none())
    }
}
