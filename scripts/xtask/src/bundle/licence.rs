//! The notice that stands above each third-party crate.

use super::{inline::folder_of, resolve::Crate};
use std::fs;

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
    pub fn of(&mut self, krate: &Crate) -> String {
        let licence = krate.package.license.as_deref().unwrap_or("see the terms below");
        let mut lines = vec![format!("{krate}, licence: {licence}")];
        for text in licence_texts(krate) {
            // The terms are what follows the title and the copyright lines.
            let text: Vec<&str> = text.lines().map(str::trim).collect();
            let is_copyright = |line: &&str| line.starts_with("Copyright");
            let start = text.iter().take(8).rposition(is_copyright).map_or(0, |last| last + 1);
            lines.extend(text[..start].iter().copied().filter(is_copyright).map(str::to_owned));
            let terms = text[start..]
                .iter()
                .flat_map(|line| line.split_whitespace())
                .collect::<Vec<_>>()
                .join(" ");
            if let Some((_, first)) = self.printed.iter().find(|(known, _)| *known == terms) {
                lines.push(format!("On the terms given for {first} above."));
            } else {
                lines.extend(wrap(&terms));
                self.printed.push((terms, krate.to_string()));
            }
        }
        lines.iter().map(|line| format!("// {line}\n")).collect()
    }
}

/// The shortest of the crate's licences if there is a choice, and otherwise all of them.
fn licence_texts(krate: &Crate) -> Vec<String> {
    let package = &krate.package;
    let licence = package.license.as_deref().unwrap_or_default();
    if UNCONDITIONAL.contains(&licence) {
        return Vec::new();
    }
    let files =
        fs::read_dir(folder_of(package.manifest_path.as_ref())).into_iter().flatten().flatten();
    let named = |prefixes: &[&str], file: &fs::DirEntry| {
        prefixes
            .iter()
            .any(|prefix| file.file_name().to_string_lossy().to_uppercase().starts_with(prefix))
    };
    let (licences, others): (Vec<_>, Vec<_>) = files.partition(|file| named(&["LICEN"], file));
    // These often only point to the licences, so they count when there is nothing better.
    let fallback =
        others.iter().filter(|file| licences.is_empty() && named(&["COPYING", "COPYRIGHT"], file));
    let paths = licences
        .iter()
        .chain(fallback)
        .map(fs::DirEntry::path)
        .chain(package.license_file().map(Into::into));
    let mut texts: Vec<String> = paths.filter_map(|path| fs::read_to_string(path).ok()).collect();
    texts.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    texts.dedup();
    if !licence.contains(" AND ") {
        texts.truncate(1);
    }
    texts
}

fn wrap(text: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < WIDTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
