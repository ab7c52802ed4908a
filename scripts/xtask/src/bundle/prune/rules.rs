//! Rules of the form "if all these nodes are in, so is that one", and what follows from them.

#[derive(Default)]
pub struct Rules(Vec<(Vec<usize>, usize)>);

impl Rules {
    pub fn add(&mut self, conditions: impl IntoIterator<Item = usize>, node: usize) {
        self.0.push((conditions.into_iter().collect(), node));
    }

    /// For each of `count` nodes, whether it is in.
    pub fn solve(&self, count: usize) -> Vec<bool> {
        let (mut is_in, mut has_grown) = (vec![false; count], true);
        while std::mem::take(&mut has_grown) {
            for (conditions, node) in &self.0 {
                if !is_in[*node] && conditions.iter().all(|&condition| is_in[condition]) {
                    (is_in[*node], has_grown) = (true, true);
                }
            }
        }
        is_in
    }
}
