//! Running the helpers that the tool relies on.

use crate::rustc::{english, DoesNotCompile};
use anyhow::{bail, ensure, Context, Result};
use cargo_metadata::{Artifact, BuildScript, Message};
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

/// What Cargo reports about a build.
#[derive(Default)]
pub struct Build {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    /// All its messages, if it failed.
    failure: Option<String>,
    blames_the_program: bool,
}

impl Build {
    /// `rustc_flags` are only for `cargo rustc`.
    pub fn run(cargo: &mut Command, rustc_flags: &[String]) -> Result<Self> {
        cargo.args(["--quiet", "--message-format=json"]);
        cargo.args(rustc_flags.first().map(|_| "--")).args(rustc_flags);
        let output = cargo.output().context("cannot run cargo")?;
        let (mut build, mut messages) = (Self::default(), String::new());
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerArtifact(artifact) => build.artifacts.push(artifact),
                Message::BuildScriptExecuted(script) => build.scripts.push(script),
                Message::CompilerMessage(it) => {
                    let is_own = it.package_id.repr.contains("path+file:");
                    build.blames_the_program |= is_own && english::blames_the_program(&it.message);
                    messages.extend(it.message.rendered);
                }
                _ => {}
            }
        }
        messages += String::from_utf8_lossy(&output.stderr).trim_end();
        Ok(Self { failure: (!output.status.success()).then_some(messages), ..build })
    }

    /// Only an error in the user's own code is [`DoesNotCompile`].
    pub fn success(&self) -> Result<&Self> {
        match &self.failure {
            None => Ok(self),
            Some(messages) if self.blames_the_program => bail!(DoesNotCompile(messages.clone())),
            Some(messages) => bail!("Cargo failed:\n{messages}"),
        }
    }
}
