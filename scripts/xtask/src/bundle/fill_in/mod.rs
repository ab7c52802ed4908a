//! Writes into the code what only Cargo knows: features, embedded files and allowed lints.

mod callers;
mod embed;
pub mod features;
pub mod lints;
mod sites;

use super::program::Crate;
use crate::source::{tokens, Text};
use anyhow::Result;
pub use callers::Callers;
use sites::Sites;

/// Returns who invokes each exported macro, which linking needs too.
pub fn fill_in(texts: &mut [Text], crates: &[Crate]) -> Result<Callers> {
    let trees = texts.iter().map(tokens::parse).collect::<Result<Vec<_>>>()?;
    let places = Vec::from_iter(trees.iter().map(|tree| tokens::places(tree)));
    let callers = Callers::new(&places);
    let mut all_edits = Vec::new();
    for (index, (text, own_places)) in texts.iter().zip(&places).enumerate() {
        let mut edits = features::evaluate(text, own_places, crates, &callers)?;
        edits.insert(0, lints::allow_attribute(&crates[index])?);
        embed::embed(index, Sites { texts, places: &places }, crates, &mut edits);
        all_edits.push(edits);
    }
    texts.iter_mut().zip(all_edits).for_each(|(text, edits)| text.apply(edits));
    Ok(callers)
}
