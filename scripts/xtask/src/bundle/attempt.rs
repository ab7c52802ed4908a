//! Takes one choice of crates through the stages.

use super::edition::{self, Hazard};
use super::krate::{self, Crate};
use super::prune::{prune, Pruned};
use super::{
    callers::Callers, check, features, fill_in::fill_in, finished::Bundle, layout, link, system,
};
use crate::rustc::{Compilation, Rustc};
use crate::workspace::{Problem, Workspace};
use crate::{progress::Progress, settings::SuppliedCrate, source::Text, supplied};
use anyhow::Result;

pub struct Attempt<'a> {
    pub workspace: &'a Workspace,
    pub problem: &'a Problem<'a>,
    pub crates: &'a [Crate],
    pub prunes: bool,
    pub progress: &'a Progress,
}

pub enum Outcome {
    Done(Box<Bundle>),
    /// These crates wait outside, and have to be inlined.
    Needs(Vec<SuppliedCrate>),
}

impl Attempt<'_> {
    pub fn run(&self, mut texts: Vec<Text>, mut rustc: Rustc) -> Result<Outcome> {
        let callers = fill_in(&mut texts, self.crates)?;
        self.progress.step("building the crates that are not in the bundle");
        let (judges, outside) = krate::supplied(self.crates);
        supplied::add_crates(&mut rustc, &judges, self.workspace)?;
        if supplied::build(&mut rustc, &["check", "--offline"], &outside, self.workspace).is_err() {
            return Ok(Outcome::Needs(outside));
        }

        let (best, older) = edition::choices(self.crates, &rustc.judge);
        self.in_edition(texts.clone(), &callers, &rustc.in_edition(best)).or_else(|error| {
            let second = older.map(|it| self.in_edition(texts, &callers, &rustc.in_edition(it)));
            let Some(Ok(mut outcome)) = second else { return Err(error) };
            if let Outcome::Done(bundle) = &mut outcome {
                bundle.notes.insert(0, format!("note: edition {best} was tried first: {error:#}"));
            }
            Ok(outcome)
        })
    }

    fn in_edition(
        &self,
        mut texts: Vec<Text>,
        callers: &Callers,
        rustc: &Rustc,
    ) -> Result<Outcome> {
        self.progress.step("linking and pruning");
        let linker = &rustc.in_edition(edition::for_linking(self.crates, rustc));
        let hazards = edition::migrate(&mut texts, self.crates, linker)?;
        let (text, names) = link::link(&texts, self.crates, callers)?;
        let Pruned { text, smaller, is_complete } = self.repair_and_prune(text, &names, linker)?;

        let (_, mut outside) = krate::supplied(self.crates);
        let is_left =
            |name: String| [" ", "::"].iter().any(|end| text.contains(&format!("{name}{end}")));
        outside.retain(|krate| is_left(krate.library()));
        if !outside.is_empty() {
            return Ok(Outcome::Needs(outside));
        }

        self.progress.step("compiling");
        let finish = |text: Text| self.finish(text, &names, hazards.clone(), rustc);
        let mut bundle = smaller.and_then(|it| finish(it).ok()).map_or_else(|| finish(text), Ok)?;
        if !is_complete {
            bundle.notes.push("note: pruning stopped early, so some unused code is left".into());
        }
        Ok(Outcome::Done(Box::new(bundle)))
    }

    /// Most programs need no repair. Then the first run of pruning is the only check of the link.
    fn repair_and_prune(
        &self,
        mut text: Text,
        names: &link::Names,
        rustc: &Rustc,
    ) -> Result<Pruned> {
        let (crates, flags) = (self.crates, [features::flags(), link::flags()].concat());
        let is_sound = |compilation: &Compilation, text: &Text| {
            link::is_sound(compilation, text)
                && features::refuse_open(compilation, text, crates).is_ok()
        };
        let pruned = |text: &Text| {
            self.prunes.then(|| prune(text, crates, rustc, &flags, &is_sound)).unwrap_or(Ok(None))
        };
        if let Some(pruned) = pruned(&text)? {
            return Ok(pruned);
        }
        let compilation = link::repair_clashes(&mut text, names, crates, rustc, &flags)?;
        features::refuse_open(&compilation, &text, crates)?;
        Ok(pruned(&text)?.unwrap_or(Pruned { text, smaller: None, is_complete: !self.prunes }))
    }

    /// Gives up as little of the layout as the source limit allows.
    fn finish(
        &self,
        mut text: Text,
        names: &link::Names,
        hazards: Vec<Hazard>,
        rustc: &Rustc,
    ) -> Result<Bundle> {
        let (crates, judge) = (self.crates, &rustc.judge);
        link::put_binary_first(&mut text, names, crates)?;
        edition::finish(&mut text, hazards, crates, rustc)?;
        let (mut bundle, mut first_size) = (Text::default(), None);
        for squeeze in layout::STEPS {
            bundle = layout::lay_out(&text, squeeze, crates, self.problem, rustc)?;
            let fits = |bundle: &Text| bundle.len() <= judge.source_limit;
            let built = fits(&bundle).then(|| check::build(&mut bundle, crates, rustc));
            let size = *first_size.get_or_insert(bundle.len());
            // Building can add an attribute, so the size is checked again.
            if let Some((compilation, warnings)) = built.transpose()?.filter(|_| fits(&bundle)) {
                let mut notes = edition::notes(crates, rustc);
                notes.extend(squeeze.notes(size, &bundle, crates, judge));
                notes.extend(system::warnings(&bundle, crates, rustc)?);
                let (rustc, (supplied, _), files) =
                    (rustc.clone(), krate::supplied(crates), Vec::new());
                return Ok(Bundle {
                    text: bundle,
                    compilation,
                    notes,
                    warnings,
                    rustc,
                    supplied,
                    files,
                });
            }
        }
        Err(layout::too_large(&bundle, crates, rustc))
    }
}
