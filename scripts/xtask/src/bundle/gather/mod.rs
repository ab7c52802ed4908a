//! Decides which crates go into the bundle, and reads them.
//!
//! It starts at the binary and follows the dependencies that the code may name. Each of them is
//! left to the judge, is inlined, or *waits outside*: Cargo builds it, so that the program compiles
//! and can be pruned. If the code that is left still names it, the next attempt inlines it.
//!
//! To save time, it may guess: it then also inlines the crates that are likely to be needed.

mod offer;
mod procedural;
mod resolve;
mod survey;

use super::{load, program::Crate};
use crate::rustc::Rustc;
use crate::source::{mentions::Mentions, Text};
use crate::{settings::SuppliedCrate, workspace::Problem};
use anyhow::Result;
pub use resolve::resolve;
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

/// What `retry` has decided for one attempt. The numbers are the crates' ids.
#[derive(Clone, Default)]
pub struct Choices {
    /// Earlier attempts have shown these to be needed.
    pub needed: BTreeSet<usize>,
    /// The judge's version stands in for these, though the manifest asks for another.
    pub replaced: BTreeSet<usize>,
    pub may_guess: bool,
    /// Whether the bundle takes the second choice of edition, if there is one.
    pub older_edition: bool,
}

pub struct Gatherer<'a> {
    pub problem: &'a Problem<'a>,
    pub rustc: &'a Rustc,
    /// Everything that Cargo knows of. A crate's *id* is its place in this list.
    all: Vec<Crate>,
    mentions: BTreeMap<usize, Mentions>,
    choices: Choices,
    /// The id of each crate of the bundle. A crate's *index* is its place in this list.
    inlined: Vec<usize>,
}

impl<'a> Gatherer<'a> {
    pub fn new(problem: &'a Problem, rustc: &'a Rustc, all: Vec<Crate>) -> Self {
        Self {
            problem,
            rustc,
            all,
            mentions: BTreeMap::new(),
            choices: Choices::default(),
            inlined: Vec::new(),
        }
    }

    /// The crates of one attempt, the binary first, and the text of each.
    pub fn gather(&mut self, choices: Choices) -> Result<(Vec<Crate>, Vec<Text>)> {
        self.choices = choices;
        let (mut crates, mut texts) = (Vec::new(), Vec::new());
        self.inlined = vec![0];
        while let Some(&id) = self.inlined.get(texts.len()) {
            let index = texts.len();
            let mut krate = self.all[id].clone();
            let text = if krate.target.is_proc_macro() {
                procedural::stand_in(&mut krate, index, self.rustc)?
            } else {
                resolve::run_build_script(&mut krate, self.problem, self.rustc)?;
                load::load(&krate, index, self.rustc)?
            };
            self.mentions.entry(id).or_default().add(&text, false)?;
            crates.push(krate);
            texts.push(text);
            // Each new crate can name more crates, and its macros can name those of its users.
            while texts.len() == self.inlined.len() && self.follow_names() {}
        }
        self.inlined.iter().zip(&mut crates).for_each(|(&id, krate)| self.connect(id, krate));
        Ok((crates, texts))
    }

    /// The crates of the last attempt, the binary first.
    pub fn inlined(&self) -> impl Iterator<Item = &Crate> + Clone {
        self.inlined.iter().map(|&id| &self.all[id])
    }

    /// The crates from the binary down to crate `id`, each of which brought in the next.
    pub fn way_to(&self, id: usize) -> Vec<&Crate> {
        let upwards = Vec::from_iter(successors(Some(id), |&id| self.all[id].user));
        upwards.into_iter().rev().map(|id| &self.all[id]).collect()
    }

    /// The judge's crate of the same name, whatever its version.
    pub fn listed(&self, krate: &Crate) -> Option<&'a SuppliedCrate> {
        offer::listed(krate, &self.rustc.judge)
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
        let mentions = &self.mentions[&user];
        let krate = &self.all[used];
        let below = self.with_dependencies(used);
        let guesses = self.choices.may_guess;
        let is_likely = || krate.is_own() || !self.all[user].is_own() || survey::is_small(krate);
        let has_hook = || survey::has_hook(&Vec::from_iter(below.iter().map(|&it| &self.all[it])));
        // Outside, it would get a second copy of such a crate, and their types would not match.
        let is_shared =
            |it: &usize| self.inlined.contains(it) || self.listed(&self.all[*it]).is_some();
        self.choices.needed.contains(&used)
            || mentions.linked.contains(name)
            || guesses && below.iter().any(is_shared)
            || mentions.in_paths.contains(name) && (guesses && is_likely() || has_hook())
    }

    /// The dependencies of `user` that its code may name, each with that name.
    fn named_by(&self, user: usize) -> Vec<(String, usize)> {
        let below = self.with_dependencies(user);
        let libraries = Vec::from_iter(below.iter().filter_map(|id| self.mentions.get(id)));
        let externs = self.all[user].externs.clone().into_iter();
        externs.filter(|(name, _)| self.mentions[&user].may_name(name, &libraries)).collect()
    }

    /// The judge's copy of `used`, if that is what `user` gets.
    fn judges_copy(&self, user: usize, name: &str, used: usize) -> Option<SuppliedCrate> {
        let judge = &self.rustc.judge;
        if self.choices.replaced.contains(&used) {
            return self.listed(&self.all[used]).cloned();
        }
        // The judge's `num` has the judge's `num-bigint` inside, whose types differ from a copy's.
        let is_copied =
            |id: &usize| self.inlined.contains(id) && self.listed(&self.all[*id]).is_some();
        let copy = offer::meeting(&self.all[user], name, &self.all[used], judge)?;
        (!self.with_dependencies(used).iter().any(is_copied)).then_some(copy)
    }

    pub fn with_dependencies(&self, id: usize) -> BTreeSet<usize> {
        offer::reachable(vec![id], |user| self.all[user].externs.values().copied().collect())
    }

    /// Leaves `krate` with only the dependencies that it names, and turns their ids into indices.
    fn connect(&self, user: usize, krate: &mut Crate) {
        krate.externs.clear();
        for (name, used) in self.named_by(user) {
            if let Some(index) = self.inlined.iter().position(|&id| id == used) {
                krate.externs.insert(name, index);
            } else {
                let outside = || offer::outside(&self.all[used]);
                let copy = self.judges_copy(user, &name, used).unwrap_or_else(outside);
                krate.supplied.insert(name, copy);
            }
        }
    }
}
