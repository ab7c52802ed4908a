//! A bundle that compiles, and what can be done with it.

use crate::bundle::{program::failure, save::save};
use crate::rustc::{forcing, Compilation, DoesNotCompile, Rustc, SOURCE_FILE};
use crate::settings::{Judge, SuppliedCrate};
use crate::source::{report::render, Text};
use crate::workspace::{Problem, Workspace};
use crate::{print, supplied, toolchain::Toolchain};
use anyhow::{ensure, Context, Result};
use std::io::{self, IsTerminal};
use std::path::Path;

pub struct Bundle {
    /// It knows the source file and line of each of its own.
    pub text: Text,
    /// The proof that it compiles.
    pub compilation: Compilation,
    /// The notes that the user should see, and the compiler's warnings.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub rustc: Rustc,
    /// The judge's crates that it uses.
    pub(super) supplied: Vec<SuppliedCrate>,
}

impl Bundle {
    /// Compiles the same text again with another compiler.
    pub fn compile_with(&mut self, toolchain: Toolchain, workspace: &Workspace) -> Result<()> {
        let Rustc { judge, edition, .. } = &self.rustc;
        let problem = format!("it does not compile on Rust 1.{}", toolchain.minor);
        let mut rustc = Rustc::new(toolchain, judge.clone())?.in_edition(*edition);
        supplied::add_crates(&mut rustc, &self.supplied, workspace)?;
        self.compilation = rustc.build(self.text.as_bytes(), SOURCE_FILE)?;
        let errors = failure::listed(&Vec::from_iter(self.compilation.errors()), &self.text);
        ensure!(errors.is_empty(), DoesNotCompile(problem + &errors));
        Ok(())
    }

    /// The warnings for the user's own code. That includes its libraries, whose unused code is
    /// allowed in the bundle, so a result that they ignore needs a run of the compiler.
    pub fn own_warnings(&self) -> Result<Vec<String>> {
        let run = self.rustc.probe(&self.text, &forcing(["unused_must_use"]))?;
        let ignored = run.named("unused_must_use").map(|it| render(it, &self.text));
        let more = ignored.filter(|it| !self.warnings.contains(it));
        Ok(self.warnings.iter().cloned().chain(more).collect())
    }

    /// Writes it to a file, or else to stdout.
    pub fn write(&self, file: Option<&Path>, problem: &Problem) -> Result<()> {
        match file {
            Some(file) => {
                save(file, &self.text)?;
                self.rustc.advice_on_version().into_iter().for_each(print::aside);
            }
            None => print::out(&self.text).context("cannot write the bundle")?,
        }
        if io::stderr().is_terminal() {
            let Judge { name: judge, source_limit: limit, .. } = &self.rustc.judge;
            let (name, size) = (&problem.name, self.text.len());
            let share = 100 * size / limit;
            eprintln!("{name}: {size} bytes, {share}% of the {limit} that {judge} allows");
        }
        Ok(())
    }
}
