//! Running the helpers that the tool relies on.

use anyhow::{ensure, Context, Result};
use std::process::Command;

/// What `command` prints. If it fails, the error carries its messages.
pub fn stdout_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let [stdout, stderr] =
        [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
    let task = command.get_args().next().unwrap_or_default().to_string_lossy();
    ensure!(output.status.success(), "`{program} {task}` failed:\n{stderr}{stdout}");
    Ok(stdout.into_owned())
}
