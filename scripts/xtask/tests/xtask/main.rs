//! The tool, run as a user runs it, on workspaces made for each test.

mod bundle;
mod docs;
mod games;
mod judge;
mod new;
mod project;
mod refusals;
mod usage;
