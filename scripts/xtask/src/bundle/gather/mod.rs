//! Decides which crates go into the bundle, and reads them.
//!
//! It starts at the binary and follows only the dependencies that the code names, as the compiler
//! does. It stops at a crate that the judge supplies.

mod mentions;
mod offer;
mod procedural;
mod resolve;

use super::{krate::Crate, load};
use crate::workspace::{Problem, Workspace};
use crate::{rustc::Rustc, source::Text};
use anyhow::Result;
use mentions::Mentions;
use std::collections::{BTreeMap, BTreeSet};

/// The crates of the bundle, the binary first, and the text of each.
pub fn gather(
    workspace: &Workspace,
    problem: &Problem,
    rustc: &Rustc,
) -> Result<(Vec<Crate>, Vec<Text>)> {
    let all = resolve::resolve(workspace, problem, rustc)?;
    let mut walk =
        Walk { all, rustc, inlined: vec![0], texts: Vec::new(), mentions: BTreeMap::new() };
    // Each new crate can name more crates, and its macros can name those of its users.
    while walk.texts.len() < walk.inlined.len() {
        for position in walk.texts.len()..walk.inlined.len() {
            let index = walk.inlined[position];
            let krate = &mut walk.all[index];
            let text = if krate.target.is_proc_macro() {
                procedural::stand_in(krate, position, rustc)?
            } else {
                resolve::run_build_script(krate, workspace, problem, rustc)?;
                load::load(krate, position, rustc)?
            };
            walk.mentions.insert(index, Mentions::new(&text)?);
            walk.texts.push(text);
        }
        walk.follow_names()?;
    }
    Ok((walk.inlined.iter().map(|&index| walk.finished(index)).collect(), walk.texts))
}

struct Walk<'a> {
    /// Everything that Cargo knows of. The indices here point into this list.
    all: Vec<Crate>,
    rustc: &'a Rustc,
    inlined: Vec<usize>,
    /// The texts of the first of `inlined`.
    texts: Vec<Text>,
    mentions: BTreeMap<usize, Mentions>,
}

impl Walk<'_> {
    /// Adds to `inlined` what those crates name and the judge does not supply.
    fn follow_names(&mut self) -> Result<()> {
        for user in self.inlined.clone() {
            for (_, used) in self.named_by(user) {
                if self.all[used].target.is_proc_macro() && !self.mentions.contains_key(&used) {
                    let source = load::load(&self.all[used], 0, self.rustc)?;
                    self.mentions.insert(used, Mentions::of_generator(&source)?);
                }
            }
            for (name, used) in self.named_by(user) {
                if !self.inlined.contains(&used) && !self.is_supplied(user, &name, used) {
                    let chain = format!("{} -> {}", self.all[user].chain, self.all[used].chain);
                    self.all[used].chain = chain;
                    self.inlined.push(used);
                }
            }
        }
        Ok(())
    }

    /// The dependencies of `user` that its code may name, each with that name.
    fn named_by(&self, user: usize) -> Vec<(String, usize)> {
        let below = self.with_dependencies(user);
        let libraries = Vec::from_iter(below.iter().filter_map(|index| self.mentions.get(index)));
        let externs = self.all[user].externs.clone().into_iter();
        externs.filter(|(name, _)| self.mentions[&user].names_crate(name, &libraries)).collect()
    }

    fn is_supplied(&self, user: usize, name: &str, used: usize) -> bool {
        let judge = &self.rustc.judge;
        // The judge's `num` has the judge's `num-bigint` inside, whose types differ from a copy's.
        let is_copied = |index: &usize| {
            self.inlined.contains(index) && offer::listed(&self.all[*index], judge).is_some()
        };
        offer::meeting(&self.all[user], name, &self.all[used], judge).is_some()
            && !self.with_dependencies(used).iter().any(is_copied)
    }

    fn with_dependencies(&self, index: usize) -> BTreeSet<usize> {
        let (mut found, mut waiting) = (BTreeSet::new(), vec![index]);
        while let Some(next) = waiting.pop() {
            if found.insert(next) {
                waiting.extend(self.all[next].externs.values());
            }
        }
        found
    }

    /// The crate with only the dependencies that it names, numbered as in the bundle.
    fn finished(&self, user: usize) -> Crate {
        let mut krate = Crate { externs: BTreeMap::new(), ..self.all[user].clone() };
        for (name, used) in self.named_by(user) {
            if let Some(position) = self.inlined.iter().position(|&index| index == used) {
                krate.externs.insert(name, position);
            } else {
                let copy = offer::meeting(&krate, &name, &self.all[used], &self.rustc.judge);
                krate.supplied.extend(copy.map(|copy| (name, copy)));
            }
        }
        krate
    }
}
