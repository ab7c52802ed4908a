//! Makes the problems of one click on Competitive Companion, as they arrive.

use super::home::{identity, Home};
use super::{listener::listen, task::Task};
use crate::print;
use crate::workspace::{shown, tool};
use anyhow::{ensure, Context, Result};
use serde_json::Value;
use std::collections::HashMap;
use std::{fs, time::Duration};

/// How long the next problem of a click may take. The extension loads a page for each.
const PATIENCE: Duration = Duration::from_secs(20);

/// What has arrived of one click.
#[derive(Default)]
struct Click {
    size: usize,
    count: usize,
    /// The crates of its problems. No other problem of this click can be one of these.
    names: Vec<String>,
}

pub fn receive(home: &Home, port: u16, judge: Option<&str>) -> Result<()> {
    let (port, tasks) = listen::<Task>(port)?;
    print::out(&format!(
        "Listening on port {port}. Click Competitive Companion's plus in your browser.\n"
    ))?;
    // A second click may begin before the first is complete.
    let mut clicks: HashMap<Option<String>, Click> = HashMap::new();
    let (mut next, mut first_name, mut failures) = (tasks.recv().ok(), None, 0);
    while let Some(task) = next {
        let click = clicks.entry(task.batch.as_ref().map(|batch| batch.id.clone())).or_default();
        click.size = task.batch.as_ref().map_or(click.count + 1, |batch| batch.size);
        click.count += 1;
        match make(home, &task, judge, &click.names) {
            Ok(name) => {
                first_name.get_or_insert(name.clone());
                click.names.push(name);
            }
            Err(error) => {
                print::aside(format!("error: {error:#}"));
                failures += 1;
            }
        }
        let is_complete = clicks.values().all(|click| click.count >= click.size);
        next = tasks.recv_timeout(if is_complete { Duration::ZERO } else { PATIENCE }).ok();
    }

    if let Some(name) = first_name {
        let (main, tool) = (shown(&home.folder_of(&name).join("src").join("main.rs")), tool());
        print::out(&format!(
            "Next, for each problem:\n  \
             1. Solve it in {main}.\n  \
             2. After each edit: {tool} judge {name} --quick\n  \
             3. Judge the submission, and save it: {tool} judge {name} -o Main.rs\n"
        ))?;
    }
    for Click { size, count, .. } in clicks.values() {
        ensure!(
            count >= size,
            "only {count} of the click's {size} problems came, and then nothing for {} s. Those are \
             kept. Listen and click again for the rest.",
            PATIENCE.as_secs()
        );
    }
    ensure!(failures == 0, "{failures} of the problems could not be made");
    Ok(())
}

/// Makes the crate for `task`, unless there is one, and says so. Returns its name.
fn make(home: &Home, task: &Task, judge: Option<&str>, claimed: &[String]) -> Result<String> {
    let title = &task.name;
    let is_interactive = task.interactive == Some(true);
    // Those of an interactive problem only show a dialogue.
    let samples = if is_interactive { &[] } else { &task.tests[..] };
    let count = match samples.len() {
        0 => "no samples".to_owned(),
        1 => "1 sample".to_owned(),
        count => format!("{count} samples"),
    };
    if let Some(name) = earlier_crate(home, task, claimed) {
        let mut change = "is not changed".to_owned();
        if !samples.is_empty() && !home.has_samples(&name) {
            home.add_samples(&name, samples)?;
            change = format!("gets its {count}");
        }
        print::out(&format!("`{name}` is there already, and {change}: {title}\n"))?;
        return Ok(name);
    }

    let name = free_name(home, &task.short_name());
    home.create(&name, &task.details(judge), samples).context(format!("cannot make `{name}`"))?;
    let mut text = format!("Made `{name}`, with {count}: {title}\n");
    if is_interactive {
        text += "  It is interactive, so it needs an interactor. Name one with `interactor` in its Cargo.toml.\n";
    }
    if let files @ [_, ..] = &task.named_files()[..] {
        let files = files.join(" and ");
        text += &format!("  It uses named files at the judge: {files}. The local judge uses only stdin and stdout.\n");
    }
    print::out(&text)?;
    Ok(name)
}

/// The crate that an earlier click has made for `task`.
fn earlier_crate(home: &Home, task: &Task, claimed: &[String]) -> Option<String> {
    let is_it = |(name, table): &(String, Value)| {
        let (Some(title), Some(url)) = (table["problem"].as_str(), table["url"].as_str()) else {
            return false;
        };
        let first_input = fs::read_to_string(home.samples_of(name).join("1.in")).ok();
        !claimed.contains(name) && task.is(title, url, first_input.as_deref())
    };
    // Problems that share a page and a sample differ in their titles.
    let found = home.problem_tables().into_iter().filter(is_it);
    found.min_by_key(|(_, table)| table["problem"] != task.name[..]).map(|(name, _)| name)
}

/// `wanted`, or else that with the first number that gives a name with no crate and no samples.
fn free_name(home: &Home, wanted: &str) -> String {
    let taken = home.taken_names();
    let has_samples =
        |name: &str| fs::read_dir(home.samples_of(name)).is_ok_and(|mut it| it.next().is_some());
    let mut names =
        [wanted.to_owned()].into_iter().chain((2u64..).map(|it| format!("{wanted}-{it}")));
    names
        .find(|name| !taken.contains(&identity(name)) && !has_samples(name))
        .expect("they do not end")
}
