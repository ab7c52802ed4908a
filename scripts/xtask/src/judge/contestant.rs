//! A program that is ready to run: a bundle, a source file in any language, or any command.

use super::{job::Limits, shell};
use crate::{bundle::Bundle, rustc::SOURCE_FILE, settings::Language, source::Text};
use anyhow::Result;
use std::path::Path;
use tempfile::TempDir;

#[derive(Default)]
pub struct Contestant<'a> {
    pub command: Vec<String>,
    /// `None` for Rust, and for a command.
    pub language: Option<&'a Language>,
    pub source: Source,
    /// The compiler's warnings, unless it is a bundle.
    pub warnings: Vec<String>,
    /// What `-o` saves, if that is not the bundle that runs here.
    pub for_the_judge: Option<Bundle>,
    /// Holds the program.
    pub folder: Option<TempDir>,
}

/// What the program's messages should point at, in place of the copy that was compiled.
#[derive(Default)]
pub enum Source {
    #[default]
    Unknown,
    /// The names of the copy, and the original's.
    File(Vec<String>, String),
    Bundle(Box<Bundle>),
}

impl Contestant<'_> {
    pub fn command(line: &str) -> Result<Self> {
        Ok(Self { command: shell::words(line, &[])?, ..Self::default() })
    }

    pub fn program(file: &Path, source: Source, folder: Option<TempDir>) -> Self {
        Self { command: vec![file.display().to_string()], source, folder, ..Self::default() }
    }

    /// What to start, for a run within `limits`.
    pub fn words(&self, limits: Limits) -> Vec<String> {
        // The cap keeps a runtime from refusing a limit that is meant as "none".
        let memory = limits.memory_mb.min(16 << 10);
        let sizes = [
            ("{memory}", memory),
            ("{memory/4}", memory / 4),
            ("{stack}", memory.min(limits.stack_mb)),
        ];
        let fill = |word: &String| {
            sizes
                .iter()
                .fold(word.clone(), |word, (name, size)| word.replace(name, &size.to_string()))
        };
        self.command.iter().map(fill).collect()
    }
}

impl Source {
    /// `messages` of the program, with the user's own files and lines in them.
    pub fn relocate(&self, messages: &str) -> String {
        match self {
            Self::Unknown => messages.to_owned(),
            // The original's path may well end in the copy's name, so only one form is replaced.
            Self::File(copies, original) => {
                let copy = copies.iter().find(|it| messages.contains(*it));
                messages.replace(copy.unwrap_or(original), original)
            }
            Self::Bundle(bundle) => {
                let prefix = format!("{SOURCE_FILE}:");
                let mut parts = messages.split(&prefix);
                let start = parts.next().unwrap_or_default().to_owned();
                parts.fold(start, |all, part| {
                    all + &located(part, &bundle.text).unwrap_or(format!("{prefix}{part}"))
                })
            }
        }
    }
}

/// `rest` with the `LINE:COLUMN` that it starts with turned into a place in a source file.
fn located(rest: &str, text: &Text) -> Option<String> {
    let (line, rest) = rest.split_once(':')?;
    let (column, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    Some(format!("{}{rest}", text.locate(line.parse().ok()?, column.parse().ok()?)?))
}
