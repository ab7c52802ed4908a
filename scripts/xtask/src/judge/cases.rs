//! A case is an input file with its answer. This finds the cases in a folder.

use crate::{print, workspace::shown};
use anyhow::{ensure, Context, Result};
use encoding_rs::Encoding;
use itertools::chain;
use std::fs;
use std::path::{Path, PathBuf, MAIN_SEPARATOR};
use walkdir::WalkDir;

pub const SAMPLES: &str = "samples";
const FULL_SIZE: &str = "full-size";
/// Words in a file's name that suggest an input or an answer.
const CASE_WORDS: [&str; 8] = ["a", "in", "out", "ans", "input", "output", "answer", "expected"];

#[derive(Clone)]
pub struct Case {
    /// `GROUP/NAME`, or just `NAME`.
    pub name: String,
    pub input: PathBuf,
    /// Without one, the program is only run.
    pub answer: Option<PathBuf>,
}

impl Case {
    /// Its name is `prefix` and its path from `folder`.
    pub fn new(input: &Path, folder: &Path, prefix: &str) -> Result<Self> {
        ensure!(input.is_file(), "there is no file {}", shown(input));
        let name = input.strip_prefix(folder)?.with_extension("");
        let name = prefix.to_owned() + &name.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        let mut answers = ["out", "ans"].iter().map(|extension| input.with_extension(extension));
        Ok(Self { name, input: input.to_owned(), answer: answers.find(|it| it.is_file()) })
    }

    /// Replaces a file that has a byte-order mark with a copy in plain UTF-8, named after `copy`.
    fn decode(&mut self, copy: &Path) -> Result<()> {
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
        let saved = folder.join(format!("{}.in", self.name.replace('/', "-")));
        // Read first, since on a rerun these are the very same files.
        fs::write(&saved, fs::read(&self.input)?)?;
        match &self.answer {
            Some(answer) => fs::write(saved.with_extension("out"), fs::read(answer)?)?,
            None => _ = fs::remove_file(saved.with_extension("out")),
        }
        Ok(saved)
    }

    pub fn is_full_size(&self) -> bool {
        self.group() == FULL_SIZE
    }

    pub fn is_sample(&self) -> bool {
        self.group() == SAMPLES
    }

    /// Its row of the table, which the generated cases of one group share.
    pub fn row(&self) -> &str {
        if self.is_sample() || self.is_full_size() {
            &self.name
        } else {
            self.group()
        }
    }

    fn group(&self) -> &str {
        self.name.split('/').next().unwrap_or_default()
    }
}

/// The cases in `folder` and below it, with names that start with `prefix`.
pub fn in_folder(folder: &Path, prefix: &str) -> Result<Vec<Case>> {
    let is_hidden = |path: &Path| {
        path != folder && path.file_name().unwrap_or_default().to_string_lossy().starts_with('.')
    };
    let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let (mut cases, mut others) = (Vec::new(), Vec::new());
    for entry in entries.filter_entry(|it| !is_hidden(it.path())).filter(|_| folder.exists()) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) => match error.path() {
                Some(link) if is_hidden(link) => continue,
                // It leads nowhere, or round in a circle.
                Some(link) if link.is_symlink() && link.extension() != Some("in".as_ref()) => {
                    print::aside(format!("warning: the link {} cannot be followed", shown(link)));
                    continue;
                }
                _ => return Err(error.into()),
            },
        };
        if path.extension() == Some("in".as_ref()) {
            let case = Case::new(&path, folder, prefix)?;
            let answer = shown(&path.with_extension("out"));
            ensure!(case.answer.is_some(), "{} has no answer: write {answer}", shown(&path));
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
    // Inputs of one length go by their text, which for a lone number is by its value.
    let size = |text: Vec<u8>| (text.len(), text[..text.len().min(32)].to_vec());
    cases.sort_by_cached_key(|case| fs::read(&case.input).map(size).ok());
    Ok(())
}

/// Like `2.out`, `1.in.txt`, `input1.txt`, `01.a` or `01`.
fn looks_like_a_case(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut words = name.split(|character: char| !character.is_alphabetic());
    words.rfind(|word| !["", "txt"].contains(word)).is_none_or(|last| CASE_WORDS.contains(&last))
}
