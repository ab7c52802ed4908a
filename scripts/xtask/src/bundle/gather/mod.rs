//! Decides which crates go into the bundle, and reads them.
//!
//! It starts at the binary and follows the dependencies that the code may name. Each of them is
//! left to the judge, is inlined, or *waits outside*: Cargo builds it, so that the program compiles
//! and can be pruned. If the code that is left still names it, the next attempt inlines it.
//!
//! The first attempt also inlines the crates that are likely to be needed, to save time. If it
//! fails, the cause may be one of those guesses, so the next attempts make none.

mod offer;
mod procedural;
mod resolve;
mod survey;

use super::krate::{Crate, Culprit};
use super::load;
use crate::rustc::{DoesNotCompile, Rustc};
use crate::source::{mentions::Mentions, Text};
use crate::{print, settings::SuppliedCrate, workspace::Problem};
use anyhow::{ensure, Error, Result};
pub use resolve::resolve;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

pub struct Gatherer<'a> {
    pub problem: &'a Problem<'a>,
    pub rustc: &'a Rustc,
    /// Everything that Cargo knows of. The indices here point into this list.
    all: Vec<Crate>,
    mentions: BTreeMap<usize, Mentions>,
    /// The crates of this attempt, and those that earlier attempts have shown to be needed.
    inlined: Vec<usize>,
    needed: BTreeSet<usize>,
    /// Why the attempt with guesses has failed.
    error: Option<Error>,
    /// The judge's version stands in for these, though the manifest asks for another.
    replaced: BTreeSet<usize>,
}

impl<'a> Gatherer<'a> {
    pub fn new(problem: &'a Problem, rustc: &'a Rustc, all: Vec<Crate>) -> Self {
        let (mentions, inlined, needed, error, replaced) = Default::default();
        Self { problem, rustc, all, mentions, inlined, needed, error, replaced }
    }

    /// The crates of the next attempt, the binary first, and the text of each.
    pub fn gather(&mut self) -> Result<(Vec<Crate>, Vec<Text>)> {
        let (mut crates, mut texts) = (Vec::new(), Vec::new());
        self.inlined = vec![0];
        while let Some(&index) = self.inlined.get(texts.len()) {
            let mut krate = self.all[index].clone();
            let text = if krate.target.is_proc_macro() {
                krate.target.edition = self.all[0].target.edition;
                procedural::stand_in(&mut krate, texts.len(), self.rustc)?
            } else {
                resolve::run_build_script(&mut krate, self.problem, self.rustc)?;
                load::load(&krate, texts.len(), self.rustc)?
            };
            self.mentions.entry(index).or_default().add(&text, false)?;
            crates.push(krate);
            texts.push(text);
            // Each new crate can name more crates, and its macros can name those of its users.
            while texts.len() == self.inlined.len() && self.follow_names() {}
        }
        self.inlined.iter().zip(&mut crates).for_each(|(&index, krate)| self.connect(index, krate));
        Ok((crates, texts))
    }

    /// Has the next attempts inline `crates`.
    pub fn inline(&mut self, crates: BTreeSet<usize>) -> Result<()> {
        ensure!(!crates.is_subset(&self.needed), "a crate that is needed cannot be inlined");
        self.needed.extend(crates);
        Ok(())
    }

    /// Prepares an attempt that may avoid `error`, or else returns the error to report.
    pub fn avoid(&mut self, error: Error) -> Result<()> {
        let has_guessed = self.inlined[1..].iter().any(|index| !self.needed.contains(index));
        // Crates that wait outside can cause errors of their own, but not with the binary alone.
        let is_real = self.inlined.len() == 1 && error.is::<DoesNotCompile>();
        self.needed.clear();
        match self.error.take() {
            None if has_guessed => self.error = Some(error),
            first => self.replace(first.filter(|_| !is_real).unwrap_or(error))?,
        }
        Ok(())
    }

