//! The last input that a stress test failed on. It runs with the problem's cases until it passes.
//!
//! The problem's own code has one, and the programs of `--source` and `--program` share another.
//! So one that passes in another program is not forgotten for the problem's own.

use super::cases::{Case, Origin};
use super::options::Options;
use crate::workspace::{shown, Problem};
use anyhow::Result;
use std::{fs, path::Path};

const OWN: &str = "counterexample";
const OTHER: &str = "counterexample-other";

fn name_for(options: &Options) -> &'static str {
    if options.source.is_some() || options.program.is_some() {
        OTHER
    } else {
        OWN
    }
}

/// Those that there are for this run.
pub fn cases(problem: &Problem, options: &Options) -> Result<Vec<Case>> {
    let folder = problem.results_path();
    let names = [OWN, OTHER].into_iter().filter(|&name| name == OWN || name == name_for(options));
    let inputs = names.map(|name| folder.join(name).with_extension("in"));
    let case = |input: &Path| Case::new(input, &folder, Origin::Counterexample);
    inputs.filter(|input| input.is_file()).map(|input| case(&input)).collect()
}

pub fn remember(case: &Case, problem: &Problem, options: &Options) -> Result<()> {
    let renamed = Case { name: name_for(options).to_owned(), ..case.clone() };
    renamed.save(&problem.results()?).map(drop)
}

/// `case` has passed.
pub fn forget(case: &Case, problem: &Problem, options: &Options) -> Result<()> {
    if case.name == name_for(options) {
        fs::remove_file(problem.results_path().join(&case.name).with_extension("in"))?;
    }
    Ok(())
}

/// What to say when it fails again. It is in the file `saved`.
pub fn advice(saved: &Path) -> String {
    format!(
        "A stress test found this case, and it is run until it passes. If the generator or the \
         reference was wrong, delete {}.\n",
        shown(saved)
    )
}
