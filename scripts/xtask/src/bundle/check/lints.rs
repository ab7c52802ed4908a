//! The lints that Cargo turns off and a judge does not.

use crate::bundle::{fill_in::lints::at_level, program::Program};
use crate::rustc::{code, primary_ranges, Compilation};
use crate::source::Text;
use anyhow::Result;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::collections::BTreeSet;

/// The lints that appear here but do not stop Cargo. Those are the lints in other people's crates
/// and their macros, those of later editions, and the errors that `[lints]` turns into warnings.
pub fn hidden(compilation: &Compilation, text: &Text, program: &Program) -> Result<Vec<String>> {
    let Program { crates, rustc, .. } = program;
    let softened = crates.iter().map(|it| at_level("warn", it)).collect::<Result<Vec<_>>>()?;
    let is_hidden = |lint: &&Diagnostic| {
        let involved = BTreeSet::from_iter(primary_ranges(lint).map(|it| text.crate_at(it.start)));
        let hides = |&index: &usize| {
            !crates[index].is_own()
                || crates[index].target.edition < rustc.edition
                || lint.level == DiagnosticLevel::Error
                    && softened[index].iter().any(|name| name == code(lint))
        };
        involved.len() > 1 || involved.iter().any(hides)
    };
    let names = compilation.diagnostics.iter().filter(is_hidden).map(name);
    Ok(names.filter(|name| name.starts_with(char::is_lowercase)).map(str::to_owned).collect())
}

pub fn name(lint: &Diagnostic) -> &str {
    match (code(lint), lint.level) {
        // This one goes by the code of the error that it softens.
        ("E0133", DiagnosticLevel::Warning) => "unsafe_op_in_unsafe_fn",
        (code, _) => code,
    }
}
