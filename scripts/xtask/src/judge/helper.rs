//! A helper is a program that serves the judging, such as a generator or a checker. The user gives
//! each in one way: as a source file with optional arguments, or as a command.

use super::job::{Job, Usage, HELPER_LIMITS};
use super::{builder::Builder, shell};
use anyhow::{bail, ensure, Context, Result};
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Helper {
    pub role: &'static str,
    line: String,
    /// Where it runs, and where its paths start, if not here.
    folder: Option<PathBuf>,
    built: Option<Built>,
}

/// What a source file has become.
struct Built {
    /// With the user's arguments.
    command: Vec<String>,
    _program: Option<TempDir>,
}

impl Helper {
    pub fn new(
        role: &'static str,
        line: &str,
        folder: Option<PathBuf>,
        builder: &Builder,
    ) -> Result<Self> {
        let built = build(line, folder.as_deref().unwrap_or("".as_ref()), builder)
            .with_context(|| format!("cannot build the {role}"))?;
        Ok(Self { role, line: line.to_owned(), folder, built })
    }

    /// A run of it, with `arguments` after the user's own.
    pub fn job(&self, arguments: &[String], stdin: Option<&Path>, stdout: &Path) -> Result<Job> {
        let command = match &self.built {
            Some(built) => [&built.command, arguments].concat(),
            None => shell::words(&self.line, arguments)?,
        };
        Ok(Job { folder: self.folder.clone(), ..Job::new(command, HELPER_LIMITS, stdin, stdout) })
    }

    /// Reads the end of `job` by testlib's convention. Returns the reason, if it is a rejection.
    pub fn objection(&self, job: &Job, usage: &Usage, case: &str) -> Result<Option<String>> {
        let complaint = job.complaint(1000).trim().to_owned();
        match &usage.failure {
            None => Ok(None),
            Some(_) if matches!(usage.exit_code, Some(1 | 2)) => Ok(Some(complaint)),
            Some((_, how)) => bail!("the {} failed on {case}: {how}\n{complaint}", self.role),
        }
    }

    /// An interpreter that misses its script exits as a helper does that rejects. But its `reason`
    /// names the script. This fails if that has happened.
    pub fn ensure_script_exists(&self, reason: &str) -> Result<()> {
        let folder = self.folder.as_deref().unwrap_or(".".as_ref());
        let is_missing = |word: &&String| {
            word.starts_with(|first: char| !first.is_ascii_digit() && first != '-')
                && word.contains(['.', '/'])
                && !word.contains(char::is_whitespace)
                && reason.contains(word.trim_start_matches("./"))
                && !folder.join(word).exists()
        };
        let words = shell::split(&self.line).filter(|_| self.built.is_none()).unwrap_or_default();
        if let Some(script) = words.iter().skip(1).find(is_missing) {
            let (role, folder) = (self.role, folder.display());
            bail!("the {role} needs `{script}`, which is not in {folder}: {reason}");
        }
        Ok(())
    }
}

/// `None` if `line` is a command.
fn build(line: &str, folder: &Path, builder: &Builder) -> Result<Option<Built>> {
    // A file's name may have spaces, with no quotes around it.
    let is_one_file = folder.join(line).is_file();
    let words =
        if is_one_file { vec![line.to_owned()] } else { shell::split(line).unwrap_or_default() };
    let [name, arguments @ ..] = &words[..] else { return Ok(None) };
    let file = folder.join(name);
    if !file.is_file() || !builder.is_source(&file) || runs_by_itself(name, &file) {
        return Ok(None);
    }
    ensure!(
        !arguments.iter().any(|word| ["|", "<", ">", "&&", ";"].contains(&word.as_str())),
        "a source file takes only plain arguments; for shell syntax, write a whole command"
    );
    let program = builder.helper(&file)?;
    let command = [program.words(HELPER_LIMITS), arguments.to_vec()].concat();
    Ok(Some(Built { command, _program: program.folder }))
}

/// Like `./gen.py` when it can be run as it is. Its first line then chooses the interpreter.
fn runs_by_itself(name: &str, file: &Path) -> bool {
    #[cfg(unix)]
    let is_executable = nix::unistd::access(file, nix::unistd::AccessFlags::X_OK).is_ok();
    #[cfg(not(unix))]
    let is_executable = false;
    let has_shebang = std::fs::read(file).is_ok_and(|it| it.starts_with(b"#!/"));
    is_executable && has_shebang && name.contains(std::path::is_separator)
}
