//! A case is an input file with its answer. This finds the cases in a folder.

use crate::{print, workspace::shown};
use anyhow::{ensure, Context, Result};
use encoding_rs::Encoding;
use itertools::chain;
use std::fs;
use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use walkdir::WalkDir;

const SAMPLES: &str = "samples";
const STRESS: &str = "stress";
const FULL_SIZE: &str = "full-size";
/// Words in a file's name that suggest an input or an answer.
const CASE_WORDS: [&str; 8] = ["a", "in", "out", "ans", "input", "output", "answer", "expected"];

/// Where a case comes from. The table has them in this order.
#[derive(Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    Samples,
    /// The file of `--case`.
    Given,
    Counterexample,
    /// The package's `export_cases`.
    Exported,
    /// The same, in its folder `full-size`.
    FullSize,
    Stress,
}

#[derive(Clone)]
pub struct Case {
    /// `GROUP/NAME`, or just `NAME`.
    pub name: String,
    pub origin: Origin,
    pub input: PathBuf,
    /// Without one, the program is only run.
    pub answer: Option<PathBuf>,
}

/// A row of the table.
pub type Row<'a> = (Origin, &'a str);

impl Case {
    /// It is named after its path from `folder`.
    pub fn new(input: &Path, folder: &Path, origin: Origin) -> Result<Self> {
        ensure!(input.is_file(), "there is no file {}", shown(input));
        let path = input.strip_prefix(folder)?.with_extension("");
        let name = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        let (name, origin) = match origin {
            Origin::Samples => (format!("{SAMPLES}/{name}"), origin),
            Origin::Exported if path.starts_with(FULL_SIZE) => (name, Origin::FullSize),
            _ => (name, origin),
        };
        let mut answers = ["out", "ans"].iter().map(|extension| input.with_extension(extension));
        Ok(Self { name, origin, input: input.to_owned(), answer: answers.find(|it| it.is_file()) })
    }

    pub fn of_stress_test(seed: u32, input: PathBuf) -> Self {
        Self { name: format!("{STRESS}/seed-{seed}"), origin: Origin::Stress, input, answer: None }
    }

    pub fn stress_row() -> Row<'static> {
        (Origin::Stress, STRESS)
    }

    /// Replaces a file that has a byte-order mark with a copy in plain UTF-8, named after `copy`.
    pub fn decode(&mut self, copy: &Path) -> Result<()> {
        for (path, extension) in chain([&mut self.input], &mut self.answer).zip(["in", "out"]) {
            let bytes = fs::read(&*path).with_context(|| format!("cannot read {}", shown(path)))?;
            if let Some((encoding, _)) = Encoding::for_bom(&bytes) {
                *path = copy.with_extension(extension);
                fs::write(path, encoding.decode(&bytes).0.as_bytes())?;
            }
        }
        Ok(())
    }

    /// Copies both files to `folder`, and returns the input's path there.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let saved = self.path_in(folder);
        // Read first, since on a rerun these are the very same files.
        fs::write(&saved, fs::read(&self.input)?)?;
        match &self.answer {
            Some(answer) => fs::write(saved.with_extension("out"), fs::read(answer)?)?,
            None => _ = fs::remove_file(saved.with_extension("out")),
        }
        Ok(saved)
    }

    /// Where [`Self::save`] puts the input.
    pub fn path_in(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{}.in", self.name.replace('/', "-")))
    }

    /// The generated cases of one group share a row.
    pub fn row(&self) -> Row<'_> {
        match self.origin {
            Origin::Exported | Origin::Stress => {
                (self.origin, self.name.split('/').next().unwrap_or_default())
            }
            _ => (self.origin, &self.name),
        }
    }
}

/// How to look for cases.
pub struct Search<'a> {
    pub origin: Origin,
    /// Folders below it that belong to other problems.
    pub foreign: &'a [PathBuf],
    /// An interactor decides without one.
    pub needs_answers: bool,
}

/// The cases in `folder` and below it.
pub fn in_folder(
    folder: &Path,
    Search { origin, foreign, needs_answers }: Search,
) -> Result<Vec<Case>> {
    let is_skipped = |path: &Path| {
        let is_hidden = path.file_name().unwrap_or_default().to_string_lossy().starts_with('.');
        path != folder && (is_hidden || foreign.iter().any(|other| other == path))
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let (mut cases, mut others) = (Vec::new(), Vec::new());
    for entry in entries.filter_entry(|it| !is_skipped(it.path())).filter(|_| folder.exists()) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) => match error.path() {
                Some(link) if is_skipped(link) => continue,
                // It leads nowhere, or round in a circle.
                Some(link) if link.is_symlink() && link.extension() != Some("in".as_ref()) => {
                    print::aside(format!("warning: the link {} cannot be followed", shown(link)));
                    continue;
                }
                _ => return Err(error.into()),
            },
        };
        if path.extension() == Some("in".as_ref()) {
            let case = Case::new(&path, folder, origin)?;
            let answer = shown(&path.with_extension("out"));
            ensure!(
                case.answer.is_some() || !needs_answers,
                "{} has no answer: write {answer}",
                shown(&path)
            );
            cases.push(case);
        } else if path.is_file() && looks_like_a_case(&path) {
            others.push(path);
        }
    }
    others.retain(|path| cases.iter().all(|case| case.answer.as_ref() != Some(path)));
    let rule = "a case is NAME.in with NAME.out or NAME.ans";
    for path in others {
        print::aside(format!("warning: {} is not used; {rule}", shown(&path)));
    }
    Ok(cases)
}

/// Decodes the cases into `folder` where they need it. Then sorts them, smallest first, so that the
/// first failure is the easiest to read.
pub fn prepare(cases: &mut [Case], folder: &Path) -> Result<()> {
    for (index, case) in cases.iter_mut().enumerate() {
        case.decode(&folder.join(index.to_string()))?;
    }
    // This order stays among the cases of one size.
    cases.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    cases.sort_by_cached_key(|case| fs::metadata(&case.input).map(|file| file.len()).ok());
    Ok(())
}

/// Like `2.out`, `1.in.txt`, `input1.txt`, `01.a` or `01`.
fn looks_like_a_case(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut words = name.split(|character: char| !character.is_alphabetic());
    words.rfind(|word| !["", "txt"].contains(word)).is_none_or(|last| CASE_WORDS.contains(&last))
}
