//! Evaluates the features that loading had to leave: those inside macros, and those combined with
//! a condition on the operating system. Each becomes `all()` for true, or `any()` for false.

use super::callers::Callers;
use crate::bundle::program::Crate;
use crate::rustc::{english::is_about_cfg, primary_ranges, Compilation};
use crate::source::cfg::{atom, conditions, is_forwarded};
use crate::source::tokens::{extent, invocation, starts_with, Place, Token};
use crate::source::{Edits, Text};
use anyhow::Result;
use std::collections::BTreeSet;

/// `places` are those of `text`, which is one crate.
pub fn evaluate(text: &Text, places: &[Place], all: &[Crate], callers: &Callers) -> Result<Edits> {
    let (index, mut edits) = (text.crate_at(0), Edits::default());
    let forwarders = forwarders(places);
    for place in places.iter().filter(|place| place.argument_of != Some("stringify")) {
        let mut atoms: Vec<_> = conditions(place).into_iter().flat_map(atoms_of).collect();
        let forwarded = invocation(place.rest).filter(|(name, _)| forwarders.contains(name));
        atoms.extend(forwarded.into_iter().flat_map(|(_, arguments)| atoms_of(&arguments.inner)));
        for tokens in atoms {
            let Some(cfg) = atom(tokens) else { continue };
            let callers = callers.of(index, place);
            let (on, off): (Vec<_>, Vec<_>) =
                callers.iter().map(|&at| &all[at]).partition(|it| it.cfgs().contains(&cfg));
            if let ([on, ..], [off, ..]) = (&on[..], &off[..]) {
                return Err(all[index].refusal(format!(
                    "{}: `{cfg}` holds where `{on}` invokes this macro, and not where `{off}` does. \
                     Define the macro twice, each under a `#[cfg]`, or set the feature alike in \
                     both crates",
                    text.origin(tokens[0].range.start),
                )));
            }
            if !on.is_empty() || starts_with(tokens, "feature =") {
                edits.replace(extent(tokens), if on.is_empty() { "any()" } else { "all()" });
            }
        }
    }
    Ok(edits)
}

/// Fails where the compiler has evaluated a condition that only Cargo would have set.
pub fn refuse_open(compilation: &Compilation, text: &Text, crates: &[Crate]) -> Result<()> {
    for lint in compilation.named("unexpected_cfgs") {
        for origin in primary_ranges(lint).map(|range| text.origin(range.start)) {
            let krate = &crates[origin.file.krate];
            if let Some(cfg) = krate.cfgs().iter().find(|cfg| is_about_cfg(lint, cfg)) {
                return Err(krate.refusal(format!(
                    "{origin}: a macro takes a condition or the name of a feature as an argument, \
                     and only Cargo can evaluate `{cfg}`; write the `#[cfg]` out in full"
                )));
            }
        }
    }
    Ok(())
}

/// The macros that build a condition from their arguments.
fn forwarders<'a>(places: &[Place<'a>]) -> BTreeSet<&'a str> {
    let forwards = |place: &&Place| conditions(place).into_iter().any(is_forwarded);
    places.iter().filter(forwards).filter_map(|place| Some(place.definition?.text)).collect()
}

/// Each `name` and `name = "value"` of a list of conditions.
fn atoms_of<'a>(list: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
    let of_part = |part: &'a [Token<'a>]| match part {
        [name, operands, ..] if name.is_among("all any not") => atoms_of(&operands.inner),
        [_, equals, value, ..] if equals.is("=") && !value.is(">") => vec![&part[..3]],
        _ => Vec::from_iter(part.get(..1)),
    };
    list.split(|token| token.is(",") || token.is(";")).flat_map(of_part).collect()
}
