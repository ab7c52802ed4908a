//! Replaces the macros that read files or the environment with what they read.

use super::{cfg::split, krate::Crate};
use crate::source::tokens::{invocation, Place, Token};
use crate::source::{files, Edits, Text};
use crate::workspace::folder_of;
use anyhow::{bail, Context, Error, Result};
use proc_macro2::Literal;
use std::path::Path;

/// Starts the message of each `compile_error!` that [`embed`] writes.
pub const NOT_EMBEDDED: &str = "not embedded: ";

/// What cannot be embedded becomes a `compile_error!`, which matters only if it is ever expanded.
pub fn embed(text: &Text, places: &[Place], krate: &Crate, edits: &mut Edits) {
    let definitions = places.iter().filter(|place| place.starts("macro_rules ! _"));
    let own_macros: Vec<&str> = definitions.map(|place| place.rest[2].text).collect();
    for place in places.iter().filter(|place| place.argument_of != Some("stringify")) {
        let Some((name, arguments)) = invocation(place.rest) else { continue };
        let Some(start) = start_of_std_macro(place) else { continue };
        if own_macros.contains(&name) && start == place.range.start {
            continue;
        }
        let file = &text.origin(start).file.path;
        let Some(value) = expand(name, &arguments.inner, file, krate).transpose() else { continue };
        let refusal = |it: Error| format!("compile_error!({:?})", format!("{NOT_EMBEDDED}{it:#}"));
        edits.replace(start..arguments.range.end, value.unwrap_or_else(refusal));
    }
}

/// Where `call` starts, with any `::std::` or the like. `None` if it has another path.
pub fn start_of_std_macro(call: &Place) -> Option<usize> {
    let path = [":: std ::", ":: core ::", "std ::", "core ::"].iter().find(|it| call.follows(it));
    let Some(path) = path else { return (!call.follows("::")).then_some(call.range.start) };
    Some(call.before[call.before.len() - path.split(' ').count()].range.start)
}

fn expand(name: &str, arguments: &[Token], file: &Path, krate: &Crate) -> Result<Option<String>> {
    let argument = || fixed_string(arguments, krate).with_context(|| format!("in `{name}!`"));
    let bytes = || files::read(&folder_of(file).join(argument()?));
    Ok(Some(match name {
        // Those that could be read are already gone.
        "include" => return bytes().map(|_| None),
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
