//! Finds the library calls that are newer than the judge's Rust. Clippy knows their ages.

use super::{code, Rustc};
use crate::print;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::{env::consts::EXE_SUFFIX, sync::Once};

const LINT: &str = "clippy::incompatible_msrv";

/// An error for each such call in `source`.
pub fn too_new(rustc: &Rustc, source: &[u8]) -> Vec<Diagnostic> {
    let Some(version) = rustc.judge.rust_version.filter(|it| it.0 < rustc.toolchain.minor) else {
        return Vec::new();
    };
    let has = format!("{} has Rust 1.{}", rustc.judge.name, version.0);
    let mut clippy = rustc.clone();
    clippy.toolchain.rustc.set_file_name(format!("clippy-driver{EXE_SUFFIX}"));
    let Ok(run) = clippy.probe(&String::from_utf8_lossy(source), &[format!("--force-warn={LINT}")])
    else {
        static NOTE: Once = Once::new();
        let advice = "run `rustup component add clippy`";
        NOTE.call_once(|| {
            print::aside(format!("note: {has}, and newer library calls were not checked; {advice}"))
        });
        return Vec::new();
    };
    let mut errors = Vec::from_iter(run.diagnostics.into_iter().filter(|it| code(it) == LINT));
    for error in &mut errors {
        let age = error.message.split_once(" but ").map_or("this is newer", |(_, age)| age);
        let message = format!("{has}, but {age}");
        let place = error.rendered.take().unwrap_or_default();
        error.rendered = Some(format!(
            "error: {message}\n --> {}\n",
            place.split(": ").next().unwrap_or_default()
        ));
        (error.level, error.message) = (DiagnosticLevel::Error, message);
        (error.code, error.children) = (None, Vec::new());
    }
    errors
}
