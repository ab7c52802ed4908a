//! The one way in which a dependency's name could quietly outrank a local one.
//!
//! A `use super::*` inside a function brings the outer module's glob along, and so puts the
//! dependencies above the function's own module. Under Cargo they stay below it.

use super::names::Names;
use crate::source::tokens::{self, Place};
use crate::source::Text;
use anyhow::{bail, Result};

/// Fails if such a function of crate `index` uses a name
/// that some crate also gives to a module or a type.
pub fn refuse(index: usize, all: &[Vec<Place>], text: &Text, names: &Names) -> Result<()> {
    let places = &all[index];
    let modules = places.iter().filter(|it| it.starts("mod _ _")).map(|it| &it.rest[2].inner[..]);
    let bodies = Vec::from_iter(modules.chain(places.first().map(|root| root.rest)));
    let is_in_function = |it: &Place| !bodies.iter().any(|body| it.is_directly_in(body));
    for import in places.iter().filter(|it| is_outer_glob(it) && is_in_function(it)) {
        let block = [tokens::places(import.before), tokens::places(import.rest)].concat();
        let paths = block.iter().filter(|it| it.starts("_ ::") && !it.follows("::"));
        let mut used = paths.map(|it| it.text).filter(|name| names.is_crate(index, name));
        if let Some(name) = used.find(|name| all.iter().any(|places| declares(places, name))) {
            bail!(
                "{}: behind this import, `{name}` would mean the dependency, though something else has \
                 that name too; import what you need by name, or move the import out of the function",
                text.origin(import.range.start)
            );
        }
    }
    Ok(())
}

fn is_outer_glob(place: &Place) -> bool {
    let is_outer = place.starts("use _") && place.rest[1].is_among("crate self super");
    is_outer && place.rest.iter().take_while(|it| !it.is(";")).any(|it| it.text.contains('*'))
}

/// Whether `name` may be bound here: as an item, an import or a type parameter.
fn declares(places: &[Place], name: &str) -> bool {
    places.iter().filter(|place| place.is(name)).any(|place| {
        let next = place.rest.get(1).map_or("", |it| it.text);
        let is_used = next == "::" || next == "!" || next.starts_with('(');
        let others = [".", "let", "mut", "extern crate", "extern crate _ as"];
        !is_used && !others.iter().any(|before| place.follows(before))
    })
}