    /// Takes the judge's version of the first crate that has one, on the way to the culprit.
    fn replace(&mut self, error: Error) -> Result<()> {
        let culprit = error.downcast_ref().map(|it: &Culprit| it.id);
        let way = successors(culprit, |&id| self.all[id].user);
        let listed = |id: usize| Some(id).zip(offer::listed(&self.all[id], &self.rustc.judge));
        let cause = way.filter(|id| !self.replaced.contains(id)).filter_map(listed).last();
        let Some((index, SuppliedCrate { version, .. })) = cause else { return Err(error) };
        let (krate, judge, reason) = (&self.all[index], &self.rustc.judge.name, error.root_cause());
        print::aside(format!(
            "warning: `{krate}` cannot be put in the bundle, so the program uses version \
             {version}, which {judge} has. It may behave differently. The reason: {reason}"
        ));
        self.replaced.extend(self.with_dependencies(index));
        Ok(())
    }

    /// Inlines or surveys what the inlined crates name. Returns whether that found anything new.
    fn follow_names(&mut self) -> bool {
        let known = self.mentions.len();
        for user in self.inlined.clone() {
            for (name, used) in self.named_by(user) {
                let is_supplied = self.judges_copy(user, &name, used).is_some();
                let is_new = !is_supplied && !self.inlined.contains(&used);
                if is_new && self.inlines(user, &name, used) {
                    self.all[used].user = Some(user);
                    self.inlined.push(used);
                }
                let krate = &self.all[used];
                let is_procedural = krate.target.is_proc_macro();
                if is_procedural || !is_supplied && !self.inlined.contains(&used) {
                    let read = || Mentions::of(&survey::macro_files(krate), is_procedural);
                    self.mentions.entry(used).or_insert_with(read);
                }
            }
        }
        self.mentions.len() > known
    }

    fn inlines(&self, user: usize, name: &str, used: usize) -> bool {
        let (mentions, krate) = (&self.mentions[&user], &self.all[used]);
        let (below, guesses) = (self.with_dependencies(used), self.error.is_none());
        let is_likely = || krate.is_own() || !self.all[user].is_own() || survey::is_small(krate);
        let has_hook = || survey::has_hook(&Vec::from_iter(below.iter().map(|&it| &self.all[it])));
        // Outside, it would get a second copy of such a crate, and their types would not match.
        let is_shared = |it: &usize| {
            self.inlined.contains(it) || offer::listed(&self.all[*it], &self.rustc.judge).is_some()
        };
        self.needed.contains(&used)
            || mentions.linked.contains(name)
            || guesses && below.iter().any(is_shared)
            || mentions.in_paths.contains(name) && (guesses && is_likely() || has_hook())
    }

    /// The dependencies of `user` that its code may name, each with that name.
    fn named_by(&self, user: usize) -> Vec<(String, usize)> {
        let below = self.with_dependencies(user);
        let libraries = Vec::from_iter(below.iter().filter_map(|index| self.mentions.get(index)));
        let externs = self.all[user].externs.clone().into_iter();
        externs.filter(|(name, _)| self.mentions[&user].may_name(name, &libraries)).collect()
    }

    /// The judge's copy of `used`, if that is what `user` gets.
    fn judges_copy(&self, user: usize, name: &str, used: usize) -> Option<SuppliedCrate> {
        let judge = &self.rustc.judge;
        if self.replaced.contains(&used) {
            return offer::listed(&self.all[used], judge).cloned();
        }
        // The judge's `num` has the judge's `num-bigint` inside, whose types differ from a copy's.
        let is_copied = |index: &usize| {
            self.inlined.contains(index) && offer::listed(&self.all[*index], judge).is_some()
        };
        let copy = offer::meeting(&self.all[user], name, &self.all[used], judge)?;
        (!self.with_dependencies(used).iter().any(is_copied)).then_some(copy)
    }

    fn with_dependencies(&self, index: usize) -> BTreeSet<usize> {
        offer::reachable(vec![index], |user| self.all[user].externs.values().copied().collect())
    }

    /// Leaves `krate` with only the dependencies that it names, numbered as in the bundle.
    fn connect(&self, user: usize, krate: &mut Crate) {
        krate.externs.clear();
        for (name, used) in self.named_by(user) {
            if let Some(position) = self.inlined.iter().position(|&index| index == used) {
                krate.externs.insert(name, position);
            } else {
                let outside = || offer::outside(&self.all[used]);
                let copy = self.judges_copy(user, &name, used).unwrap_or_else(outside);
                krate.supplied.insert(name, copy);
            }
        }
    }
}
