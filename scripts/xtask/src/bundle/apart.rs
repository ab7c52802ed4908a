//! Compiles the crates one by one, as Cargo does. The result shows what the program means.

use super::program::{failure::failure, Crate, Program, Setback};
use crate::rustc::code::{Code, CRATE};
use crate::rustc::{Compilation, DoesNotCompile, Rustc};
use crate::{source::Text, threads::side_by_side};
use anyhow::{anyhow, Result};
use cargo_metadata::Edition;
use std::sync::OnceLock;

/// A crate is compiled when it is first asked for, after its dependencies.
pub struct Apart<'a> {
    program: &'a Program<'a>,
    /// Each library is named as its module in the bundle is.
    modules: Vec<String>,
    units: Vec<Unit>,
}

struct Unit {
    text: Text,
    edition: Edition,
    flags: Vec<String>,
    compilation: OnceLock<Result<Compilation>>,
}

impl<'a> Apart<'a> {
    /// `settings` gives the edition and the further flags of a crate.
    pub fn new(
        texts: &[Text],
        program: &'a Program,
        settings: impl Fn(&Crate) -> (Edition, Vec<String>),
    ) -> Self {
        let units = texts.iter().zip(program.crates).map(|(text, krate)| {
            let (edition, flags) = settings(krate);
            Unit { text: text.clone(), edition, flags, compilation: OnceLock::new() }
        });
        Self { program, modules: program.module_names(), units: units.collect() }
    }

    /// Compiles the crates of these `indices` side by side.
    pub fn compile(&self, indices: &[usize]) -> Result<Vec<&Compilation>, Setback> {
        // The later crates are mostly the dependencies of the earlier ones, so they start first.
        side_by_side(indices.iter().rev(), |&index| _ = self.compilation(index));
        indices.iter().map(|&index| self.compilation(index)).collect()
    }

    pub fn compile_all(&self) -> Result<Vec<&Compilation>, Setback> {
        self.compile(&Vec::from_iter(0..self.units.len()))
    }

    /// The code of all crates, with the names that it would have inside the module `wrapper`.
    pub fn code(&self, wrapper: &str) -> Result<Code, Setback> {
        let parts = self.compile_all()?.into_iter().map(Compilation::code);
        let mut code = Code::join(parts.collect::<Result<_>>()?);
        code.move_crates(&self.modules[1..], &format!("{CRATE}::{wrapper}::"));
        Ok(code)
    }

    /// The compiler for crate `index`, with only its own dependencies in scope.
    pub fn rustc_for(&self, index: usize) -> Result<Rustc, Setback> {
        let krate = &self.program.crates[index];
        let mut rustc = self.program.rustc.in_edition(self.units[index].edition);
        rustc.library_name = (index > 0).then(|| self.modules[index].clone());
        let copies = krate.supplied.iter().map(|(name, it)| (name.clone(), it.library()));
        rustc.libraries = copies.map(|(name, it)| (name, rustc.libraries[&it].clone())).collect();
        for (name, &used) in &krate.externs {
            let file = format!("lib{}.rmeta", self.modules[used]);
            rustc
                .libraries
                .insert(name.clone(), vec![self.compilation(used)?.folder.path().join(file)]);
        }
        let done = self.units.iter().filter_map(|unit| unit.compilation.get()?.as_ref().ok());
        rustc.library_folders.extend(done.map(|it| it.folder.path().into()));
        Ok(rustc)
    }

    fn compilation(&self, index: usize) -> Result<&Compilation, Setback> {
        let Unit { text, edition, flags, compilation } = &self.units[index];
        if compilation.get().is_none() {
            let rustc = self.rustc_for(index)?;
            compilation.get_or_init(|| rustc.emit_code(text, flags));
        }
        let compilation = compilation.wait().as_ref().map_err(|error| anyhow!("{error:#}"))?;
        if compilation.succeeded {
            return Ok(compilation);
        }
        let error = failure(compilation, text, &self.program.in_edition(*edition));
        // Cargo would fail too, unless it has another edition, or finds a file that `load` did not.
        let is_as_under_cargo = *edition == self.program.crates[index].target.edition
            && compilation.named("E0583").next().is_none();
        Err(match error.is::<DoesNotCompile>() && is_as_under_cargo {
            true => Setback::Typo(error),
            false => Setback::Failed(error),
        })
    }
}
