//! Replaces the macros that read files or the environment with what they read.

use super::sites::Sites;
use crate::bundle::load::strings::{
    fixed_string, is_from_build_script, start_of_std_macro, variable,
};
use crate::bundle::program::{failure::NOT_EMBEDDED, Crate};
use crate::source::tokens::{invocation, is_among, Token};
use crate::source::{files, Edits};
use anyhow::{bail, ensure, Context, Error, Result};
use itertools::Itertools;
use proc_macro2::Literal;
use std::path::Path;

const EMBEDDED: &str = "env include include_bytes include_str option_env";

/// What cannot be embedded becomes a `compile_error!`, which matters only if it is ever expanded.
pub fn embed(index: usize, sites: Sites, crates: &[Crate], edits: &mut Edits) {
    let places = &sites.places[index];
    let definitions = places.iter().filter(|place| place.starts("macro_rules ! _"));
    let own_macros: Vec<&str> = definitions.map(|place| place.rest[2].text).collect();
    for place in places.iter().filter(|place| place.argument_of != Some("stringify")) {
        let Some((name, arguments)) = invocation(place.rest) else { continue };
        let Some(start) = start_of_std_macro(place) else { continue };
        if !is_among(name, EMBEDDED) || own_macros.contains(&name) && start == place.range.start {
            continue;
        }
        let at_each_site = sites
            .of(index, place)
            .into_iter()
            .map(|site| expand(name, &arguments.inner, &site.folder, &crates[site.krate]));
        let value = at_each_site.try_collect().and_then(|values| the_only_one(values, name));
        let Some(value) = value.transpose() else { continue };
        let refusal = |it: Error| format!("compile_error!({:?})", format!("{NOT_EMBEDDED}{it:#}"));
        edits.replace(start..arguments.range.end, value.unwrap_or_else(refusal));
    }
}

fn the_only_one(mut values: Vec<Option<String>>, name: &str) -> Result<Option<String>> {
    ensure!(
        values.iter().all_equal(),
        "this `{name}!` has a different value in each place where its macro is invoked; \
         write it in those places, and pass it as an argument"
    );
    Ok(values.pop().flatten())
}

fn expand(name: &str, arguments: &[Token], folder: &Path, krate: &Crate) -> Result<Option<String>> {
    let argument = || fixed_string(arguments, krate).with_context(|| format!("in `{name}!`"));
    let bytes = || files::read(&folder.join(argument()?));
    Ok(Some(match name {
        // Loading has taken all others.
        "include" => bytes().and_then(|_| bail!("an exported macro cannot use `include!`"))?,
        "include_str" => Literal::string(&String::from_utf8(bytes()?)?).to_string(),
        "include_bytes" => Literal::byte_string(&bytes()?).to_string(),
        "env" => Literal::string(&variable(&argument()?, krate)?).to_string(),
        "option_env" => match argument()? {
            name if name.starts_with("CARGO_") || is_from_build_script(&name, krate) => {
                format!("::core::option::Option::Some({:?})", variable(&name, krate)?)
            }
            _ => return Ok(None),
        },
        _ => return Ok(None),
    }))
}
