//! Turns the linked program into the smallest bundle that the compiler confirms.
//!
//! Each pruning is finished as a bundle, and the code of that very text is compared with the code
//! of the whole program. If they differ, the next pruning keeps more. The last resort is no pruning.

use super::confirm::{self, Finding};
use super::edition::{self, Hazards, Mixed};
use super::link::{self, Names};
use super::program::{Program, Purpose, Setback};
use super::prune::{self, Pruned, Suspects};
use super::{check, check::Bundle, layout};
use crate::rustc::{code::Code, Compilation, Generated};
use crate::{source::Text, toolchain::together};
use anyhow::Result;

const INCOMPLETE: &str = "note: pruning stopped early, so some unused code is left";

pub struct Linked<'a> {
    pub whole: Text,
    pub names: Names,
    pub hazards: Hazards,
    pub program: &'a Program<'a>,
}

/// A bundle's text, and what the compiler made of it.
struct Candidate {
    text: Text,
    bundle: Result<Bundle>,
    generated: Generated,
    /// Its code in its crates' own editions. The outer `None` means that none had to move.
    as_written: Option<Option<Code>>,
}

impl Linked<'_> {
    pub fn shrink(mut self) -> Result<Bundle, Setback> {
        let mut suspects = Suspects::default();
        let (mut pruned, mut whole) = self.prune_and_generate(&mut suspects)?;
        // Most programs need no repair. Then the run above is the only check of the link.
        if link::check(&whole.compilation, &self.whole, self.program).is_err() {
            self.repair(whole.compilation)?;
            suspects = Suspects::default();
            (pruned, whole) = self.prune_and_generate(&mut suspects)?;
            link::check(&whole.compilation, &self.whole, self.program)?;
        }

        while let Some((Pruned { text, is_complete }, whole_code)) = pruned.zip(whole.code.as_ref())
        {
            let candidate = self.finish(&text)?;
            let Generated { compilation, code } = &candidate.generated;
            let may_keep_more = if compilation.succeeded {
                match confirm::compare(&self.whole, whole_code, code.as_ref(), &self.program.rustc)?
                {
                    Finding::Same => return Ok(self.accept(candidate, is_complete)?),
                    Finding::Differs(functions) => suspects.add_functions(&functions),
                }
            } else {
                suspects.add_errors(compilation, &candidate.text)
            };
            if !may_keep_more {
                break;
            }
            pruned = prune::prune(&self.whole, self.program, &mut suspects)?;
        }
        let candidate = self.finish(&self.whole.clone())?;
        Ok(self.accept(candidate, self.program.purpose == Purpose::SaveUnpruned)?)
    }

    fn prune_and_generate(&self, suspects: &mut Suspects) -> Result<(Option<Pruned>, Generated)> {
        let (source, rustc) = (&self.whole[..], &self.program.rustc);
        let (pruned, generated) = together(
            || prune::prune(&self.whole, self.program, suspects),
            || rustc.generate(source, &link::flags()),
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
        self.program.ensure_nothing_waits(text)?;
        self.hazards.refuse(text)?;
        let text = link::put_binary_first(text, &self.names, self.program.crates)?;
        // Building can add an attribute, and then the layout may have to make room for it.
        let mut reserved = 0;
        loop {
            let candidate = self.compile(layout::fit(&text, reserved, self.program)?)?;
            match &candidate.bundle {
                Ok(bundle) if bundle.text.len() > self.program.rustc.judge.source_limit => {
                    reserved = bundle.text.len() - candidate.text.len();
                }
                _ => return Ok(candidate),
            }
        }
    }

    /// The three compilations do not depend on each other, so they run side by side.
    fn compile(&self, layout::Layout { text, notes }: layout::Layout) -> Result<Candidate> {
        let (source, rustc) = (&text[..], &self.program.rustc);
        let mixed = Mixed::new(&text, &self.names, self.program)?;
        let (bundle, (generated, as_written)) = together(
            || check::build(&text, self.program, notes),
            || together(|| rustc.generate(source, &[]), || mixed.map(Mixed::generate)),
        );
        Ok(Candidate { bundle, generated: generated?, as_written: as_written.transpose()?, text })
    }

    fn accept(&self, candidate: Candidate, is_complete: bool) -> Result<Bundle> {
        let Candidate { text, bundle, generated, as_written } = candidate;
        let mut bundle = bundle?;
        if let Some(written) = as_written {
            edition::verify(&text, written.as_ref(), generated.code.as_ref(), self.program)?;
        }
        bundle.notes.extend((!is_complete).then(|| INCOMPLETE.to_owned()));
        Ok(bundle)
    }
}
