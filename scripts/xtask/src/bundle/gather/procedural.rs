//! A procedural macro has to run inside the compiler, so it cannot be bundled. Libraries often
//! re-export one that the program never uses, so the bundle gets a stand-in that can be imported.
//! Using it is a compile error, which `failure` explains.

use crate::bundle::{load, program::Crate};
use crate::source::tokens::{self, attribute, is_among, starts_with, Place, BUILT_IN_DERIVES};
use crate::{rustc::Rustc, source::Text};
use anyhow::Result;

/// The text that replaces `krate`, which has number `index` in the bundle.
pub fn stand_in(krate: &mut Crate, index: usize, rustc: &Rustc) -> Result<Text> {
    let source = load::load(krate, index, rustc)?;
    let tokens = tokens::parse(&source)?;
    krate.procedural_macros = tokens::places(&tokens).iter().filter_map(macro_name).collect();
    // The compiler would pass over a stand-in for these, and use its own macro.
    let is_built_in = |name: &str| name == "test" || is_among(name, BUILT_IN_DERIVES);
    let names = krate.procedural_macros.iter().filter(|name| !is_built_in(name));
    let body = "($($any:tt)*) => { compile_error!{\"a procedural macro\"} }";
    let stand_ins = names.map(|it| format!("#[macro_export] macro_rules! {it} {{ {body} }}\n"));
    Ok(Text::at(source.origin(0), stand_ins.collect::<String>() + "\n"))
}

/// The name of the macro whose `#[proc_macro...]` attribute starts here.
fn macro_name(place: &Place) -> Option<String> {
    let name = match attribute(place.rest)?.content {
        [kind, list] if kind.is("proc_macro_derive") => list.inner.first()?,
        [kind] if kind.is_among("proc_macro proc_macro_attribute") => {
            &place.rest.windows(2).find(|pair| starts_with(pair, "fn"))?[1]
        }
        _ => return None,
    };
    Some(name.text.to_owned())
}
