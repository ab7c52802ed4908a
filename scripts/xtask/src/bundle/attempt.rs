//! One attempt at a bundle. It calls the stages in order.

use super::gather::{Choices, Gatherer};
use super::program::{Program, Purpose, Setback};
use super::shrink::{shrink, Shrunk};
use super::{apart::Apart, check, check::Bundle, confirm, edition, fill_in, link};
use crate::{rustc::DoesNotCompile, source::Text, threads::together};

pub fn attempt(
    gatherer: &mut Gatherer,
    choices: Choices,
    purpose: Purpose,
) -> Result<Bundle, Setback> {
    let (crates, mut texts) = gatherer.gather(choices.clone())?;
    let (best, older) = edition::choices(crates.iter(), &gatherer.rustc.judge);
    let edition = older.filter(|_| choices.older_edition).unwrap_or(best);
    let rustc = gatherer.rustc.in_edition(edition);
    let program = Program::new(gatherer.problem, &crates, rustc, purpose)?;
    let callers = fill_in::fill_in(&mut texts, &crates)?;
    let as_written = edition::as_written(&texts, &program);

    match join(texts, &callers, &as_written, &program) {
        // By themselves, the crates show whether the error is the user's own.
        Err(Setback::Failed(error)) if error.is::<DoesNotCompile>() => {
            match as_written.compile_all() {
                Err(typo @ Setback::Typo(_)) => Err(typo),
                _ => Err(Setback::Failed(error)),
            }
        }
        result => result,
    }
}

/// Makes one file of the `texts` of the crates, and makes sure that it means the same as they do.
fn join(
    mut texts: Vec<Text>,
    callers: &fill_in::Callers,
    as_written: &Apart,
    program: &Program,
) -> Result<Bundle, Setback> {
    let mut hazards = edition::migrate(&mut texts, as_written, program)?;
    let link::Linked { mut whole, names, doubts } = link::link(&texts, program, callers)?;
    edition::migrate_macros(&mut whole, &names, program, &mut hazards)?;

    let has_moved = program.crates.iter().any(|krate| program.is_moved(krate));
    let (shrunk, written_code) = together(
        || shrink(whole, &names, hazards, program),
        || has_moved.then(|| as_written.code(&names.wrapper)),
    );
    let Shrunk { mut bundle, text, code } = shrunk?;
    if let Some(written_code) = written_code {
        edition::verify(&text, &written_code?, &code, program)?;
    }
    if !doubts.is_empty() {
        let apart = Apart::new(&texts, program, |_| (program.rustc.edition, Vec::new()));
        let linked_code = apart.code(&names.wrapper).ok();
        confirm::link(&doubts, &text, &code, linked_code.as_ref(), program)?;
    }

    bundle.notes.splice(0..0, edition::notes(program));
    bundle.notes.extend(check::system::warnings(&bundle.text, program)?);
    Ok(bundle)
}
