//! Turns the linked program into the smallest bundle that the compiler confirms.
//!
//! Each pruning is finished as a bundle, and the code of that very text is compared with the code
//! of the whole program. If they differ, the next pruning keeps more. The last resort is no pruning.

use super::confirm::{self, Finding};
use super::link::{self, Names};
use super::program::{Program, Purpose, Setback};
use super::prune::{prune, Pruned, Suspects};
use super::{check, check::Bundle, edition::Hazards, layout};
use crate::rustc::{code::Code, Compilation, Generated};
use crate::{source::Text, threads::together};
use anyhow::Result;

const INCOMPLETE: &str = "note: pruning stopped early, so some unused code is left";

pub struct Shrunk {
    pub bundle: Bundle,
    /// The bundle's text before `check` adds to its header, and the code of that text.
    pub text: Text,
    pub code: Code,
}

/// A bundle's text, and what the compiler made of it.
struct Candidate {
    text: Text,
    bundle: Result<Bundle>,
    generated: Generated,
}

struct Shrinker<'a> {
    whole: Text,
    names: &'a Names,
    hazards: Hazards,
    program: &'a Program<'a>,
}

pub fn shrink(
    whole: Text,
    names: &Names,
    hazards: Hazards,
    program: &Program,
) -> Result<Shrunk, Setback> {
    let mut shrinker = Shrinker { whole, names, hazards, program };
    let mut suspects = Suspects::default();
    let (mut pruning, mut generated) = shrinker.prune_and_generate(&mut suspects)?;
    // Most programs need no repair. Then the run above is the only check of the link.
    if link::check(&generated.compilation, &shrinker.whole, program).is_err() {
        shrinker.repair(generated.compilation)?;
        suspects = Suspects::default();
        (pruning, generated) = shrinker.prune_and_generate(&mut suspects)?;
        link::check(&generated.compilation, &shrinker.whole, program)?;
    }

    while let Some(Pruned { text, is_complete }) = pruning {
        let candidate = shrinker.finish(&text)?;
        let Generated { compilation, code } = &candidate.generated;
        let can_keep_more = if compilation.succeeded {
            match confirm::compare(&shrinker.whole, &generated.code, code, &program.rustc)? {
                Finding::Same => return Ok(candidate.accept(is_complete)?),
                Finding::Differs(functions) => suspects.add_functions(&functions),
            }
        } else {
            suspects.add_errors(compilation, &candidate.text)
        };
        pruning =
            if can_keep_more { prune(&shrinker.whole, program, &mut suspects)? } else { None };
    }
    let unpruned = shrinker.finish(&shrinker.whole.clone())?;
    Ok(unpruned.accept(program.purpose == Purpose::SaveUnpruned)?)
}

impl Shrinker<'_> {
    /// The first pruning, if there is one, and the code of the whole program.
    fn prune_and_generate(&self, suspects: &mut Suspects) -> Result<(Option<Pruned>, Generated)> {
        let (pruned, generated) = together(
            || prune(&self.whole, self.program, suspects),
            || self.program.rustc.generate(&self.whole, &link::flags()),
        );
        Ok((pruned?, generated?))
    }

    /// Repairs the clashes of names, and sets aside the functions that the edition rejects.
    fn repair(&mut self, mut compilation: Compilation) -> Result<()> {
        let Self { whole, names, hazards, program } = self;
        loop {
            compilation = link::repair_clashes(whole, compilation, names, program)?;
            if !hazards.set_aside_rejected(whole, &compilation, program)? {
                return link::check(&compilation, whole, program);
            }
            compilation = program.rustc.probe(whole, &link::flags())?;
        }
    }

    fn finish(&mut self, text: &Text) -> Result<Candidate, Setback> {
        let program = self.program;
        program.ensure_nothing_waits(text)?;
        self.hazards.refuse(text)?;
        let text = link::put_binary_first(text, self.names, program.crates)?;
        // Building can add an attribute, and then the layout may have to make room for it.
        let mut reserved = 0;
        loop {
            let layout::Layout { text, notes } = layout::fit(&text, reserved, program)?;
            let (bundle, generated) = together(
                || check::build(&text, program, notes),
                || program.rustc.generate(&text, &[]),
            );
            match &bundle {
                Ok(bundle) if bundle.text.len() > program.rustc.judge.source_limit => {
                    reserved = bundle.text.len() - text.len();
                }
                _ => return Ok(Candidate { text, bundle, generated: generated? }),
            }
        }
    }
}

impl Candidate {
    fn accept(self, is_complete: bool) -> Result<Shrunk> {
        let mut bundle = self.bundle?;
        bundle.notes.extend((!is_complete).then(|| INCOMPLETE.to_owned()));
        Ok(Shrunk { bundle, text: self.text, code: self.generated.code })
    }
}
