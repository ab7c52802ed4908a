//! The strings that are known before the program is compiled: paths, and Cargo's variables.

use crate::bundle::program::Crate;
use crate::source::cfg::split;
use crate::source::tokens::{invocation, Place, Token};
use anyhow::{bail, Context, Result};

/// Where `call` starts, with any `::std::` or the like. `None` if it has another path.
pub fn start_of_std_macro(call: &Place) -> Option<usize> {
    let path = [":: std ::", ":: core ::", "std ::", "core ::"].iter().find(|it| call.follows(it));
    let Some(path) = path else { return (!call.follows("::")).then_some(call.range.start) };
    Some(call.before[call.before.len() - path.split(' ').count()].range.start)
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

pub fn is_from_build_script(name: &str, krate: &Crate) -> bool {
    name == "OUT_DIR" || krate.script_variables.iter().any(|set| set == name)
}

pub fn variable(name: &str, krate: &Crate) -> Result<String> {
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
