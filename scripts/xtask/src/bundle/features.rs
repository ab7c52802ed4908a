//! Evaluates the features that loading had to leave: those inside macros, and those combined with
//! a condition on the operating system. Each becomes `all()`, which is true,
//! or `any()`, which is false.

use super::cfg::{atom, conditions, is_forwarded};
use super::{exports::Callers, krate::Crate};
use crate::source::tokens::{extent, invocation, starts_with, Place, Token};
use crate::source::{Edits, Text};
use anyhow::{ensure, Result};
use std::collections::BTreeSet;

/// `text` and `places` are those of crate `index`.
pub fn settle(
    index: usize,
    text: &Text,
    places: &[Place],
    crates: &[Crate],
    callers: &Callers,
    edits: &mut Edits,
) -> Result<()> {
    let forwarders = forwarders(places);
    for place in places.iter().filter(|place| place.argument_of != Some("stringify")) {
        let mut atoms: Vec<_> = conditions(place).into_iter().flat_map(atoms_of).collect();
        if let Some((_, arguments)) = invocation(place.rest).filter(|it| forwarders.contains(it.0))
        {
            atoms.extend(atoms_of(&arguments.inner));
        }
        for tokens in atoms {
            let Some(cfg) = atom(tokens) else { continue };
            let callers = callers.of(index, place);
            let (on, off): (Vec<_>, Vec<_>) =
                callers.iter().map(|&at| &crates[at]).partition(|it| it.cfgs.contains(&cfg));
            ensure!(
                on.is_empty() || off.is_empty(),
                "cannot bundle `{}`: {}: `{cfg}` holds where `{}` invokes this macro, and not \
                     where `{}` does. Define the macro twice, each under a `#[cfg]`, or set the \
                     feature alike in both crates",
                crates[index],
                text.origin(tokens[0].range.start),
                on[0],
                off[0],
            );
            if !on.is_empty() || starts_with(tokens, "feature =") {
                edits.replace(extent(tokens), if on.is_empty() { "any()" } else { "all()" });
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
