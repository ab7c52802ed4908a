//! Replaces the macros that read files or the environment with what they read.

use super::{cfg::split, krate::Crate, sites::Sites};
use crate::source::tokens::{invocation, is_among, Place, Token};
use crate::source::{files, Edits};
use anyhow::{bail, ensure, Context, Error, Result};
use itertools::Itertools;
use proc_macro2::Literal;
use std::path::Path;

/// Starts the message of each `compile_error!` that [`embed`] writes.
pub const NOT_EMBEDDED: &str = "not embedded: ";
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

/// Where `call` starts, with any `::std::` or the like. `None` if it has another path.
pub fn start_of_std_macro(call: &Place) -> Option<usize> {
    let path = [":: std ::", ":: core ::", "std ::", "core ::"].iter().find(|it| call.follows(it));
    let Some(path) = path else { return (!call.follows("::")).then_some(call.range.start) };
    Some(call.before[call.before.len() - path.split(' ').count()].range.start)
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

/// The first of `arguments`, if it is a literal, an `env!` or a `concat!` of those.
pub fn fixed_string(arguments: &[Token], krate: &Crate) -> Result<String> {
    let first = split(arguments).next().context("the argument is missing")?;
    let literal = || syn::parse_str::<syn::LitStr>(first[0].text).ok().map(|it| it.value());
    match invocation(first) {
        Some(("concat", parts)) => split(&parts.inner).map(|it| fixed_string(it, krate)).collect(),
        Some(("env", name)) => match fixed_string(&name.inner, krate)?.as_str() {
            // Only here, as part of a path that is read now and does not reach the bundle.
            "CARGO_MANIFEST_DIR" => Ok(krate.folder().display().to_string()),
            name => variable(name, krate),
        },
        _ => literal().context("the argument is not a fixed string"),
    }
}

fn is_from_build_script(name: &str, krate: &Crate) -> bool {
    name == "OUT_DIR" || krate.script_variables.iter().any(|set| set == name)
}

fn variable(name: &str, krate: &Crate) -> Result<String> {
    let package = &krate.package;
    let or_empty = |field: &Option<String>| field.clone().unwrap_or_default();
    Ok(match name {
        "CARGO_PKG_NAME" => package.name.to_string(),
        "CARGO_PKG_VERSION" => package.version.to_string(),
        "CARGO_PKG_VERSION_MAJOR" => package.version.major.to_string(),
        "CARGO_PKG_VERSION_MINOR" => package.version.minor.to_string(),
        "CARGO_PKG_VERSION_PATCH" => package.version.patch.to_string(),
        "CARGO_PKG_VERSION_PRE" => package.version.pre.to_string(),
        "CARGO_PKG_AUTHORS" => package.authors.join(":"),
        "CARGO_PKG_DESCRIPTION" => or_empty(&package.description),
        "CARGO_PKG_HOMEPAGE" => or_empty(&package.homepage),
        "CARGO_PKG_LICENSE" => or_empty(&package.license),
        "CARGO_PKG_REPOSITORY" => or_empty(&package.repository),
        "CARGO_CRATE_NAME" => krate.target.name.replace('-', "_"),
        "CARGO_BIN_NAME" if krate.target.is_bin() => krate.target.name.clone(),
        _ if is_from_build_script(name, krate) => {
            bail!("it needs the output of its build script ({name})")
        }
        _ => bail!("it reads the environment variable {name}, which a judge does not set"),
    })
}
