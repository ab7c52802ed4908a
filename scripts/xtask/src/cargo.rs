//! One build by Cargo.

use crate::rustc::{english, DoesNotCompile};
use anyhow::{bail, Context, Result};
use cargo_metadata::{Artifact, BuildScript, Message};
use std::process::Command;

#[derive(Default)]
pub struct Build {
    pub artifacts: Vec<Artifact>,
    pub scripts: Vec<BuildScript>,
    /// The compiler's warnings for the user's own code.
    pub warnings: Vec<String>,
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
                    let is_warning = is_own && !it.message.spans.is_empty();
                    build.warnings.extend(it.message.rendered.clone().filter(|_| is_warning));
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
