//! Code that would behave differently at the judge, and has no fix.

use super::lints::{remedy, DROP_ORDER};
use crate::bundle::{failure::edition_gap, program::Program};
use crate::rustc::{code, english, primary_ranges};
use crate::source::{Origin, Text};
use anyhow::Result;
use cargo_metadata::diagnostic::Diagnostic;

#[derive(Clone)]
pub struct Hazard {
    origin: Origin,
    what: String,
    remedy: &'static str,
    /// It matters only if the user has a type with a destructor.
    needs_own_drop: bool,
}

impl Hazard {
    pub fn new(lint: &Diagnostic, text: &Text) -> Option<Self> {
        Some(Self {
            origin: text.origin(primary_ranges(lint).next()?.start),
            what: lint.message.clone(),
            remedy: remedy(lint)?,
            needs_own_drop: code(lint) == DROP_ORDER && !english::drop_order_may_show(lint),
        })
    }
}

/// Fails on the first of `hazards` that is still in the bundle.
pub fn refuse(hazards: &[Hazard], text: &Text, program: &Program) -> Result<()> {
    let Program { crates, rustc, .. } = program;
    let has_own_drop =
        text.match_indices("Drop for").any(|it| crates[text.crate_at(it.0)].is_own());
    let matters = |it: &&Hazard| text.holds(&it.origin) && (has_own_drop || !it.needs_own_drop);
    let Some(Hazard { origin, what, remedy, .. }) = hazards.iter().find(matters) else {
        return Ok(());
    };
    let krate = &crates[origin.file.krate];
    let gap = edition_gap(krate, rustc);
    Err(krate.refusal(format!(
        "{gap}, where it would behave differently:\n{origin}: {what}\n\
         To make it behave the same in both editions, {remedy}."
    )))
}
