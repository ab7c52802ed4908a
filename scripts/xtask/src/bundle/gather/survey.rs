//! A quick look at the files of a crate that is not inlined. It does not evaluate `cfg`.

use crate::bundle::program::Crate;
use crate::source::tokens::{self, attribute, Place};
use crate::{source::Text, workspace::folder_of};
use memchr::memmem::find;
use std::{fs, path::PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Inlining less source than this takes less time than asking Cargo to build it.
const SMALL_BYTES: u64 = 32 << 10;
/// The attributes by which a crate can change a program that calls nothing in it.
const HOOKS: [&str; 4] = ["global_allocator", "no_mangle", "export_name", "link_section"];

pub fn is_small(krate: &Crate) -> bool {
    files(krate).flat_map(fs::metadata).map(|file| file.len()).sum::<u64>() < SMALL_BYTES
}

/// The files whose code can end up in other crates.
pub fn macro_files(krate: &Crate) -> Vec<Text> {
    texts_with(&[if krate.target.is_proc_macro() { "" } else { "macro_rules" }], krate)
}

/// Whether one of `crates` has a hook: in its code, or in a macro that one of them invokes.
pub fn has_hook(crates: &[&Crate]) -> bool {
    let any_place = |words: &[&str], is_it: &dyn Fn(&Place) -> bool| {
        let mut texts = crates.iter().flat_map(|krate| texts_with(words, krate));
        texts.any(|text| tokens::parse(&text).is_ok_and(|it| tokens::places(&it).iter().any(is_it)))
    };
    let is_invoked = |name: &str| any_place(&[name], &|it| it.starts(&format!("{name} !")));
    any_place(&HOOKS, &|place| {
        let words = attribute(place.rest).map_or(Vec::new(), |it| tokens::places(it.content));
        words.iter().any(|it| HOOKS.contains(&it.text))
            && place.definition.is_none_or(|name| is_invoked(name.text))
    })
}

fn texts_with(words: &[&str], krate: &Crate) -> Vec<Text> {
    let has_word = |code: Vec<u8>| words.iter().any(|it| find(&code, it.as_ref()).is_some());
    let files = files(krate).filter(|file| fs::read(file).is_ok_and(has_word));
    files.flat_map(|file| Text::read(&file, 0)).collect()
}

fn files(krate: &Crate) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder_of(&krate.target.src_path)).follow_links(true);
    let files = entries.into_iter().flatten().map(DirEntry::into_path);
    files.filter(|file| file.extension() == Some("rs".as_ref()))
}
