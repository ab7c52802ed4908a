//! Builds the programs that the local judge runs.

use super::contestant::{Contestant, Source};
use super::options::Options;
use crate::rustc::{stack_flag, Compilation, DoesNotCompile, Rustc, SOURCE_FILE};
use crate::settings::{Judge, Language};
use crate::workspace::{shown, Problem, Workspace};
use crate::{bundle::bundle, print, scratch, supplied};
use anyhow::{bail, ensure, Context, Result};
use cargo_metadata::Message;
use std::{fs, path::Path, process::Command};

/// Windows' exit code for an unknown command, which its Store's stand-in for Python also gives.
const NOT_INSTALLED: i32 = 9009;

pub struct Builder<'a, 'b> {
    pub workspace: &'a Workspace,
    pub problem: &'b Problem<'a>,
    pub options: &'b Options,
}

impl<'a> Builder<'a, '_> {
    /// The program under test.
    pub fn submission(&self) -> Result<Contestant<'a>> {
        match self.options {
            Options { program: Some(line), .. } => Contestant::command(line),
            Options { source: Some(path), rustc: Some(_), .. } if self.language(path).is_some() => {
                bail!("--rustc is for Rust, and {} is in another language", path.display())
            }
            Options { source: Some(path), .. } => self.file(path),
            Options { quick: true, .. } => self.with_cargo(self.problem, "dev"),
            _ => self.bundle(),
        }
    }

    /// A generator or a reference, if `line` names a source file and is not a command.
    pub fn helper(&self, line: &str) -> Result<Option<Contestant<'a>>> {
        let path = Path::new(line);
        let is_rust = path.extension() == Some("rs".as_ref());
        if !path.is_file() || !is_rust && self.language(path).is_none() || is_script(path) {
            return Ok(None);
        }
        // A binary of the workspace may need its dependencies.
        match self.workspace.problem(line) {
            Ok(binary) => self.with_cargo(&binary, "release").map(Some),
            Err(_) => self.file(path).map(Some),
        }
    }

    fn bundle(&self) -> Result<Contestant<'a>> {
        let bundle = bundle(self.workspace, self.problem, self.default_rustc()?, true)?;
        bundle.notes.iter().for_each(print::aside);
        let mut compilation = bundle.compilation;
        if self.options.rustc.is_some() {
            let mut rustc = self.chosen_rustc()?;
            rustc.edition = bundle.edition;
            supplied::put_in_scope(&mut rustc, &bundle.supplied, self.workspace)?;
            compilation = rustc.build(&*bundle.text, &[])?;
        }
        compiled(compilation, Source::Bundle(bundle.text))
    }

    fn with_cargo(&self, problem: &Problem, profile: &str) -> Result<Contestant<'a>> {
        // With no flag of its own, the build is shared with `cargo run`.
        let stack = stack_flag(&self.judge()?, self.memory_limit_mb());
        let mut cargo = self.workspace.cargo(if stack.is_some() { "rustc" } else { "build" });
        cargo.args(problem.cargo_flags()).args([
            "--bin",
            &problem.binary.name,
            "--profile",
            profile,
        ]);
        cargo.args(["--quiet", "--message-format=json-render-diagnostics"]);
        cargo.args(stack.iter().flat_map(|flag| ["--", flag]));
        let output = cargo.output().context("cannot run cargo")?;
        let messages = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
        ensure!(output.status.success(), DoesNotCompile(messages));
        let mut programs = Message::parse_stream(&output.stdout[..]).filter_map(|it| match it {
            Ok(Message::CompilerArtifact(artifact)) => artifact.executable,
            _ => None,
        });
        let program = programs.next().context("Cargo built no program")?;
        Ok(Contestant::new(vec![program.into()], None, Source::Unknown, None))
    }

    /// A file whose extension is not known is tried as Rust.
    fn file(&self, path: &Path) -> Result<Contestant<'a>> {
        let code = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        if let Some(language) = self.language(path) {
            return in_language(language, path, &code);
        }
        let mut rustc = self.chosen_rustc()?;
        let used = supplied::named_in(&String::from_utf8_lossy(&code), &rustc.judge);
        supplied::put_in_scope(&mut rustc, &used, self.workspace)?;
        let compilation = rustc.build(code, &[])?;
        let known = self.workspace.tables.languages.values().flat_map(|it| &it.extensions);
        ensure!(
            compilation.succeeded || extension(path) == "rs",
            "cannot tell the language of {}; the known extensions are rs, {}",
            path.display(),
            Vec::from_iter(known.map(String::as_str)).join(", ")
        );
        compiled(
            compilation,
            Source::File { copies: vec![SOURCE_FILE.into()], original: shown(path) },
        )
    }

    fn language(&self, path: &Path) -> Option<&'a Language> {
        self.workspace.tables.languages.values().find(|it| it.extensions.contains(&extension(path)))
    }

    fn judge(&self) -> Result<Judge> {
        self.workspace.judge(self.options.judge.as_deref(), self.problem)
    }

    fn memory_limit_mb(&self) -> u64 {
        self.options.memory_limit.unwrap_or(self.problem.settings.memory_limit_mb)
    }

    fn default_rustc(&self) -> Result<Rustc> {
        Ok(Rustc::for_host(self.judge()?)?.with_stack(self.memory_limit_mb()))
    }

    fn chosen_rustc(&self) -> Result<Rustc> {
        match &self.options.rustc {
            Some(program) => self.default_rustc()?.with_program(program),
            None => self.default_rustc(),
        }
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Like `./gen.py` when it can be run as it is. Its first line then chooses the interpreter.
fn is_script(path: &Path) -> bool {
    #[cfg(unix)]
    let is_executable = nix::unistd::access(path, nix::unistd::AccessFlags::X_OK).is_ok();
    #[cfg(not(unix))]
    let is_executable = false;
    is_executable
        && path.components().count() > 1
        && fs::read(path).is_ok_and(|it| it.starts_with(b"#!/"))
}

fn compiled<'a>(compilation: Compilation, source: Source) -> Result<Contestant<'a>> {
    let errors: String = compilation.errors().filter_map(|it| it.rendered.clone()).collect();
    ensure!(compilation.succeeded, DoesNotCompile(source.relocate(&errors)));
    let command = vec![compilation.executable().display().to_string()];
    Ok(Contestant::new(command, None, source, Some(compilation.folder)))
}

fn in_language<'a>(language: &'a Language, path: &Path, code: &[u8]) -> Result<Contestant<'a>> {
    let folder = scratch::folder()?;
    fs::write(folder.path().join(&language.file), code)?;
    let place = folder.path().display().to_string();
    let copies = vec![format!("{place}/{}", language.file), language.file.clone()];
    let source = Source::File { copies, original: shown(path) };
    let fill =
        |words: &[String]| Vec::from_iter(words.iter().map(|it| it.replace("{folder}", &place)));
    if let [compiler, arguments @ ..] = &fill(&language.compile)[..] {
        let missing = format!(
            "cannot run `{compiler}`, which {} needs; install it, or give the right command in \
             [workspace.metadata.languages]",
            language.title
        );
        let output = Command::new(compiler).args(arguments).current_dir(&folder).output();
        let output = output.context(missing.clone())?;
        ensure!(output.status.code() != Some(NOT_INSTALLED), missing);
        let messages =
            String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        ensure!(output.status.success(), DoesNotCompile(source.relocate(&messages)));
    }
    Ok(Contestant::new(fill(&language.run), Some(language), source, Some(folder)))
}
