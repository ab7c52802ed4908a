//! A case is an input file with its answer. This finds the cases in a folder.

use crate::{print, workspace::shown};
use anyhow::{ensure, Context, Result};
use encoding_rs::Encoding;
use itertools::chain;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use walkdir::WalkDir;

const SAMPLES: &str = "samples";
pub const STRESS: &str = "stress";
const FULL_SIZE: &str = "full-size";
/// Words in a file's name that suggest an input or an answer.
const CASE_WORDS: [&str; 8] = ["a", "in", "out", "ans", "input", "output", "answer", "expected"];

/// Where a case comes from. The table has them in this order.
#[derive(Clone, Copy, Hash, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseKind {
    Samples,
    /// The file of `--case`.
    Given,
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
    pub kind: CaseKind,
    /// The input as it was saved, and as the program gets it.
    pub original: PathBuf,
    pub input: PathBuf,
    /// Without one, the program is only run.
    pub answer: Option<PathBuf>,
}

/// A row of the table.
pub type Row<'a> = (CaseKind, &'a str);

impl Case {
    /// It is named after its path from `folder`.
    pub fn new(input: &Path, folder: &Path, kind: CaseKind) -> Result<Self> {
        ensure!(input.is_file(), "there is no file {}", shown(input));
        let path = input.strip_prefix(folder)?.with_extension("");
        let name = path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        let (name, kind) = match kind {
            CaseKind::Samples => (format!("{SAMPLES}/{name}"), kind),
            CaseKind::Exported if path.starts_with(FULL_SIZE) => (name, CaseKind::FullSize),
            _ => (name, kind),
        };
        let mut answers = ["out", "ans"].iter().map(|extension| input.with_extension(extension));
        let answer = answers.find(|it| it.is_file());
        Ok(Self { name, kind, original: input.to_owned(), input: input.to_owned(), answer })
    }

    pub fn of_stress_test(seed: u32, input: PathBuf) -> Self {
        let name = format!("{STRESS}/seed-{seed}");
        Self { name, kind: CaseKind::Stress, original: input.clone(), input, answer: None }
    }

    /// Whether it has a name like `stress-1`. Such a sample may lack an answer.
    pub fn is_stress_sample(&self) -> bool {
        let stem = self.original.file_stem().unwrap_or_default().to_string_lossy();
        stem.split_once('-')
            .is_some_and(|(word, number)| word == STRESS && number.parse::<u64>().is_ok())
    }

    pub fn stress_row() -> Row<'static> {
        (CaseKind::Stress, STRESS)
    }

    /// Replaces a file that has a byte-order mark with a copy in plain UTF-8, named after `copy`.
    pub fn decode(&mut self, copy: &Path) -> Result<()> {
        for (path, extension) in chain([&mut self.input], &mut self.answer).zip(["in", "out"]) {
            let mut start = Vec::new();
            let read = File::open(&*path).and_then(|file| file.take(3).read_to_end(&mut start));
            read.with_context(|| format!("cannot read {}", shown(path)))?;
            if let Some((encoding, _)) = Encoding::for_bom(&start) {
                let bytes = fs::read(&*path)?;
                *path = copy.with_extension(extension);
                fs::write(path, encoding.decode(&bytes).0.as_bytes())?;
            }
        }
        Ok(())
    }

    /// Copies both files to `folder`, and returns the input's path there.
    pub fn save(&self, folder: &Path) -> Result<PathBuf> {
        let saved = self.path_in(folder);
        let copy = |from: &Path, to: &Path| {
            // On a rerun, these are the very same file.
            if fs::canonicalize(to).ok() != Some(fs::canonicalize(from)?) {
                io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
            }
            io::Result::Ok(())
        };
        copy(&self.input, &saved)?;
        match &self.answer {
            Some(answer) => copy(answer, &saved.with_extension("out"))?,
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
        match self.kind {
            CaseKind::Exported | CaseKind::Stress => {
                (self.kind, self.name.split('/').next().unwrap_or_default())
            }
            _ => (self.kind, &self.name),
        }
    }
}

/// How to look for cases.
pub struct Search<'a> {
    pub kind: CaseKind,
    /// Folders below it that belong to other problems.
    pub foreign: &'a [PathBuf],
    /// An interactor decides without one.
    pub needs_answers: bool,
}

/// The cases in `folder` and below it.
pub fn in_folder(
    folder: &Path,
    Search { kind, foreign, needs_answers }: Search,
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
            let case = Case::new(&path, folder, kind)?;
            let answer = shown(&path.with_extension("out"));
            ensure!(
                case.answer.is_some() || !needs_answers || case.is_stress_sample(),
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
