//! The rows of the table: every `k` that is left when a number loses its largest prime.

use crate::set::Set;

// A million cards make 9,108 rows and about three edges a row.
const MAX_ROWS: usize = 9200;

/// The rows `k` and `k * q` for a prime `q`, by index.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub divisor: u16,
    pub multiple: u16,
}

pub(crate) struct Lattice {
    // In rising order.
    pub rows: Vec<u32>,
    // For each row, how many primes there are up to its largest prime factor.
    pub depths: Vec<u8>,
    // By prime, then in rising order: adding along them in turn reaches each multiple once.
    pub edges: Vec<Edge>,
}

impl Lattice {
    /// The rows of the numbers up to `highest`, given the `primes` up to its square root.
    #[inline(always)]
    pub fn new(highest: u32, primes: &[u32]) -> Self {
        let mut found = Vec::with_capacity(MAX_ROWS);
        grow(&mut found, 1, highest, primes);
        let mut set = Set::new();
        set.insert(&found);
        set.count_up_to(highest / 2 + 1);
        let (mut rows, mut depths) = (vec![0; found.len()], vec![0; found.len()]);
        for &row in &found {
            rows[set.rank(row)] = row;
        }
        let mut edges = Vec::with_capacity(rows.len() * 13 / 4);
        for (&prime, depth) in primes.iter().zip(1..) {
            // Filtered without a branch, which would be unpredictable.
            let (limit, mut count) = (highest / (prime * prime), 0);
            for (&row, index) in rows.iter().take_while(|&&row| row <= limit).zip(0..) {
                found[count] = index;
                count += usize::from(set.contains(row * prime));
            }
            for &divisor in &found[..count] {
                let multiple = set.rank(rows[divisor as usize] * prime);
                depths[multiple] = depth;
                edges.push(Edge { divisor: divisor as u16, multiple: multiple as u16 });
            }
        }
        Self { rows, depths, edges }
    }

    /// Drops the rows above `limit`.
    #[inline(always)]
    pub fn truncate(&mut self, limit: u32) {
        if self.rows.last().is_some_and(|&row| row > limit) {
            let count = self.rows.partition_point(|&row| row <= limit);
            self.rows.truncate(count);
            // `retain`, without its unpredictable branch.
            let (edges, mut kept) = (&mut self.edges[..], 0);
            for index in 0..edges.len() {
                let edge = edges[index];
                edges[kept] = edge;
                kept += usize::from(usize::from(edge.multiple) < count);
            }
            self.edges.truncate(kept);
        }
    }
}

/// Adds `row` and the rows that extend it by `primes`. `room` is `highest / row`.
fn grow(found: &mut Vec<u32>, row: u32, room: u32, primes: &[u32]) {
    found.push(row);
    for (index, &prime) in primes.iter().enumerate().take_while(|&(_, p)| p * p <= room) {
        grow(found, row * prime, room / prime, &primes[index..]);
    }
}
