//! The input that a stress test fails on becomes a sample: `stress-1.in`, `stress-2.in` and so on.

use super::cases::{Case, CaseKind, STRESS};
use crate::workspace::shown;
use anyhow::{Context, Result};
use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

/// Saves `case` in `folder`, unless a sample among `cases` has its input. Returns the
/// input's file. Nothing is overwritten.
pub fn save(case: &Case, folder: &Path, cases: &[Case]) -> Result<PathBuf> {
    write(case, folder, cases).context(format!("cannot save the input in {}", shown(folder)))
}

fn write(case: &Case, folder: &Path, cases: &[Case]) -> io::Result<PathBuf> {
    for old in cases.iter().filter(|it| it.kind == CaseKind::Samples) {
        if is_same_text(&old.input, &case.input)? {
            // An earlier stress test may have had no reference.
            if let (None, Some(answer)) = (&old.answer, &case.answer) {
                copy_new(answer, &old.original.with_extension("out"))?;
            }
            return Ok(old.original.clone());
        }
    }

    fs::create_dir_all(folder)?;
    let is_free = |input: &PathBuf| {
        ["in", "out", "ans"].iter().all(|it| input.with_extension(it).symlink_metadata().is_err())
    };
    let mut inputs = (1u64..).map(|number| folder.join(format!("{STRESS}-{number}.in")));
    let input = inputs.find(is_free).expect("they do not end");
    copy_new(&case.input, &input)?;
    if let Some(answer) = &case.answer {
        copy_new(answer, &input.with_extension("out"))?;
    }
    Ok(input)
}

/// A part of a case would give false verdicts, so a failed copy is removed.
fn copy_new(from: &Path, to: &Path) -> io::Result<()> {
    let mut original = File::open(from)?;
    let copied = io::copy(&mut original, &mut File::create_new(to)?);
    copied.map(drop).inspect_err(|_| _ = fs::remove_file(to))
}

/// Git may have changed the line ends of a stored file.
fn is_same_text(one: &Path, other: &Path) -> io::Result<bool> {
    let bytes = |path: &Path| {
        let all = BufReader::new(File::open(path)?).bytes().map_while(Result::ok);
        io::Result::Ok(all.filter(|&byte| byte != b'\r'))
    };
    Ok(bytes(one)?.eq(bytes(other)?))
}
