//! The notice that stands above each downloaded crate, and each other one that has a licence.

use crate::bundle::krate::Crate;
use anyhow::{Context, Result};
use spdx::{Expression, LicenseId, ParseMode};
use std::collections::{BTreeSet, HashSet};
use std::{fs, path::PathBuf};

/// Licences that ask for no notice beyond their name.
const UNCONDITIONAL: &[&str] = &["CC0-1.0", "Unlicense", "0BSD", "MIT-0"];
/// A file holds a licence if it has this share of its wording. Apache's appendix is often left out.
const LIKENESS: f64 = 0.7;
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
        texts.extend(read(files(krate, &["NOTICE"]))?);
        let mut lines = vec![format!("{krate}, licence: {licence}")];
        for text in texts {
            // The terms are what follows the title and the copyright lines.
            let text: Vec<&str> = text.lines().map(str::trim).collect();
            let is_copyright = |line: &&str| line.starts_with("Copyright");
            let start = text.iter().take(8).rposition(is_copyright).map_or(0, |last| last + 1);
            let heading = text[..start].iter().filter(|line| !line.is_empty());
            lines.extend(heading.map(|&line| line.into()));
            let terms = text[start..].join(" ").split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some((_, first)) = self.printed.iter().find(|(known, _)| *known == terms) {
                lines.push(format!("On the terms given for {first} above."));
            } else if !terms.is_empty() {
                let whole_words = textwrap::WordSplitter::NoHyphenation;
                let options =
                    textwrap::Options::new(WIDTH).word_splitter(whole_words).break_words(false);
                lines.extend(textwrap::wrap(&terms, options).into_iter().map(String::from));
                self.printed.push((terms, krate.to_string()));
            }
        }
        Ok(format!("\n// {}\n", lines.join("\n// ")))
    }
}

/// The shortest texts that satisfy the crate's SPDX expression; without one, all that it has.
fn licence_texts(krate: &Crate) -> Result<Vec<String>> {
    let mut paths = files(krate, &["LICEN", "UNLICEN", "COPYING", "COPYRIGHT"]);
    paths.extend(krate.package.license_file().map(PathBuf::from));
    let shipped = read(paths)?;
    let stated = krate.package.license.as_deref().unwrap_or_default();
    let Ok(expression) = Expression::parse_mode(stated, ParseMode::LAX) else { return Ok(shipped) };
    let terms = expression.requirements().map(|it| Some((it.req.license.id()?, &it.req)));
    let Some(terms) = terms.collect::<Option<Vec<_>>>() else { return Ok(shipped) };
    if terms.iter().all(|(id, _)| UNCONDITIONAL.contains(&id.name)) {
        return Ok(Vec::new());
    }

    let mut texts = Vec::new();
    for &(id, term) in &terms {
        // The crate's own file has its copyright line. Failing that, the standard wording serves.
        let own =
            shipped.iter().map(|text| (likeness(text, id), text)).filter(|it| it.0 >= LIKENESS);
        let own = own.min_by_key(|(_, text)| text.len()).map(|(_, text)| text.clone());
        let exception = term.addition.as_ref().and_then(|it| it.id()).map_or("", |it| it.text());
        texts.push((own.is_none(), own.unwrap_or_else(|| standard_text(krate, id) + exception)));
    }
    let chosen = |choice: u32| (0..terms.len()).filter(move |index| choice >> index & 1 == 1);
    let best = (0..1 << terms.len())
        .filter(|&choice| expression.evaluate(|term| chosen(choice).any(|at| terms[at].1 == term)))
        .min_by_key(|&choice| {
            let lacking = chosen(choice).filter(|&at| texts[at].0).count();
            (lacking, chosen(choice).map(|at| texts[at].1.len()).sum::<usize>())
        });
    let best = || chosen(best.unwrap_or(u32::MAX)).map(|at| &texts[at]);
    // Standard wording does not have the author's own copyright line.
    let has_copyright = |text: &&String| text.lines().any(|it| it.trim().starts_with("Copyright"));
    let own = shipped.iter().filter(has_copyright).filter(|_| best().any(|it| it.0));
    let unique: BTreeSet<&String> = best().map(|it| &it.1).chain(own).collect();
    Ok(unique.into_iter().cloned().collect())
}

fn standard_text(krate: &Crate, id: LicenseId) -> String {
    let holders = match krate.package.authors.join(", ") {
        authors if authors.is_empty() => format!("the authors of {}", krate.package.name),
        authors => authors,
    };
    id.text().replace("<year> <copyright holders>", &holders).replace("<year> <owner>", &holders)
}

/// The share of the licence's pairs of words that `text` has.
fn likeness(text: &str, id: LicenseId) -> f64 {
    let pairs = |text: &str| -> HashSet<(String, String)> {
        let words = text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty());
        let words = words.map(str::to_lowercase);
        words.clone().zip(words.skip(1)).collect()
    };
    let standard = pairs(id.text());
    standard.intersection(&pairs(text)).count() as f64 / standard.len() as f64
}

/// The files that a name with one of these `prefixes` leads to, beside the manifest.
fn files(krate: &Crate, prefixes: &[&str]) -> Vec<PathBuf> {
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        entry.depth() != 1 || prefixes.iter().any(|prefix| name.starts_with(prefix))
    };
    let entries = walkdir::WalkDir::new(krate.folder()).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(is_wanted).flatten().map(|it| it.into_path());
    paths.filter(|it| it.is_file()).collect()
}

/// Each different text once.
fn read(paths: Vec<PathBuf>) -> Result<Vec<String>> {
    let mut texts: Vec<String> = Vec::new();
    for path in paths {
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let text = String::from_utf8_lossy(&bytes).replace('\r', "");
        if !text.trim().is_empty() && !texts.contains(&text) {
            texts.push(text);
        }
    }
    Ok(texts)
}
