//! Builds the programs that the local judge runs.

use super::contestant::{Contestant, Source};
use super::options::Options;
use super::shelf::{Shelf, INPUT_LIST};
use crate::bundle::{self, Purpose};
use crate::rustc::{DoesNotCompile, Rustc, SOURCE_FILE};
use crate::settings::{Judge, Language};
use crate::source::{mentions::Mentions, Text};
use crate::workspace::{folder_of, shown, Problem};
use crate::{cargo::Build, print, scratch, supplied, toolchain::RUST_2024};
use anyhow::{anyhow, bail, ensure, Context, Error, Result};
use cargo_metadata::{diagnostic::Diagnostic, Edition};
use itertools::Itertools;
use std::path::{self, Path};
use std::{env::consts::EXE_SUFFIX, fs, process::Command};

/// Windows' exit code for an unknown command, which its Store's stand-in for Python also gives.
const NOT_INSTALLED: i32 = 9009;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// It is compiled alone, as at the judge.
    Submission,
    /// It never goes to the judge, so it sees the files beside it, and is compiled as the package is.
    Helper,
}

#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub problem: &'a Problem<'a>,
    pub options: &'a Options,
    pub judge: &'a Judge,
}

impl<'a> Builder<'a> {
    /// The program under test.
    pub fn submission(&self) -> Result<Contestant<'a>> {
        match self.options {
            Options { program: Some(line), .. } => Contestant::command(line),
            Options { source: Some(path), rustc: Some(_), .. } if self.language(path).is_some() => {
                bail!("--rustc is for Rust, and {} is in another language", path.display())
            }
            Options { source: Some(path), .. } => self.file(path, Role::Submission),
            Options { quick: true, .. } => self.dev_build(),
            _ => self.bundle(),
        }
    }

    pub fn dev_build(&self) -> Result<Contestant<'a>> {
        self.with_cargo(self.problem, "dev")
    }

    pub fn is_source(&self, path: &Path) -> bool {
        extension(path) == "rs" || self.language(path).is_some()
    }

    pub fn helper(&self, source: &Path) -> Result<Contestant<'a>> {
        // A binary of the workspace may need its dependencies.
        match self.problem.workspace.problem(&source.to_string_lossy()) {
            Ok(binary) => self.with_cargo(&binary, "release"),
            Err(_) => self.file(source, Role::Helper),
        }
    }

    fn bundle(&self) -> Result<Contestant<'a>> {
        let mut bundle = bundle::bundle(self.problem, self.local_judge(), Purpose::Run)?;
        bundle.notes.iter().for_each(print::aside);
        if let Some(rustc) = &self.options.rustc {
            let toolchain = bundle.rustc.toolchain.with_rustc(rustc)?;
            bundle.compile_with(toolchain, self.problem.workspace)?;
        }
        let file = bundle.compilation.executable();
        // The judge's own bundle is made now, so that an edit during the run cannot get into it.
        let (local, real) = (&bundle.rustc.judge, self.judge);
        let differs = (&local.target, &local.flags) != (&real.target, &real.flags);
        let make = || bundle::bundle(self.problem, real.clone(), Purpose::Save);
        let for_the_judge = (differs && self.options.output.is_some()).then(make).transpose()?;
        let notes = for_the_judge.iter().flat_map(|it| &it.notes);
        notes.filter(|note| !bundle.notes.contains(note)).for_each(print::aside);
        let judged = Contestant::program(&file, Source::Bundle(Box::new(bundle)), None);
        Ok(Contestant { for_the_judge, ..judged })
    }

    /// It runs a copy, because a later build can replace Cargo's file.
    fn with_cargo(&self, problem: &Problem, profile: &str) -> Result<Contestant<'a>> {
        // With no flag of its own, the build is shared with `cargo run`.
        let flags = Vec::from_iter(self.stack_flag());
        let mut cargo = problem.cargo(if flags.is_empty() { "build" } else { "rustc" });
        cargo.args(["--bin", &problem.binary.name, "--profile", profile]);
        let (_lock, folder) = (problem.workspace.lock()?, scratch::folder()?);
        let build = Build::run(&mut cargo, &flags)?;
        let program = build.success()?.artifacts.iter().find_map(|it| it.executable.as_ref());
        let program = program.context("Cargo built no program")?;
        let copy = folder.path().join(program.file_name().unwrap_or_default());
        fs::copy(program, &copy)?;
        let program = Contestant::program(&copy, Source::Unknown, Some(folder));
        Ok(Contestant { warnings: build.warnings, ..program })
    }

    fn file(&self, path: &Path, role: Role) -> Result<Contestant<'a>> {
        let code = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        if let Some(language) = self.language(path) {
            return self.in_language(language, path, role);
        }
        let known = self.judge.languages.values().flat_map(|it| &it.extensions).join(", ");
        let problem = format!("cannot tell the language of {}", path.display());
        ensure!(extension(path) == "rs", "{problem}; the known extensions are rs, {known}");
        let mut rustc = self.rustc_for(path, &code, role)?;
        if role == Role::Submission {
            return compile_rust(&rustc, &code, SOURCE_FILE.as_ref(), path);
        }

        rustc.judge.flags.push(format!("--emit=dep-info={INPUT_LIST}"));
        let Rustc { toolchain, edition, judge, .. } = &rustc;
        let crates =
            Vec::from_iter(judge.crates.iter().map(|it| (&it.name, &it.version, &it.features)));
        let command = (&toolchain.rustc, toolchain.minor, edition, &judge.flags, crates);
        let shelf = Shelf::new(self.problem.workspace, path, command)?;
        let folder = scratch::folder()?;
        if shelf.take(folder.path())? {
            let file = folder.path().join(format!("Main{EXE_SUFFIX}"));
            return Ok(Contestant::program(&file, Source::Unknown, Some(folder)));
        }
        let helper = compile_rust(&rustc, &code, &path::absolute(path)?, path)
            .map_err(|error| self.with_advice_on_dependencies(error, path))?;
        helper.folder.iter().try_for_each(|folder| shelf.put(folder.path()))?;
        Ok(helper)
    }

    fn in_language(
        &self,
        language: &'a Language,
        path: &Path,
        role: Role,
    ) -> Result<Contestant<'a>> {
        // This comes first, so that it notices an edit from now on.
        let shelf = Shelf::new(
            self.problem.workspace,
            path,
            (&language.compile, &language.neighbours, &language.file),
        )?;
        let shelf = (role == Role::Helper).then_some(shelf);
        let folder = scratch::folder()?;
        let is_built = shelf.as_ref().map_or(Ok(false), |it| it.take(folder.path()))?;
        fs::write(folder.path().join(&language.file), fs::read(path)?)?;
        let place = folder.path().display().to_string();
        let copies = vec![format!("{place}/{}", language.file), language.file.clone()];
        let source = Source::File(copies, shown(path));
        let original = path::absolute(path)?;
        let beside = folder_of(&original).display().to_string();
        let fill = |word: &String| word.replace("{folder}", &place).replace("{source}", &beside);

        let mut warnings = Vec::new();
        if let Some((compiler, arguments)) = language.compile.split_first().filter(|_| !is_built) {
            let neighbours = language.neighbours.iter().filter(|_| role == Role::Helper);
            let mut command = Command::new(fill(compiler));
            command.args(arguments.iter().chain(neighbours).map(fill)).current_dir(&folder);
            let messages = compile(&mut command, language, &source)?;
            warnings.extend((!messages.is_empty()).then_some(messages));
            shelf.iter().try_for_each(|it| it.put(folder.path()))?;
        }
        // An interpreter looks for modules beside the file that it is given.
        let copy = format!("{{folder}}/{}", language.file);
        let run = language.run.iter().map(|word| match role == Role::Helper && *word == copy {
            true => original.display().to_string(),
            false => fill(word),
        });
        Ok(Contestant {
            command: run.collect(),
            language: Some(language),
            source,
            warnings,
            for_the_judge: None,
            folder: Some(folder),
        })
    }

    /// A lone file cannot import the crates of the problem's package, but a binary of it can.
    fn with_advice_on_dependencies(&self, error: Error, path: &Path) -> Error {
        let package = self.problem.package;
        let dependencies =
            package.dependencies.iter().map(|it| it.rename.as_ref().unwrap_or(&it.name));
        let libraries = package.targets.iter().filter(|it| it.is_lib()).map(|it| &it.name);
        let message = error.to_string();
        let mut names = dependencies.chain(libraries).map(|name| name.replace('-', "_"));
        let Some(name) = names.find(|name| message.contains(&format!("`{name}`"))) else {
            return error;
        };
        let file = path.file_name().unwrap_or_default();
        let home = shown(&folder_of(&package.manifest_path).join("src").join("bin").join(file));
        anyhow!("{message}A lone file cannot import `{name}`. It works from src/bin: move the file to {home}, and give that path.")
    }

    /// The compiler for a lone Rust file, with those of the judge's crates that it names.
    fn rustc_for(&self, path: &Path, code: &[u8], role: Role) -> Result<Rustc> {
        let (pinned, mut judge) = (&self.problem.workspace.toolchain, self.local_judge());
        let stated = bundle::edition_in(code);
        let (edition, chosen) = match (role, &self.options.rustc) {
            (Role::Helper, _) => {
                judge.rust_version = None;
                (stated.unwrap_or(self.problem.binary.edition), None)
            }
            (Role::Submission, given) => {
                let given = given.as_ref().map(|rustc| pinned.with_rustc(rustc)).transpose()?;
                let edition = judge.edition_for(stated.unwrap_or(Edition::E2015));
                (edition, given.or_else(|| pinned.of_the_judge(&judge)))
            }
        };
        let toolchain = match chosen {
            Some(toolchain) => toolchain,
            None if edition == Edition::E2024 => pinned.at_least(RUST_2024, "edition 2024")?,
            None => pinned.clone(),
        };
        let mentions = Mentions::of(Text::read(path, 0).ok().as_slice(), false);
        let mut used = judge.crates.clone();
        used.retain(|it| mentions.may_name(&it.library(), &[&mentions]));
        let mut rustc = Rustc::new(toolchain, judge)?.in_edition(edition);
        supplied::add_crates(&mut rustc, &used, self.problem.workspace)?;
        Ok(rustc)
    }

    pub fn stated_memory_mb(&self) -> u64 {
        self.problem.settings.memory_limit_mb.unwrap_or(self.judge.default_memory_mb())
    }

    fn language(&self, path: &Path) -> Option<&'a Language> {
        self.judge.languages.values().find(|it| it.extensions.contains(&extension(path)))
    }

    /// The judge, moved to this machine so that its programs can run.
    fn local_judge(&self) -> Judge {
        let mut judge = self.judge.clone();
        judge.target.clone_from(&self.problem.workspace.toolchain.host);
        judge.flags.extend(self.stack_flag());
        judge
    }

    /// On Windows, the flag that links a program with the judge's stack. It has 1 MB without.
    fn stack_flag(&self) -> Option<String> {
        let memory_mb = self.options.memory_limit.unwrap_or(self.stated_memory_mb());
        // Some linkers take no more than 2 GB.
        let bytes = self.judge.stack_mb.unwrap_or(memory_mb).min(2047) << 20;
        let option = if cfg!(target_env = "msvc") { "/STACK:" } else { "-Wl,--stack," };
        cfg!(windows).then(|| format!("-Clink-arg={option}{bytes}"))
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `file` is what rustc is given, and `original` is the user's name for it.
fn compile_rust<'a>(
    rustc: &Rustc,
    code: &[u8],
    file: &Path,
    original: &Path,
) -> Result<Contestant<'a>> {
    let compilation = rustc.build(code, &file.to_string_lossy())?;
    let source = Source::File(vec![SOURCE_FILE.into()], shown(original));
    let shown = |it: &Diagnostic| Some(source.relocate(it.rendered.as_ref()?));
    let errors = compilation.errors().filter_map(shown).collect();
    ensure!(compilation.succeeded, DoesNotCompile(errors));
    let placed = compilation.diagnostics.iter().filter(|it| !it.spans.is_empty());
    let warnings = placed.filter_map(shown).collect();
    let program = compilation.executable();
    Ok(Contestant { warnings, ..Contestant::program(&program, source, Some(compilation.folder)) })
}

/// Returns the compiler's warnings.
fn compile(command: &mut Command, language: &Language, source: &Source) -> Result<String> {
    let missing = format!(
        "cannot run `{}`, which {} needs; install it, or give the right command in \
         [workspace.metadata.languages]",
        command.get_program().display(),
        language.title
    );
    let output = command.output().context(missing.clone())?;
    ensure!(output.status.code() != Some(NOT_INSTALLED), missing);
    let messages = [output.stderr, output.stdout].concat();
    let messages = source.relocate(&String::from_utf8_lossy(&messages));
    ensure!(output.status.success(), DoesNotCompile(messages));
    Ok(messages)
}
