//! Which problems to judge, and where their cases come from. Nothing is built here.

use super::cases::{self, Case, SAMPLES};
use super::{generated, options::Options};
use crate::print;
use crate::workspace::{is_main, shown, Problem, Workspace};
use anyhow::{ensure, Result};
use cargo_metadata::Target;

pub struct Plan<'a> {
    pub problem: Problem<'a>,
    /// The cases that are files already.
    pub stored: Vec<Case>,
    pub exporters: Vec<&'a Target>,
    /// Whether the user named this very problem, so that it must have cases.
    pub is_alone: bool,
}

pub fn plans<'a>(workspace: &'a Workspace, options: &Options) -> Result<Vec<Plan<'a>>> {
    let groups = match &options.problems[..] {
        [] => vec![workspace.problems(|package| !package.metadata["judge"].is_null())?],
        names => names.iter().map(|name| group(workspace, name, options)).collect::<Result<_>>()?,
    };
    let names = Vec::from_iter(groups.iter().flatten().map(|problem| problem.name.clone()));
    ensure!(
        !names.is_empty(),
        "no package has [package.metadata.judge], so name the problem to judge"
    );
    ensure!(
        !options.is_for_one() || names.len() == 1,
        "these options are for one problem; name one of: {}",
        names.join(", ")
    );

    let mut plans = Vec::new();
    for problems in groups {
        let is_alone = problems.len() == 1;
        for problem in problems {
            let plan = Plan::new(workspace, problem, options, is_alone)?;
            match plan.has_cases_of_its_own() || options.generator.is_some() {
                true => plans.push(plan),
                false => plan.skip(workspace, options)?,
            }
        }
    }
    ensure!(!plans.is_empty(), "none of these has cases: {}", names.join(", "));
    Ok(plans)
}

/// `.` stands for all the binaries of a package, and any other name for one.
fn group<'a>(workspace: &'a Workspace, name: &str, options: &Options) -> Result<Vec<Problem<'a>>> {
    match workspace.package_at(name).filter(|_| name == "." && !options.is_for_one()) {
        Some(here) if here.targets.iter().any(Target::is_bin) => {
            workspace.problems(|it| it == here)
        }
        _ => Ok(vec![workspace.problem(name)?]),
    }
}

impl<'a> Plan<'a> {
    /// Passes over a problem that has no cases. That is an error if it is alone.
    pub fn skip(&self, workspace: &Workspace, options: &Options) -> Result<()> {
        let name = &self.problem.name;
        let folder = options.samples.clone().unwrap_or_else(|| workspace.samples(&self.problem));
        ensure!(!self.is_alone, "`{name}` has no cases: put NAME.in and NAME.out in {}, or give --generator and --reference", shown(&folder));
        print::aside(format!("note: `{name}` is skipped, because it has no cases"));
        Ok(())
    }

    fn new(
        workspace: &Workspace,
        problem: Problem<'a>,
        options: &Options,
        is_alone: bool,
    ) -> Result<Self> {
        let prefix = format!("{SAMPLES}/");
        let (stored, exporters) = match (&options.case, &options.samples) {
            (Some(input), _) => (vec![Case::single(input)?], Vec::new()),
            (_, Some(folder)) => {
                ensure!(folder.is_dir(), "there is no folder {}", folder.display());
                (cases::in_folder(folder, &prefix)?, Vec::new())
            }
            _ => (
                cases::in_folder(&workspace.samples(&problem), &prefix)?,
                generated::exporters(&problem),
            ),
        };
        Ok(Self { problem, stored, exporters, is_alone })
    }

    /// The cases that a whole package generates are for its main binary, and not for a helper.
    fn has_cases_of_its_own(&self) -> bool {
        let Problem { package, binary, .. } = self.problem;
        let is_helper =
            package.targets.iter().any(|it| it.is_bin() && it != binary && is_main((package, it)));
        !self.stored.is_empty()
            || self.exporters.iter().any(|&it| self.is_alone || it == binary || !is_helper)
    }
}
