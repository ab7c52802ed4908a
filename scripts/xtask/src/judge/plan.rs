//! Which problems to judge, and where their cases come from. Nothing is built here.

use super::cases::{self, Case, CaseKind, Search};
use super::{generated, options::Options};
use crate::print;
use crate::workspace::{folder_of, is_main, shown, Problem, Workspace};
use anyhow::{ensure, Result};
use cargo_metadata::Target;
use itertools::Itertools;
use std::io::{self, IsTerminal};
use std::{fs, path::Path, path::PathBuf};

pub struct Plan<'a> {
    pub problem: Problem<'a>,
    /// The cases that are files already, and the folder for them.
    pub stored: Vec<Case>,
    pub samples: PathBuf,
    pub exporters: Vec<&'a Target>,
    pub needs_answers: bool,
    /// Whether the user named this very problem, so that it must have cases.
    is_alone: bool,
}

pub fn plans<'a>(workspace: &'a Workspace, options: &Options) -> Result<Vec<Plan<'a>>> {
    // `.` stands for all the binaries of a package, and any other name for one.
    let here = workspace.current_package().filter(|it| workspace.has_problems(it));
    let group = |name: &str| match here {
        Some(here) if name == "." && !options.is_for_one() => workspace.problems(|it| it == here),
        _ => Ok(vec![workspace.problem(name)?]),
    };
    let groups = match &options.problems[..] {
        [] if here.is_some() && !workspace.is_at_the_root() => vec![group(".")?],
        [] => vec![workspace.problems(|package| !package.metadata["judge"].is_null())?],
        names => names.iter().map(|name| group(name)).collect::<Result<_>>()?,
    };
    let mut names = groups.iter().flatten().map(|problem| &problem.name);
    let (count, names) = (names.clone().count(), names.join(", "));
    ensure!(count > 0, "no package has [package.metadata.judge], so name the problem to judge");
    let is_clear = count == 1 || !options.is_for_one();
    ensure!(is_clear, "these options are for one problem; name one of: {names}");

    let mut plans = Vec::new();
    for (is_alone, problems) in groups.into_iter().map(|group| (group.len() == 1, group)) {
        for problem in problems {
            let plan = Plan::new(problem, is_alone, options)?;
            match plan.has_cases_of_its_own() || options.generator.is_some() {
                true => plans.push(plan),
                false => plan.skip()?,
            }
        }
    }
    Ok(plans)
}

/// Saves what is typed or piped in, so that it can be run again.
fn pasted_case(problem: &Problem) -> Result<Case> {
    if io::stdin().is_terminal() {
        let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
        print::aside(format!("Paste the input. Then press {end} on a line of its own."));
    }
    // All of it comes first, since it may be from that very file.
    let (mut text, folder) = (Vec::new(), problem.results()?);
    io::copy(&mut io::stdin(), &mut text)?;
    let input = folder.join("stdin.in");
    fs::write(&input, text)?;
    Ok(Case { answer: None, ..Case::new(&input, &folder, CaseKind::Given)? })
}

impl<'a> Plan<'a> {
    fn new(mut problem: Problem<'a>, is_alone: bool, options: &Options) -> Result<Self> {
        options.change(&mut problem.settings);
        let folder = options.samples.clone().unwrap_or_else(|| problem.samples());
        let place = shown(&folder);
        ensure!(options.samples.is_none() || folder.is_dir(), "there is no folder {place}");
        let needs_answers = options.interactor.is_none() && problem.settings.interactor.is_none();
        let stored = match &options.case {
            Some(input) if input == Path::new("-") => vec![pasted_case(&problem)?],
            Some(input) => vec![Case::new(input, &folder_of(input), CaseKind::Given)?],
            None => {
                let search = Search {
                    kind: CaseKind::Samples,
                    foreign: &problem.other_samples(),
                    needs_answers,
                };
                cases::in_folder(&folder, search)?
            }
        };
        let generates = options.case.is_none() && options.samples.is_none();
        let exporters = if generates { generated::exporters(&problem) } else { Vec::new() };
        Ok(Self { problem, stored, samples: folder, exporters, needs_answers, is_alone })
    }

    /// Passes over a problem that has no cases. That is an error if it is alone.
    pub fn skip(&self) -> Result<()> {
        let name = &self.problem.name;
        let files = if self.needs_answers { "NAME.in and NAME.out" } else { "NAME.in" };
        let advice = format!("put {files} in {}, or give --generator", shown(&self.samples));
        ensure!(!self.is_alone, "`{name}` has no cases: {advice}");
        print::aside(format!("note: `{name}` is skipped, because it has no cases"));
        Ok(())
    }

    /// The cases that a whole package generates are for its main binary alone.
    fn has_cases_of_its_own(&self) -> bool {
        let Problem { package, binary, .. } = self.problem;
        let is_other_main = |it: &Target| it.is_bin() && it != binary && is_main((package, it));
        let is_beside_main = !self.is_alone && package.targets.iter().any(is_other_main);
        !self.stored.is_empty() || self.exporters.iter().any(|&it| it == binary || !is_beside_main)
    }
}
