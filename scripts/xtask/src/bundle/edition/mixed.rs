//! Compiles a bundle with each of its crates in the edition that it was written in.
//!
//! An edition belongs to a token, not to a file, and the tokens that a procedural macro makes have
//! that macro's edition. So a macro that only copies a module gives it another edition.
//!
//! Where such a macro cannot be linked, all crates get the oldest of their editions. That test is
//! stricter: if the code is the same in the oldest and in the newest, it is the same in a mix.

use crate::bundle::link::{Names, EXPORT};
use crate::bundle::program::Program;
use crate::rustc::{code::Code, Rustc, SOURCE_FILE};
use crate::source::{tokens, Edits, Text};
use anyhow::Result;
use cargo_metadata::Edition::{self, E2018, E2021};
use std::collections::BTreeSet;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

const COPIER: &str = "
extern crate proc_macro;
use proc_macro::{Group, Span, TokenStream, TokenTree};

#[proc_macro_attribute]
pub fn copy(_: TokenStream, item: TokenStream) -> TokenStream {
    let copy_tree = |mut tree: TokenTree| {
        if let TokenTree::Group(group) = &tree {
            tree = Group::new(group.delimiter(), copy(TokenStream::new(), group.stream())).into();
        }
        tree.set_span(Span::call_site());
        tree
    };
    item.into_iter().map(copy_tree).collect()
}";

pub struct Mixed {
    plain_source: String,
    /// The same, with a macro on each module of another edition.
    source: String,
    /// It has the binary's edition.
    rustc: Rustc,
    /// The other editions, each of which needs a macro.
    others: BTreeSet<Edition>,
}

impl Mixed {
    /// `None` if no crate of the bundle `text` can have changed unseen by the lints.
    pub fn new(text: &Text, names: &Names, program: &Program) -> Result<Option<Self>> {
        // Up to edition 2021, the lints miss only what a macro does in another crate.
        let exporters = text.match_indices(EXPORT).map(|(at, _)| text.crate_at(at));
        let exporters = BTreeSet::from_iter(exporters);
        let edition_of = |index: usize| {
            let oldest = if exporters.contains(&index) { E2018 } else { E2021 };
            program.crates[index].target.edition.max(oldest).min(program.rustc.edition)
        };
        let (root, mut others, mut edits) = (edition_of(0), BTreeSet::new(), Edits::default());
        let (tokens, wrapper) = (tokens::parse(text)?, format!("mod {} _", names.wrapper));
        let wrapper = tokens::level(&tokens).find(|place| place.starts(&wrapper));
        let items = wrapper.iter().flat_map(|wrapper| tokens::level(&wrapper.rest[2].inner));
        for module in items.filter(|place| place.starts("pub mod _ _")) {
            let index = names.modules.iter().position(|name| module.rest[2].is(name));
            if let Some(edition) = index.map(edition_of).filter(|&edition| edition != root) {
                edits.insert(module.range.start, format!("#[::{}::copy] ", copier(edition)));
                others.insert(edition);
            }
        }
        let (source, rustc) = (text.edited(edits).to_string(), program.rustc.in_edition(root));
        let is_moved = root < program.rustc.edition || !others.is_empty();
        Ok(is_moved.then_some(Self { plain_source: text.to_string(), source, rustc, others }))
    }

    /// `None` if it does not compile in this way.
    pub fn generate(mut self) -> Result<Option<Code>> {
        // Their folders must last until the macros have run.
        let mut builds = Vec::new();
        for &edition in &self.others {
            let name = copier(edition);
            let flags = ["--crate-type=proc-macro", "--crate-name", &name, SOURCE_FILE];
            let build = self.rustc.for_this_machine(edition).compile(COPIER.as_ref(), &flags)?;
            if !build.succeeded {
                return self.generate_in_oldest_edition();
            }
            let file = build.folder.path().join(format!("{DLL_PREFIX}{name}{DLL_SUFFIX}"));
            self.rustc.libraries.insert(name, vec![file]);
            builds.push(build);
        }
        Ok(self.rustc.generate(&self.source, &[])?.code)
    }

    fn generate_in_oldest_edition(&self) -> Result<Option<Code>> {
        let oldest = self.others.iter().copied().fold(self.rustc.edition, Edition::min);
        Ok(self.rustc.in_edition(oldest).generate(&self.plain_source, &[])?.code)
    }
}

fn copier(edition: Edition) -> String {
    format!("in_edition_{edition}")
}
