//! Starts new problems: by their names, or from a click in the browser.

mod blueprint;
mod click;
mod home;
mod listener;
mod members;
mod task;
mod template;

use crate::print;
use crate::workspace::{shown, tool};
use anyhow::{bail, ensure, Result};
use blueprint::Details;
use home::Home;
use itertools::Itertools;
use std::{path::Path, process::ExitCode};

#[derive(clap::Args)]
pub struct Options {
    /// The name of each new crate, like `two-sum` or `p1000`
    #[arg(value_name = "NAME", required_unless_present = "listen")]
    names: Vec<String>,
    /// Take the problems of one click from the browser extension Competitive Companion
    #[arg(long, conflicts_with = "names")]
    listen: bool,
    /// The port to listen on
    #[arg(long, value_name = "N", default_value_t = 10043, conflicts_with = "names")]
    port: u16,
    /// Write it for this judge, and record that in its manifest
    #[arg(long)]
    judge: Option<String>,
}

pub fn run(manifest: Option<&Path>, options: &Options) -> Result<ExitCode> {
    options.names.iter().try_for_each(|name| check_name(name))?;
    let home = Home::find(manifest.unwrap_or("Cargo.toml".as_ref()))?;
    home.tables.judge(options.judge.as_deref())?;
    match options.listen {
        true => click::receive(&home, options.port, options.judge.as_deref())?,
        false => make_named(&home, &options.names, options.judge.as_deref())?,
    }
    Ok(ExitCode::SUCCESS)
}

fn make_named(home: &Home, names: &[String], judge: Option<&str>) -> Result<()> {
    // Nothing is made unless every name can be.
    if let Some(name) = names.iter().duplicates_by(|name| home::identity(name)).next() {
        bail!("`{name}` is named twice");
    }
    let taken = home.taken_names();
    for name in names {
        ensure!(!taken.contains(&home::identity(name)), "the workspace has a `{name}` already");
    }
    for (count, name) in names.iter().enumerate() {
        if let Err(error) = home.create(name, &Details { judge, ..Details::default() }, &[]) {
            names[..count].iter().for_each(|made| print::aside(format!("note: `{made}` was made")));
            return Err(error);
        }
    }

    let name = if let [only] = names { only } else { "NAME" };
    let (folder, samples, tool) = (home.folder_of(name), shown(&home.samples_of(name)), tool());
    let (main, manifest) =
        (shown(&folder.join("src").join("main.rs")), shown(&folder.join("Cargo.toml")));
    print::out(&format!(
        "Made `{}`. Next:\n  \
         1. Solve it in {main}, and set its limits in {manifest}.\n  \
         2. Save the samples in {samples}, as 1.in, 1.out and so on.\n  \
         3. After each edit: {tool} judge {name} --quick\n  \
         4. Judge the submission, and save it: {tool} judge {name} -o Main.rs\n",
        names.join("`, `")
    ))?;
    Ok(())
}

fn check_name(name: &str) -> Result<()> {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "-_".contains(it);
    let starts_well = |name: &str| name.starts_with(|first: char| first.is_ascii_alphabetic());
    if starts_well(name) && name.chars().all(is_allowed) {
        return Ok(());
    }
    let mut words = name.split(|it: char| !is_allowed(it)).filter(|word| !word.is_empty());
    let suggestion = match words.join("-").to_lowercase() {
        near if near.is_empty() => near,
        near => format!("; try `{}{near}`", if starts_well(&near) { "" } else { "p" }),
    };
    let rule = "start with a letter, and go on with letters, digits, - and _";
    bail!("`{name}` cannot name a crate: {rule}{suggestion}")
}
