//! The program under test: a bundle, a source file in any language, or any command.

use super::{job::words, options::Options};
use crate::bundle::bundle;
use crate::rustc::{Compilation, DoesNotCompile, Rustc, SOURCE_FILE};
use crate::settings::Language;
use crate::source::Text;
use crate::workspace::{shown, Problem, Workspace};
use crate::{print, scratch, supplied};
use anyhow::{bail, ensure, Context, Result};
use std::{fs, path::Path, process::Command};
use tempfile::TempDir;

pub struct Contestant<'a> {
    pub command: Vec<String>,
    /// `None` for Rust, and for a command.
    pub language: Option<&'a Language>,
    source: Source,
    /// Holds the program.
    _folder: Option<TempDir>,
}

/// What the program's messages should point at, in place of the copy that was compiled.
enum Source {
    Unknown,
    File { copies: Vec<String>, original: String },
    Bundle(Text),
}

impl<'a> Contestant<'a> {
    pub fn chosen(workspace: &'a Workspace, problem: &Problem, options: &Options) -> Result<Self> {
        if let Some(command) = &options.program {
            return Self::command(command);
        }
        let rustc = || Rustc::for_host(workspace.tables.judge(options.judge.as_deref())?);
        let chosen_rustc = || match &options.rustc {
            Some(program) => rustc()?.with_program(program),
            None => rustc(),
        };
        let Some(path) = &options.source else {
            let bundle = bundle(workspace, problem, rustc()?, true)?;
            bundle.notes.iter().for_each(print::aside);
            let mut compilation = bundle.compilation;
            if options.rustc.is_some() {
                let mut other = chosen_rustc()?;
                other.edition = bundle.edition;
                supplied::put_in_scope(&mut other, &bundle.supplied, workspace)?;
                compilation = other.build(&*bundle.text, &[])?;
            }
            return Self::rust(compilation, Source::Bundle(bundle.text));
        };

        let code = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let languages = workspace.tables.languages.values();
        if let Some(language) = languages.clone().find(|it| it.extensions.contains(&extension)) {
            ensure!(
                options.rustc.is_none(),
                "--rustc is for Rust, and {} is {}",
                path.display(),
                language.title
            );
            return Self::in_language(language, path, &code);
        }
        let mut rustc = chosen_rustc()?;
        let used = supplied::named_in(&String::from_utf8_lossy(&code), &rustc.judge);
        supplied::put_in_scope(&mut rustc, &used, workspace)?;
        let compilation = rustc.build(code, &[])?;
        let known = Vec::from_iter(languages.flat_map(|it| &it.extensions).map(String::as_str));
        ensure!(
            compilation.succeeded || extension == "rs",
            "cannot tell the language of {}; the known extensions are rs, {}",
            path.display(),
            known.join(", ")
        );
        Self::rust(
            compilation,
            Source::File { copies: vec![SOURCE_FILE.to_owned()], original: shown(path) },
        )
    }

    pub fn command(line: &str) -> Result<Self> {
        Ok(Self {
            command: words(line, &[])?,
            language: None,
            source: Source::Unknown,
            _folder: None,
        })
    }

    /// `messages` of the program, with the user's own files and lines in them.
    pub fn relocate(&self, messages: &str) -> String {
        self.source.relocate(messages)
    }

    fn rust(compilation: Compilation, source: Source) -> Result<Self> {
        if !compilation.succeeded {
            let errors: String =
                compilation.errors().filter_map(|it| it.rendered.clone()).collect();
            bail!(DoesNotCompile(source.relocate(&errors)));
        }
        let command = vec![compilation.executable().display().to_string()];
        Ok(Self { command, language: None, source, _folder: Some(compilation.folder) })
    }

    fn in_language(language: &'a Language, path: &Path, code: &[u8]) -> Result<Self> {
        let folder = scratch::folder()?;
        fs::write(folder.path().join(&language.file), code)?;
        let place = folder.path().display().to_string();
        let copies = vec![format!("{place}/{}", language.file), language.file.clone()];
        let source = Source::File { copies, original: shown(path) };
        let fill = |words: &[String]| {
            Vec::from_iter(words.iter().map(|it| it.replace("{folder}", &place)))
        };
        if let [compiler, arguments @ ..] = &fill(&language.compile)[..] {
            let output = Command::new(compiler).args(arguments).current_dir(&folder).output();
            let output = output.with_context(|| {
                format!("cannot run `{compiler}`, which {} needs; is it installed?", language.title)
            })?;
            if !output.status.success() {
                let messages = [output.stderr, output.stdout].concat();
                bail!(DoesNotCompile(source.relocate(&String::from_utf8_lossy(&messages))));
            }
        }
        Ok(Self {
            command: fill(&language.run),
            language: Some(language),
            source,
            _folder: Some(folder),
        })
    }
}

impl Source {
    fn relocate(&self, messages: &str) -> String {
        match self {
            Self::Unknown => messages.to_owned(),
            // The original's path may well end in the copy's name, so only one form is replaced.
            Self::File { copies, original } => {
                match copies.iter().find(|it| messages.contains(*it)) {
                    Some(copy) => messages.replace(copy, original),
                    None => messages.to_owned(),
                }
            }
            Self::Bundle(text) => {
                let prefix = format!("{SOURCE_FILE}:");
                let mut parts = messages.split(&prefix);
                let start = parts.next().unwrap_or_default().to_owned();
                parts.fold(start, |all, part| {
                    all + &located(part, text).unwrap_or(format!("{prefix}{part}"))
                })
            }
        }
    }
}

/// `rest` with the `LINE:COLUMN` that it starts with turned into a place in a source file.
fn located(rest: &str, text: &Text) -> Option<String> {
    let (line, rest) = rest.split_once(':')?;
    let (column, rest) =
        rest.split_at(rest.find(|it: char| !it.is_ascii_digit()).unwrap_or(rest.len()));
    Some(format!("{}{rest}", text.locate(line.parse().ok()?, column.parse().ok()?)?))
}
