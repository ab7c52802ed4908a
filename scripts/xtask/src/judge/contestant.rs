//! The program under test: a bundle, a Rust file or any command.

use super::Options;
use crate::bundle::bundle;
use crate::rustc::{Compilation, DoesNotCompile, Rustc};
use crate::workspace::{Problem, Workspace};
use anyhow::{bail, Context, Result};
use std::{ffi::OsString, fs};

/// A command with none of these is started directly, so that no shell is measured with it.
const SHELL_SYNTAX: &[char] =
    &['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '~', '=', '\n'];

pub struct Contestant {
    pub arguments: Vec<OsString>,
    /// Holds the folder that the executable is in.
    _compilation: Option<Compilation>,
}

impl Contestant {
    pub fn chosen(workspace: &Workspace, problem: &Problem, options: &Options) -> Result<Self> {
        if let Some(command) = &options.program {
            return Self::command(command);
        }
        let rustc = Rustc::for_host(workspace.tables.judge(options.judge.as_deref())?)?;
        let source = match &options.source {
            Some(path) => fs::read_to_string(path)
                .with_context(|| format!("cannot read {}", path.display()))?,
            None => match bundle(workspace, problem, &rustc, true)? {
                bundle if options.rustc.is_none() => return Self::compiled(bundle.compilation),
                bundle => bundle.text.to_string(),
            },
        };
        let rustc = match &options.rustc {
            Some(program) => rustc.with_program(program)?,
            None => rustc,
        };
        Self::compiled(rustc.build(&source, &[])?)
    }

    pub fn command(line: &str) -> Result<Self> {
        let words = match shlex::split(line) {
            _ if line.contains(SHELL_SYNTAX) => ["sh", "-c", line].map(str::to_owned).to_vec(),
            Some(words) if !words.is_empty() => words,
            _ => bail!("the command `{line}` is empty, or leaves a quote open"),
        };
        Ok(Self { arguments: words.into_iter().map(OsString::from).collect(), _compilation: None })
    }

    fn compiled(compilation: Compilation) -> Result<Self> {
        if !compilation.succeeded {
            bail!(DoesNotCompile(
                compilation.errors().filter_map(|error| error.rendered.clone()).collect()
            ));
        }
        Ok(Self {
            arguments: vec![compilation.executable().into()],
            _compilation: Some(compilation),
        })
    }
}
