//! Stage 7: lays the bundle out: a header, the user's code formatted, other crates compacted.

use super::{compact::compact, licence::Notices, pretty::pretty, program::Program, resolve::Crate};
use crate::{rustc::Rustc, workspace::Problem};
use anyhow::Result;
use syn::{parse_quote, Item};

const COMPACT_WIDTH: usize = 140;

pub fn print(
    program: &Program,
    crates: &[Crate],
    problem: &Problem,
    rustc: &Rustc,
) -> Result<Program> {
    let mut notices = Notices::default();
    let mut sections = Vec::new();
    for (index, (section, krate)) in program.sections.iter().zip(crates).enumerate() {
        sections.push(if index == 0 {
            let file: syn::File = syn::parse_str(section)?;
            header(problem, rustc) + &pretty(file.attrs, file.items)
        } else if section.trim().is_empty() {
            String::new()
        } else if krate.is_own() {
            // A library has fields and variants that this binary does not use.
            let module: Item = syn::parse_str(section)?;
            format!("\n{}", pretty(Vec::new(), vec![parse_quote!(#[allow(unused)] #module)]))
        } else {
            // Cargo, too, silences the warnings of other people's crates.
            let module =
                format!("#[allow(warnings)] {section}").parse().map_err(syn::Error::from)?;
            format!("\n{}{}", notices.of(krate), compact(module, COMPACT_WIDTH))
        });
    }
    Ok(Program { sections })
}

fn header(problem: &Problem, rustc: &Rustc) -> String {
    let title = problem.settings.problem.iter().flat_map(|title| title.lines());
    let title: String = title.map(|line| format!("// Problem: {line}\n")).collect();
    format!("{title}// Crate:   {}\n// Compile: {}\n\n", problem.name(), rustc.command_line())
}
