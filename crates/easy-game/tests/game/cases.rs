//! Limits for the local judge.

use crate::oracle;
use testkit::Case;

/// The statement's bound.
const LIMIT: u32 = 100_000;

#[test]
#[ignore = "the local judge runs it"]
fn export_cases() {
    testkit::export(limits().into_iter().map(|(name, limit)| Case {
        name,
        input: format!("{limit}\n"),
        answer: oracle::winner(limit).to_owned(),
    }));
}

pub fn limits() -> Vec<(String, u32)> {
    let mut rng = fastrand::Rng::with_seed(22846);
    // Narrow counters turn these into 2 and 6, and rules of thumb fail where divisors abound.
    let wrapped = [258, 262, 32_770, 32_774, 65_538, 65_542];
    let rich = [120, 210, 720, 2310, 5040, 30_030, 55_440, 65_536, 83_160];
    let boundaries = (1..=64).chain(wrapped).chain(rich).chain(LIMIT - 10..LIMIT);
    let mut limits: Vec<_> = boundaries.map(|limit| (format!("boundary/{limit}"), limit)).collect();
    for index in 0..200 {
        let highest = if index % 10 == 0 { LIMIT } else { 2000 };
        limits.push((format!("random/{index:03}"), rng.u32(65..=highest)));
    }
    limits.push(("full-size/max".to_owned(), LIMIT));
    limits
}
