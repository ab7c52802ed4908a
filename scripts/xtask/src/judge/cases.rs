//! Finds a problem's cases: its samples, and those that its tests generate.

use crate::process::stdout_of;
use crate::progress::Progress;
use crate::workspace::{Problem, Workspace};
use anyhow::{ensure, Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The ignored test that writes cases to the folder named in `JUDGE_CASES`.
const EXPORT_TEST: &str = "export_cases";
const SAMPLES: &str = "samples";
const FULL_SIZE: &str = "full-size";

pub struct Case {
    /// `GROUP/NAME`, or just `NAME`.
    pub name: String,
    pub input: PathBuf,
}

impl Case {
    pub fn single(input: &Path) -> Result<Self> {
        let name = input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self::new(name, input)
    }

    fn new(name: String, input: &Path) -> Result<Self> {
        let case = Self { name, input: input.to_owned() };
        ensure!(input.is_file(), "there is no file {}", input.display());
        ensure!(
            case.answer().is_file(),
            "{} has no answer: write {}",
            input.display(),
            case.answer().display()
        );
        Ok(case)
    }

    pub fn answer(&self) -> PathBuf {
        self.input.with_extension("out")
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

/// Smallest first, so that the first failure is the easiest to read. Generated cases go to `folder`.
pub fn all(workspace: &Workspace, problem: &Problem, folder: &Path) -> Result<Vec<Case>> {
    let progress = Progress::new(&problem.name);
    progress.step("generating cases");
    fs::create_dir_all(folder)?;
    let mut export = workspace.cargo("test");
    export.args([
        "--quiet",
        "--package",
        &problem.package.id.repr,
        "--tests",
        "--",
        "--ignored",
        EXPORT_TEST,
    ]);
    stdout_of(export.env("JUDGE_CASES", folder)).context("cannot generate the cases")?;

    let samples = workspace.metadata.workspace_root.join(SAMPLES).join(&problem.name);
    let mut cases = in_folder(samples.as_ref(), &format!("{SAMPLES}/"))?;
    cases.extend(in_folder(folder, "")?);
    ensure!(
        !cases.is_empty(),
        "`{}` has no cases: put NAME.in and NAME.out in {SAMPLES}/{0}/, or write an `{EXPORT_TEST}` test",
        &problem.name
    );
    // Inputs of one length go by their text, which for a lone number is by its value.
    cases.sort_by_cached_key(|case| {
        let text = fs::read(&case.input).unwrap_or_default();
        (text.len(), text[..text.len().min(32)].to_vec())
    });
    Ok(cases)
}

fn in_folder(folder: &Path, prefix: &str) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter(|_| folder.exists()) {
        let path = entry?.into_path();
        if path.extension() == Some("in".as_ref()) {
            let name = path.strip_prefix(folder)?.with_extension("");
            cases.push(Case::new(format!("{prefix}{}", name.display()), &path)?);
        }
    }
    Ok(cases)
}
