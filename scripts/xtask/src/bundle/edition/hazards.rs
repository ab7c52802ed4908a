//! Code that cannot be moved to the bundle's edition. It stops the bundle only if pruning keeps it.

use super::lints::remedy;
use crate::bundle::program::failure::{edition_gap, failure_of};
use crate::bundle::program::Program;
use crate::rustc::{primary_ranges, Compilation};
use crate::source::tokens::{self, Place};
use crate::source::{Edits, Origin, Text};
use anyhow::{Error, Result};
use cargo_metadata::diagnostic::Diagnostic;
use itertools::Itertools;

#[derive(Default)]
pub struct Hazards(Vec<(Origin, Error)>);

impl Hazards {
    /// Records a lint that has no fix, if it is about a change of meaning.
    pub fn add_lint(&mut self, lint: &Diagnostic, text: &Text, program: &Program) {
        if let Some((range, remedy)) = primary_ranges(lint).next().zip(remedy(lint)) {
            let origin = text.origin(range.start);
            let error = behaves_differently(&origin, &lint.message, remedy, program);
            self.0.push((origin, error));
        }
    }

    /// Empties each function of an older crate that the newer edition rejects, so that the rest
    /// can be compiled and pruned. Returns whether there was one.
    pub fn set_aside_rejected(
        &mut self,
        text: &mut Text,
        compilation: &Compilation,
        program: &Program,
    ) -> Result<bool> {
        let tokens = tokens::parse(text)?;
        let is_moved = |at: usize| program.is_moved(&program.crates[text.crate_at(at)]);
        let outside_macros = tokens::places(&tokens).into_iter().filter(|it| !it.is_in_macro());
        let bodies = outside_macros.filter_map(|place: Place| place.function_body());
        // An impl in a body counts for the whole program, so that body cannot go.
        let bodies = bodies.filter(|it| is_moved(it.range.start) && !it.text.contains("impl"));
        let bodies = bodies.filter(|body| body.text != EMPTY_BODY).collect_vec();
        let body_of = |error: &Diagnostic| {
            let at = primary_ranges(error).last()?.start;
            Some(bodies.iter().find(|body| body.range.contains(&at))?.range.clone())
        };
        let mut edits = Edits::default();
        for error in compilation.errors() {
            let Some(body) = body_of(error) else { continue };
            self.0.push((text.origin(body.start), failure_of(&[error], text, program)));
            edits.replace(body, EMPTY_BODY);
        }
        let has_changed = !edits.is_empty();
        text.apply(edits);
        Ok(has_changed)
    }

    /// Fails on the first hazard that is still in `text`.
    pub fn refuse(&mut self, text: &Text) -> Result<()> {
        match self.0.iter().position(|(origin, _)| text.holds(origin)) {
            Some(first) => Err(self.0.remove(first).1),
            None => Ok(()),
        }
    }
}

/// It fits a function with any result.
const EMPTY_BODY: &str = "{ loop {} }";

pub fn behaves_differently(origin: &Origin, what: &str, remedy: &str, program: &Program) -> Error {
    let krate = &program.crates[origin.file.krate];
    let gap = match program.is_moved(krate) {
        true => edition_gap(krate, &program.rustc),
        false => format!("it calls a macro that has to move to edition {}", program.rustc.edition),
    };
    krate.refusal(format!(
        "{gap}, where it would behave differently:\n{origin}: {what}\n\
         To make it behave the same in both editions, {remedy}."
    ))
}
