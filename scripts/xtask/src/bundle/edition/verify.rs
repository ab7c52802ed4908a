//! Compares a bundle's code with its code in the editions that its crates were written in.

use super::facts::{facts, Fact, Facts};
use super::hazards::behaves_differently;
use crate::bundle::{link::EXPORT, program::Program};
use crate::rustc::code::{Code, CRATE};
use crate::source::{Origin, Text};
use anyhow::Result;

/// Fails if `moved`, which is the code of `text`, would behave differently from `written`.
/// Either is `None` if the compiler did not give it.
pub fn verify(
    text: &Text,
    written: Option<&Code>,
    moved: Option<&Code>,
    program: &Program,
) -> Result<()> {
    let [before, after] = [written, moved].map(|code| code.map(facts));
    let (Some(before), Some(after)) = (&before, &after) else {
        let has_no_drop =
            |facts: &Facts| facts.keys().all(|it| matches!(it, Fact::Iterates { .. }));
        if after.as_ref().is_some_and(has_no_drop) && !text.contains(EXPORT) {
            return Ok(());
        }
        let edition = program.rustc.edition;
        return Err(program.crates[0].refusal(format!(
            "rustc cannot check that its crates behave the same in edition {edition}; \
             move them to that edition with `cargo fix --edition`"
        )));
    };
    let gained = after.keys().filter(|fact| !before.contains_key(fact));
    let lost = before.keys().filter(|fact| !after.contains_key(fact));
    // What changes in a function of `std` only follows from a change in the program's own.
    let is_in_std = |fact: &&Fact| !function_of(fact).trim_start_matches('<').starts_with(CRATE);
    let Some(change) = gained.chain(lost).min_by_key(is_in_std) else { return Ok(()) };

    let origin = locate(change, text, program)?.unwrap_or_else(|| text.origin(0));
    let (what, remedy) = match change {
        Fact::Iterates { .. } => (
            "`into_iter` would give values, and not references".to_owned(),
            "call `.iter()` or `IntoIterator::into_iter(..)`",
        ),
        Fact::Follows { loud, .. } => (
            format!("the `Drop` of `{}` would run at another time", short(loud)),
            "give that value a variable with `let`, and do not leave it in a block's last expression",
        ),
    };
    Err(behaves_differently(&origin, &what, remedy, program))
}

/// Compiles `text` again, now with the position of each line of the code.
fn locate(change: &Fact, text: &Text, program: &Program) -> Result<Option<Origin>> {
    let flags = ["-Cdebuginfo=line-tables-only".to_owned()];
    let Some(code) = program.rustc.generate(text, &flags)?.code else { return Ok(None) };
    let facts = facts(&code);
    let nearby = facts.iter().filter(|(fact, _)| function_of(fact) == function_of(change));
    let line = nearby.min_by_key(|(fact, _)| *fact != change).map(|(_, line)| line);
    let position = line.and_then(|line| code.position_of(line));
    Ok(position.and_then(|(line, column)| text.locate(line, column)))
}

fn function_of<'a>(fact: &Fact<'a>) -> &'a str {
    match fact {
        Fact::Iterates { function, .. } | Fact::Follows { function, .. } => function,
    }
}

/// `Out` for `Main::crates::mine::Out<u8>`.
fn short(name: &str) -> &str {
    name.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(name)
}
