//! The tests of divide-game, and the cases that it gives the local judge.

mod cases;
mod cli;
#[cfg(feature = "explain")]
mod explain;
mod oracle;
mod rules;
mod wrong;
