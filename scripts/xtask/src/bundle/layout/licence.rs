//! The notice that stands above each downloaded crate, and each other one that has a licence.

use crate::{bundle::program::Crate, source::files};
use anyhow::Result;
use itertools::Itertools;
use std::{path::Path, path::PathBuf};
use textwrap::{Options, WordSplitter::NoHyphenation};

/// Licences that ask for no notice beyond their name.
const UNCONDITIONAL: &[&str] = &["CC0-1.0", "Unlicense", "0BSD", "MIT-0"];
const WIDTH: usize = 160;

/// Remembers the terms it has printed, so that each text stands once.
#[derive(Default)]
pub struct Notices {
    printed: Vec<(String, String)>,
}

impl Notices {
    /// Comment lines: the name, version and licence, then the copyright and the terms.
    pub fn of(&mut self, krate: &Crate) -> Result<String> {
        let mut texts = licence_texts(krate)?;
        let licence = match &krate.package.license {
            Some(expression) => expression,
            None if texts.is_empty() && krate.is_own() => return Ok(String::new()),
            None if texts.is_empty() => "none stated",
            None => "see the terms below",
        };
        texts.extend(read(files(&krate.folder(), &["NOTICE"]))?);
        let mut lines = vec![format!("{krate}, licence: {licence}")];
        for text in texts {
            // The terms are what follows the title and the copyright lines.
            let text: Vec<&str> = text.lines().map(str::trim).collect();
            let is_copyright = |line: &&str| line.starts_with("Copyright");
            let start = text.iter().take(8).rposition(is_copyright).map_or(0, |last| last + 1);
            let heading = text[..start].iter().filter(|line| !line.is_empty());
            lines.extend(heading.map(|&line| line.into()));
            let terms = text[start..].iter().flat_map(|line| line.split_whitespace()).join(" ");
            if let Some((_, first)) = self.printed.iter().find(|(known, _)| *known == terms) {
                lines.push(format!("On the terms given for {first} above."));
            } else if !terms.is_empty() {
                let options = Options::new(WIDTH).word_splitter(NoHyphenation).break_words(false);
                lines.extend(textwrap::wrap(&terms, options).into_iter().map(String::from));
                self.printed.push((terms, krate.to_string()));
            }
        }
        Ok(format!("\n// {}\n", lines.join("\n// ")))
    }
}

/// All that it has, unless it offers a choice that includes MIT's short terms.
fn licence_texts(krate: &Crate) -> Result<Vec<String>> {
    let (stated, folder) = (krate.package.license.as_deref().unwrap_or_default(), krate.folder());
    // A repository with several crates often has one licence at its top.
    let folders = folder.ancestors().take(if stated.is_empty() { 1 } else { 4 });
    let mut found = folders.map(|it| files(it, &["LICEN", "UNLICEN", "COPYING", "COPYRIGHT"]));
    let mut paths = found.find(|paths| !paths.is_empty()).unwrap_or_default();
    paths.extend(krate.package.license_file().map(PathBuf::from));
    let texts = if UNCONDITIONAL.contains(&stated) { Vec::new() } else { read(paths)? };
    let is_choice = (stated.contains(" OR ") || stated.contains('/')) && !stated.contains(" AND ");
    let is_mit = |text: &&String| text.contains("Permission is hereby granted, free of charge");
    let chosen = Vec::from_iter(texts.iter().filter(is_mit).cloned());
    Ok(if is_choice && stated.contains("MIT") && !chosen.is_empty() { chosen } else { texts })
}

/// The files that a name with one of these `prefixes` leads to, in `folder`.
fn files(folder: &Path, prefixes: &[&str]) -> Vec<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        entry.depth() != 1 || prefixes.iter().any(|prefix| name.starts_with(prefix))
    };
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(is_wanted).flatten().map(|it| it.into_path());
    paths.filter(|it| it.is_file()).collect()
}

/// Each different text once.
fn read(paths: Vec<PathBuf>) -> Result<Vec<String>> {
    let contents: Vec<_> = paths.iter().map(|path| files::read(path)).try_collect()?;
    let texts = contents.iter().map(|bytes| String::from_utf8_lossy(bytes).replace('\r', ""));
    Ok(texts.filter(|text| !text.trim().is_empty()).unique().collect())
}
