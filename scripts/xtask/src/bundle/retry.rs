//! Makes one attempt after another, until there is a bundle or no choice is left.
//!
//! It tries the [`STRATEGIES`] in order. If all fail because of a crate that the judge has in
//! another version, it takes that version and starts again. The user's own typo ends it at once.

use super::gather::{Choices, Gatherer};
use super::program::{failure::NotEmbedded, Culprit, Purpose, Setback};
use super::{attempt::attempt, check::Bundle, edition};
use crate::print;
use anyhow::{anyhow, Error, Result};
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
struct Strategy {
    may_guess: bool,
    older_edition: bool,
}

const STRATEGIES: [Strategy; 4] = [
    Strategy { may_guess: true, older_edition: false },
    // The judge's older edition spares the older crates their move.
    Strategy { may_guess: true, older_edition: true },
    // The crate that causes the error may not be needed at all.
    Strategy { may_guess: false, older_edition: false },
    Strategy { may_guess: false, older_edition: true },
];

/// A strategy that gave no bundle, and which of its choices can be made differently.
struct Failure {
    strategy: Strategy,
    error: Error,
    has_guessed: bool,
    has_older_edition: bool,
}

pub fn until_bundled(gatherer: &mut Gatherer, purpose: Purpose) -> Result<Bundle> {
    let mut replaced = BTreeSet::new();
    loop {
        let mut failures: Vec<Failure> = Vec::new();
        for strategy @ Strategy { may_guess, older_edition } in STRATEGIES {
            if !is_worth_trying(strategy, &failures) {
                continue;
            }
            let needed = BTreeSet::new();
            let mut choices =
                Choices { needed, replaced: replaced.clone(), may_guess, older_edition };
            let error = match attempt_until_nothing_waits(gatherer, &mut choices, purpose) {
                Ok(mut bundle) => {
                    let newer = failures.last().filter(|_| older_edition);
                    let note = |it: &Failure| {
                        format!("note: a newer edition was tried first: {:#}", it.error)
                    };
                    bundle.notes.splice(0..0, newer.map(note));
                    return Ok(bundle);
                }
                Err(Setback::Typo(error)) if is_surely_a_typo(&failures, gatherer) => {
                    return Err(error)
                }
                Err(Setback::Typo(error) | Setback::Failed(error)) => error,
                Err(Setback::Needs(_)) => anyhow!("a crate that is needed cannot be inlined"),
            };
            let has_guessed = gatherer.inlined().skip(1).any(|it| !choices.needed.contains(&it.id));
            let has_older_edition =
                edition::choices(gatherer.inlined(), &gatherer.rustc.judge).1.is_some();
            failures.push(Failure { strategy, error, has_guessed, has_older_edition });
        }
        replaced.extend(left_to_the_judge(failures.remove(0).error, &replaced, gatherer)?);
    }
}

fn is_worth_trying(strategy: Strategy, failures: &[Failure]) -> bool {
    match strategy.older_edition {
        true => failures
            .iter()
            .any(|it| it.strategy.may_guess == strategy.may_guess && it.has_older_edition),
        false => failures.first().is_none_or(|first| first.has_guessed),
    }
}

/// With no guesses, the crates that wait outside can cause errors of their own. They do not if the
/// binary is alone, unless a macro of theirs reads a file or a variable.
fn is_surely_a_typo(failures: &[Failure], gatherer: &Gatherer) -> bool {
    failures
        .first()
        .is_none_or(|it| gatherer.inlined().count() == 1 && !it.error.is::<NotEmbedded>())
}

/// Inlines more crates for as long as an attempt needs them.
fn attempt_until_nothing_waits(
    gatherer: &mut Gatherer,
    choices: &mut Choices,
    purpose: Purpose,
) -> Result<Bundle, Setback> {
    loop {
        match attempt(gatherer, choices.clone(), purpose) {
            Err(Setback::Needs(ids)) if !ids.is_subset(&choices.needed) => {
                choices.needed.extend(ids)
            }
            result => return result,
        }
    }
}

/// The first crate that the judge has on the way from the binary to the cause of `error`, with its
/// dependencies. If there is none, it fails with that error.
fn left_to_the_judge(
    error: Error,
    replaced: &BTreeSet<usize>,
    gatherer: &Gatherer,
) -> Result<BTreeSet<usize>> {
    let Some(&Culprit { id, .. }) = error.downcast_ref() else { return Err(error) };
    let way = gatherer.way_to(id).into_iter().filter(|it| !replaced.contains(&it.id));
    let mut listed = way.filter_map(|krate| Some((krate, gatherer.listed(krate)?)));
    let Some((krate, copy)) = listed.next() else { return Err(error) };
    print::aside(format!(
        "warning: `{krate}` cannot be put in the bundle, so the program uses version {}, which {} \
         has. It may behave differently. The reason: {}",
        copy.version,
        gatherer.rustc.judge.name,
        error.root_cause()
    ));
    Ok(gatherer.with_dependencies(krate.id))
}
