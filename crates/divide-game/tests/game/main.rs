//! The tests of divide-game, and the cases that it gives the local judge.

mod cases;
mod cli;
mod oracle;
mod rules;
mod wrong;
