//! The tool, run as a user runs it, on workspaces made for each test.

mod bundle;
mod games;
#[cfg(target_os = "linux")]
mod judge;
mod project;
mod refusals;
mod usage;
