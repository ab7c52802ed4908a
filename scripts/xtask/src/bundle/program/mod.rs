//! What all the stages of one attempt look at.

pub mod failure;
mod krate;
mod setback;

use crate::source::tokens::{parse, places, Place};
use crate::{rustc::Rustc, settings::SuppliedCrate, source::Text, supplied, workspace::Problem};
use cargo_metadata::Edition;
pub use krate::{Crate, Culprit};
pub use setback::Setback;
use std::collections::{BTreeMap, BTreeSet};

/// Ends the name of the module whose glob a crate imports. See `link`.
pub const DEPS: &str = "_deps";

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
    /// The version that the judge has, if that is another one and is installed.
    pub judges_rustc: Option<Rustc>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Run,
    Save,
    SaveUnpruned,
}

impl<'a> Program<'a> {
    pub fn new(
        problem: &'a Problem,
        crates: &'a [Crate],
        rustc: Rustc,
        purpose: Purpose,
    ) -> Result<Self, Setback> {
        let supplied = Vec::new();
        let waiting = BTreeMap::new();
        let mut program =
            Self { problem, crates, supplied, waiting, rustc, judges_rustc: None, purpose };
        program.build_other_crates()?;
        program.find_the_judges_rustc()?;
        Ok(program)
    }

    /// Has Cargo build the crates that are not inlined, with all the features that are asked for.
    fn build_other_crates(&mut self) -> Result<(), Setback> {
        let mut all: BTreeMap<String, SuppliedCrate> = BTreeMap::new();
        for copy in self.crates.iter().flat_map(|krate| krate.supplied.values()) {
            let features = &mut all.entry(copy.library()).or_insert(copy.clone()).features;
            features.extend(copy.features.clone());
            self.waiting.extend(copy.outside.iter().map(|it| (copy.library(), it.id)));
        }
        let outside: Vec<_>;
        (self.supplied, outside) = all.into_values().partition(|it| it.outside.is_none());
        supplied::add_crates(&mut self.rustc, &self.supplied, self.problem.workspace)?;
        supplied::add_crates(&mut self.rustc, &outside, self.problem.workspace)
            .map_err(|_| Setback::Needs(self.waiting.values().copied().collect()))
    }

    fn find_the_judges_rustc(&mut self) -> anyhow::Result<()> {
        let Rustc { toolchain, judge, edition, target, .. } = &self.rustc;
        let Some(toolchain) = toolchain.of_the_judge(judge) else { return Ok(()) };
        // It is of no use if it lacks the standard library that the bundle is made for.
        let rustc = Rustc::new(toolchain, judge.clone()).ok().filter(|it| it.target == *target);
        self.judges_rustc = rustc.map(|rustc| rustc.in_edition(*edition));
        if let Some(rustc) = &mut self.judges_rustc {
            supplied::add_crates(rustc, &self.supplied, self.problem.workspace)?;
        }
        Ok(())
    }

    /// With the compiler that is nearest to the judge's.
    pub fn as_at_the_judge(&self) -> Self {
        Self { rustc: self.judges_rustc.as_ref().unwrap_or(&self.rustc).clone(), ..self.clone() }
    }

    /// Fails if the pruned `text` still names crates that wait outside.
    pub fn ensure_nothing_waits(&self, text: &Text) -> Result<(), Setback> {
        let id = |place: Place| self.waiting.get(place.text).copied();
        let needed = BTreeSet::from_iter(places(&parse(text)?).into_iter().filter_map(id));
        needed.is_empty().then_some(()).ok_or(Setback::Needs(needed))
    }

    /// The name of each crate's module in the bundle.
    pub fn module_names(&self) -> Vec<String> {
        let mut taken = BTreeSet::from(["alloc".to_owned()]);
        let libraries = self.crates[1..].iter().map(|krate| krate.target.name.replace('-', "_"));
        let wanted = ["main".to_owned()].into_iter().chain(libraries);
        wanted.map(|name| free_name(&name, &mut taken)).collect()
    }

    /// Whether `krate` is written in an older edition than the bundle's.
    pub fn is_moved(&self, krate: &Crate) -> bool {
        krate.target.edition < self.rustc.edition
    }

    pub fn in_edition(&self, edition: Edition) -> Self {
        Self { rustc: self.rustc.in_edition(edition), ..self.clone() }
    }
}

/// A name for a module: `wanted`, with as many `_` after it as it needs. It is then `taken` too.
pub fn free_name(wanted: &str, taken: &mut BTreeSet<String>) -> String {
    let is_allowed = |it: &str| syn::parse_str::<syn::Ident>(it).is_ok() && !it.ends_with(DEPS);
    let mut name = wanted.to_owned();
    while !is_allowed(&name) || !taken.insert(name.clone()) {
        name.push('_');
    }
    name
}
