//! Why an attempt gave no bundle, and what the next one does about it.

use super::gather::Gatherer;
use anyhow::{Error, Result};
use cargo_metadata::Edition;
use std::collections::BTreeSet;

pub enum Setback {
    /// These crates waited outside, but have to be inlined.
    Needs(BTreeSet<usize>),
    /// The last step of pruning, which the compiler had not seen, removed too much.
    PrunedTooMuch,
    /// An older edition or another choice of crates may still avoid this.
    Failed(Error),
}

impl From<Error> for Setback {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// The choices of one attempt.
pub struct Plan<'a> {
    pub gatherer: Gatherer<'a>,
    /// Whether pruning must leave that step out.
    pub is_careful: bool,
    /// Why the best edition was given up.
    pub edition_error: Option<Error>,
    has_older_edition: bool,
}

impl<'a> Plan<'a> {
    pub fn new(gatherer: Gatherer<'a>) -> Self {
        Self { gatherer, is_careful: false, edition_error: None, has_older_edition: false }
    }

    /// Takes the best edition, unless that has failed.
    pub fn edition(&mut self, best: Edition, older: Option<Edition>) -> Edition {
        self.has_older_edition = older.is_some();
        older.filter(|_| self.edition_error.is_some()).unwrap_or(best)
    }

    /// Prepares the next attempt. If no choice is left, it returns the error to report.
    pub fn revise(&mut self, setback: Setback) -> Result<()> {
        let has_older_edition = std::mem::take(&mut self.has_older_edition);
        match (setback, self.edition_error.take()) {
            (Setback::Needs(crates), _) => self.gatherer.inline(crates)?,
            (Setback::PrunedTooMuch, earlier) => {
                (self.is_careful, self.edition_error) = (true, earlier)
            }
            (Setback::Failed(error), None) if has_older_edition => self.edition_error = Some(error),
            (Setback::Failed(error), earlier) => self.gatherer.avoid(earlier.unwrap_or(error))?,
        }
        Ok(())
    }
}
