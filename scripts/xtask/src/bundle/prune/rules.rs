//! Rules of the form "if all these facts hold, so does that one", and what follows from them.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

pub struct Rules<Fact>(Vec<(Vec<Fact>, Fact)>);

impl<Fact: Copy + Eq + Hash> Rules<Fact> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn add(&mut self, conditions: impl IntoIterator<Item = Fact>, result: Fact) {
        self.0.push((conditions.into_iter().collect(), result));
    }

    /// The facts that hold. A rule waits for one condition at a time, so the time is linear.
    pub fn solve(self) -> HashSet<Fact> {
        let (mut ready, mut holding) = (self.0, HashSet::new());
        let mut waiting: HashMap<Fact, Vec<_>> = HashMap::new();
        while let Some((mut conditions, result)) = ready.pop() {
            match conditions.pop() {
                Some(next) if holding.contains(&next) => ready.push((conditions, result)),
                Some(next) => waiting.entry(next).or_default().push((conditions, result)),
                None => {
                    holding.insert(result);
                    ready.extend(waiting.remove(&result).unwrap_or_default());
                }
            }
        }
        holding
    }
}
