//! Finds the library calls that are newer than the judge's Rust. Clippy knows their ages.

use super::{forcing, Rustc};
use crate::print;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::{env::consts::EXE_SUFFIX, sync::Once};

const LINT: &str = "clippy::incompatible_msrv";

/// An error for each such call in `source`.
pub fn too_new(rustc: &Rustc, source: &[u8]) -> Vec<Diagnostic> {
    if rustc.minor_at_the_judge() >= rustc.toolchain.minor {
        return Vec::new();
    }
    let has = format!("{} has Rust 1.{}", rustc.judge.name, rustc.minor_at_the_judge());
    let mut clippy = rustc.clone();
    clippy.toolchain.rustc.set_file_name(format!("clippy-driver{EXE_SUFFIX}"));
    let Ok(run) = clippy.probe(&String::from_utf8_lossy(source), &forcing([LINT])) else {
        static NOTE: Once = Once::new();
        let note = format!("note: {has}, but newer library calls are not checked without clippy");
        NOTE.call_once(|| print::aside(note));
        return Vec::new();
    };
    let mut errors = Vec::from_iter(run.named(LINT).cloned());
    for error in &mut errors {
        let age = error.message.split_once(" but ").map_or("this is newer", |(_, age)| age);
        error.message = format!("{has}, but {age}");
        let place = error.rendered.iter().flat_map(|it| it.split(": ").next()).collect::<String>();
        error.rendered = Some(format!("error: {place}: {}\n", error.message));
        (error.level, error.code, error.children) = (DiagnosticLevel::Error, None, Vec::new());
    }
    errors
}
