//! What the problems' tests share.

mod case;
mod contract;

pub use case::{export, Case};
pub use contract::Binary;
use proptest::string::{string_regex, RegexGeneratorStrategy};
use proptest::test_runner::{Config, RngSeed};

/// Property-test settings that try the same `cases` inputs on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Texts that match `pattern`. A plain `&str` would be compiled again for every text.
pub fn matching(pattern: &str) -> std::rc::Rc<RegexGeneratorStrategy<String>> {
    string_regex(pattern).unwrap().into()
}

/// The items, separated by spaces.
pub fn spaced(items: &[impl ToString]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}
