//! Stage 2: gathers each crate's files into one syntax tree.
//!
//! Every file has its cfgs evaluated as it is read, since an inactive module need not exist.

use super::cfg::Cfgs;
use super::resolve::Crate;
use super::tokens::{is_punct, is_word, rewrite};
use super::{embed, macro_cfg, tidy};
use anyhow::{anyhow, bail, ensure, Context, Result};
use cargo_platform::Cfg;
use proc_macro2::{TokenStream, TokenTree};
use quote::{quote, ToTokens};
use std::fs;
use std::path::{Path, PathBuf};
use syn::visit_mut::{self, VisitMut};
use syn::{ext::IdentExt, Attribute, Expr, ExprLit, File, Ident, ItemMacro, ItemMod, Lit};

/// Deeper than any real crate nests its files: a file that includes itself ends here.
const MAX_DEPTH: usize = 64;

pub fn inline(crates: &[Crate], judge_cfgs: &[Cfg]) -> Result<Vec<File>> {
    let inline_crate = |krate: &Crate| -> Result<File> {
        let loader = Loader { krate, cfgs: &Cfgs::new(judge_cfgs, krate), depth: 0 };
        let root = krate.target.src_path.as_std_path();
        let mut file = loader.module(root, folder_of(root))?;
        macro_cfg::settle(&mut file, krate, &crates[0], loader.cfgs)?;
        tidy::tidy(&mut file, krate.is_own());
        Ok(file)
    };
    crates
        .iter()
        .map(|krate| inline_crate(krate).with_context(|| format!("cannot bundle `{krate}`")))
        .collect()
}

#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub krate: &'a Crate,
    cfgs: &'a Cfgs,
    depth: usize,
}

impl Loader<'_> {
    /// What `include!` stands for: an expression, or else items.
    pub fn included(self, path: &Path) -> Result<TokenStream> {
        let inner = self.deeper(path)?;
        match syn::parse_str::<Expr>(&read(path)?) {
            Ok(mut expression) => {
                self.cfgs.evaluator().visit_expr_mut(&mut expression);
                Ok(embed::embed(quote!((#expression)), path, inner))
            }
            Err(_) => Ok(inner.file(path)?.into_token_stream()),
        }
    }

    /// A file with its modules, which are looked for in `folder`.
    fn module(self, path: &Path, folder: PathBuf) -> Result<File> {
        let loader = self.deeper(path)?;
        let mut file = loader.file(path)?;
        let mut modules = Modules { loader, path_base: folder_of(path), folder, failure: None };
        modules.visit_file_mut(&mut file);
        modules.failure.map_or(Ok(file), Err)
    }

    fn file(self, path: &Path) -> Result<File> {
        let located = |error: syn::Error| {
            anyhow!("{}:{}: {error}", path.display(), error.span().start().line)
        };
        let mut file = syn::parse_file(&read(path)?).map_err(located)?;
        self.cfgs.evaluator().visit_file_mut(&mut file);
        syn::parse2(embed::embed(file.into_token_stream(), path, self)).map_err(located)
    }

    fn deeper(self, path: &Path) -> Result<Self> {
        ensure!(self.depth < MAX_DEPTH, "{} includes itself", path.display());
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

/// Fills in the `mod name;` declarations of one file.
struct Modules<'a> {
    loader: Loader<'a>,
    /// Where `name.rs` would be.
    folder: PathBuf,
    /// What `#[path]` is relative to.
    path_base: PathBuf,
    failure: Option<anyhow::Error>,
}

impl Modules<'_> {
    fn load(&self, name: &Ident, explicit: Option<String>) -> Result<File> {
        if let Some(path) = explicit.map(|path| self.path_base.join(path)) {
            return self.loader.module(&path, folder_of(&path));
        }
        let folder = self.folder.join(name.unraw().to_string());
        let paths = [folder.with_extension("rs"), folder.join("mod.rs")];
        match paths.iter().find(|path| path.is_file()) {
            Some(path) => self.loader.module(path, folder),
            None => bail!(
                "module `{name}` has no file {} or {}",
                paths[0].display(),
                paths[1].display()
            ),
        }
    }
}

impl VisitMut for Modules<'_> {
    fn visit_item_mod_mut(&mut self, module: &mut ItemMod) {
        let explicit = take_path(&mut module.attrs);
        if module.content.is_some() {
            let folder = match explicit {
                Some(path) => self.path_base.join(path),
                None => self.folder.join(module.ident.unraw().to_string()),
            };
            let mut inner =
                Modules { loader: self.loader, path_base: folder.clone(), folder, failure: None };
            visit_mut::visit_item_mod_mut(&mut inner, module);
            self.failure = self.failure.take().or(inner.failure);
            return;
        }
        match self.load(&module.ident, explicit) {
            Ok(file) => {
                module.attrs.extend(file.attrs);
                (module.content, module.semi) = (Some((Default::default(), file.items)), None);
            }
            Err(error) => self.failure = Some(error),
        }
    }

    /// Macros declare modules too. One that fails to load may be inactive, so it
    /// is left for the compiler to judge.
    fn visit_item_macro_mut(&mut self, item: &mut ItemMacro) {
        item.mac.tokens = rewrite(item.mac.tokens.clone(), &mut |written, rest| {
            let [keyword, TokenTree::Ident(name), end, ..] = rest else { return None };
            (is_word(Some(keyword), "mod") && is_punct(Some(end), ';')).then_some(())?;
            // A definition's module lies where the macro is invoked: here, or else most likely the root.
            let root = folder_of(self.loader.krate.target.src_path.as_ref());
            let at_root = Modules {
                loader: self.loader,
                path_base: root.clone(),
                folder: root,
                failure: None,
            };
            let file = self.load(name, None).or_else(|_| at_root.load(name, None)).ok()?;
            written.extend(quote!(mod #name { #file }));
            Some(3)
        });
    }
}

fn take_path(attributes: &mut Vec<Attribute>) -> Option<String> {
    let index = attributes.iter().position(|attribute| attribute.path().is_ident("path"))?;
    match &attributes.remove(index).meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
        _ => None,
    }
}

/// Like the compiler, reads CRLF as LF, even inside literals.
fn read(path: &Path) -> Result<String> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}

pub fn folder_of(file: &Path) -> PathBuf {
    file.parent().unwrap_or(file).to_owned()
}
