//! What the problems' tests share.

mod case;
mod contract;

pub use case::{export, Case};
pub use contract::Binary;
use proptest::test_runner::{Config, RngSeed};

/// Property-test settings that try the same `cases` inputs on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The items, separated by spaces.
pub fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
