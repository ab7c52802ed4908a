//! Why an attempt gave no bundle, and what the next one does about it.
//!
//! After a failure, the choices are given up in this order:
//!
//! 1. The best edition, if the judge has an older one that spares a crate the move.
//! 2. The guesses about which crates are needed.
//! 3. The user's version of the crate that causes the error, if the judge has another.
//!
//! Each later step starts the earlier ones afresh.

use super::edition;
use super::gather::{Choices, Gatherer};
use super::program::{failure::NotEmbedded, Culprit, Setback};
use crate::{print, rustc::DoesNotCompile};
use anyhow::{ensure, Error, Result};
use std::collections::BTreeSet;

/// The choices of the next attempt, and the errors that led to them.
#[derive(Default)]
pub struct Plan {
    needed: BTreeSet<usize>,
    replaced: BTreeSet<usize>,
    /// Why the best edition was given up, if it was.
    pub edition_error: Option<Error>,
    /// Why the guesses were given up, if they were.
    guessing_error: Option<Error>,
}

impl Plan {
    pub fn choice_of_crates(&self) -> Choices {
        let (needed, replaced) = (self.needed.clone(), self.replaced.clone());
        Choices { needed, replaced, may_guess: self.guessing_error.is_none() }
    }

    /// Prepares the next attempt, after one with the crates of `gatherer`. If no choice is left, it
    /// returns the error to report.
    pub fn revise(&mut self, setback: Setback, gatherer: &Gatherer) -> Result<()> {
        let edition_error = self.edition_error.take();
        let error = match setback {
            Setback::Needs(crates) => return self.inline(crates),
            Setback::Failed(error) => error,
        };
        let (_, older_edition) = edition::choices(gatherer.inlined(), &gatherer.rustc.judge);
        if edition_error.is_none() && older_edition.is_some() {
            self.edition_error = Some(error);
            return Ok(());
        }

        let error = edition_error.unwrap_or(error);
        let has_guessed = gatherer.inlined().skip(1).any(|it| !self.needed.contains(&it.id));
        let guessing_error = self.guessing_error.take();
        self.needed.clear();
        if guessing_error.is_none() && has_guessed {
            self.guessing_error = Some(error);
            return Ok(());
        }

        // Crates that wait outside can cause errors of their own, but not with the binary alone.
        // The exception is a macro of theirs that reads a file or a variable.
        let is_the_users = gatherer.inlined().count() == 1
            && error.is::<DoesNotCompile>()
            && !guessing_error.as_ref().is_some_and(Error::is::<NotEmbedded>);
        let error = if is_the_users { error } else { guessing_error.unwrap_or(error) };
        self.take_the_judges_version(error, gatherer)
    }

    fn inline(&mut self, crates: BTreeSet<usize>) -> Result<()> {
        ensure!(!crates.is_subset(&self.needed), "a crate that is needed cannot be inlined");
        self.needed.extend(crates);
        Ok(())
    }

    /// Replaces the first crate that the judge has, on the way from the binary to the culprit.
    fn take_the_judges_version(&mut self, error: Error, gatherer: &Gatherer) -> Result<()> {
        let Some(&Culprit { id, .. }) = error.downcast_ref() else { return Err(error) };
        let way = gatherer.way_to(id).into_iter().filter(|it| !self.replaced.contains(&it.id));
        let mut listed = way.filter_map(|krate| Some((krate, gatherer.listed(krate)?)));
        let Some((krate, copy)) = listed.next() else { return Err(error) };
        let (version, judge) = (&copy.version, &gatherer.rustc.judge.name);
        print::aside(format!(
            "warning: `{krate}` cannot be put in the bundle, so the program uses version \
             {version}, which {judge} has. It may behave differently. The reason: {}",
            error.root_cause()
        ));
        self.replaced.extend(gatherer.with_dependencies(krate.id));
        Ok(())
    }
}
