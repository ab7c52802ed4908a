//! Part of stage 2: replaces the macros that read files or the environment with what they read.

use super::inline::{folder_of, Loader};
use super::resolve::Crate;
use super::tokens::{before_colons, invocation, is_punct, is_word, rewrite, trees};
use anyhow::{bail, Context, Result};
use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::{fs, path::Path};
use syn::{parse::Parser, punctuated::Punctuated, Expr, Lit, Token};

/// What cannot be embedded becomes a `compile_error!`, which matters only if it is ever expanded.
pub fn embed(stream: TokenStream, file: &Path, loader: Loader) -> TokenStream {
    rewrite(stream, &mut |written, rest| {
        if is_word(rest.first(), "doc") && written.is_empty() && is_punct(rest.get(1), '=') {
            written.extend_from_slice(rest);
            return Some(rest.len());
        }
        let (name, arguments) = invocation(rest).filter(|_| !is_punct(written.last(), '$'))?;
        let prefix = std_prefix(written)?;
        let replacement = expand(&name, arguments.stream(), file, loader).transpose()?;
        written.truncate(written.len() - prefix);
        let is_items = |tokens: &TokenStream| name == "include" && trees(tokens.clone()).len() != 1;
        let swallows_semicolon =
            replacement.as_ref().is_ok_and(is_items) && is_punct(rest.get(3), ';');
        written.extend(replacement.unwrap_or_else(|error| {
            let message = format!("{error:#}");
            quote!(compile_error!(#message))
        }));
        Some(3 + usize::from(swallows_semicolon))
    })
}

/// How many tokens of `::std::` or the like end `written`; `None` for any other path.
fn std_prefix(written: &[TokenTree]) -> Option<usize> {
    let Some(path) = before_colons(written) else { return Some(0) };
    let (root, before) = path.split_last()?;
    let is_std = is_word(Some(root), "std") || is_word(Some(root), "core");
    is_std.then(|| written.len() - before_colons(before).unwrap_or(before).len())
}

fn expand(
    name: &str,
    arguments: TokenStream,
    file: &Path,
    loader: Loader,
) -> Result<Option<TokenStream>> {
    let argument =
        || first_string(arguments.clone(), loader.krate).with_context(|| format!("in `{name}!`"));
    let path = || anyhow::Ok(folder_of(file).join(argument()?));
    let bytes =
        || path().and_then(|path| fs::read(&path).with_context(|| format!("cannot read {path:?}")));
    Ok(Some(match name {
        "include" => loader.included(&path()?)?,
        "include_str" => String::from_utf8(bytes()?)?.into_token_stream(),
        "include_bytes" => Literal::byte_string(&bytes()?).into_token_stream(),
        "env" => variable(&argument()?, loader.krate)?.into_token_stream(),
        "option_env" => match argument()? {
            name if is_cargos(&name, loader.krate) => {
                let value = variable(&name, loader.krate)?;
                quote!(::core::option::Option::Some(#value))
            }
            _ => return Ok(None),
        },
        _ => return Ok(None),
    }))
}

fn first_string(arguments: TokenStream, krate: &Crate) -> Result<String> {
    string(expressions(arguments)?.first().context("the argument is missing")?, krate)
}

fn expressions(arguments: TokenStream) -> Result<Punctuated<Expr, Token![,]>> {
    Punctuated::parse_terminated
        .parse2(arguments)
        .ok()
        .context("the argument is not a fixed string")
}

fn string(expression: &Expr, krate: &Crate) -> Result<String> {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Ok(text.value()),
        Expr::Macro(call) if call.mac.path.is_ident("concat") => {
            expressions(call.mac.tokens.clone())?.iter().map(|part| string(part, krate)).collect()
        }
        Expr::Macro(call) if call.mac.path.is_ident("env") => {
            match first_string(call.mac.tokens.clone(), krate)?.as_str() {
                // Only here, as part of a path that is read now and does not reach the bundle.
                "CARGO_MANIFEST_DIR" => {
                    Ok(folder_of(krate.package.manifest_path.as_ref()).display().to_string())
                }
                name => variable(name, krate),
            }
        }
        _ => bail!("the argument is not a fixed string"),
    }
}

fn is_cargos(name: &str, krate: &Crate) -> bool {
    name.starts_with("CARGO_") || is_from_build_script(name, krate)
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
