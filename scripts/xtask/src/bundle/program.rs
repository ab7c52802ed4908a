//! What all the stages of one attempt look at.

use super::{krate::Crate, retry::Setback};
use crate::{rustc::Rustc, settings::SuppliedCrate, supplied, workspace::Problem};
use cargo_metadata::Edition;
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Program<'a> {
    pub problem: &'a Problem<'a>,
    /// The binary comes first.
    pub crates: &'a [Crate],
    /// The judge's crates that they use.
    pub supplied: Vec<SuppliedCrate>,
    /// The id of each crate that waits outside the bundle, by its name in the code. See `gather`.
    pub waiting: BTreeMap<String, usize>,
    pub rustc: Rustc,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    Save,
    SaveUnpruned,
}

impl<'a> Program<'a> {
    /// Has Cargo build the crates that are not inlined, with all the features that are asked for.
    pub fn new(
        problem: &'a Problem,
        crates: &'a [Crate],
        mut rustc: Rustc,
        purpose: Purpose,
    ) -> Result<Self, Setback> {
        let mut all: BTreeMap<String, SuppliedCrate> = BTreeMap::new();
        for copy in crates.iter().flat_map(|krate| krate.supplied.values()) {
            let features = &mut all.entry(copy.library()).or_insert(copy.clone()).features;
            features.extend(copy.features.clone());
        }
        let ids = all.iter().filter_map(|(name, it)| Some((name.clone(), it.outside.as_ref()?.id)));
        let waiting = BTreeMap::from_iter(ids);
        let (supplied, outside): (Vec<_>, Vec<_>) =
            all.into_values().partition(|it| it.outside.is_none());
        supplied::add_crates(&mut rustc, &supplied, problem.workspace)?;
        match supplied::add_crates(&mut rustc, &outside, problem.workspace) {
            Ok(()) => Ok(Self { problem, crates, supplied, waiting, rustc, purpose }),
            Err(_) => Err(Setback::Needs(waiting.into_values().collect())),
        }
    }

    pub fn in_edition(&self, edition: Edition) -> Self {
        Self { rustc: self.rustc.in_edition(edition), ..self.clone() }
    }
}
