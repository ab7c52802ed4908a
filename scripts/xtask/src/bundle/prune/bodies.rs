//! Trait methods that the program never runs.
//!
//! The compiler calls no method of a live impl dead, and removing one could bring a default or
//! another impl into play. But if no code is generated for it, its body can be emptied,
//! unless another version of `std` might call it: see `callbacks`.

use super::outline::Node;
use crate::rustc::{Compilation, SOURCE_FILE};
use anyhow::Result;
use std::{collections::BTreeSet, fs, ops::Range};

/// Unoptimised LLVM IR, whose debug information has the line of every function generated.
pub const FLAGS: &[&str] = &[
    "--emit=llvm-ir=Main.ll",
    "-Copt-level=0",
    "-Cdebug-assertions=off",
    "-Cdebuginfo=line-tables-only",
    "-Cno-prepopulate-passes",
];
const STUB: &str = "{unreachable!()}";

/// The trait methods that `compilation` generated no code for, and their bodies.
pub fn never_run(
    compilation: &Compilation,
    nodes: &[Node],
    text: &str,
) -> Result<Vec<(usize, Range<usize>)>> {
    let lines = generated_lines(&String::from_utf8_lossy(&fs::read(compilation.file("Main.ll"))?));
    let breaks: Vec<usize> = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let line_of = |offset: usize| 1 + breaks.partition_point(|&line_break| line_break < offset);
    let is_run = |range: &Range<usize>| {
        lines.range(line_of(range.start)..=line_of(range.end - 1)).next().is_some()
    };
    // With not even `main` in sight, the IR was not understood, and nothing is known.
    let idle =
        nodes.iter().enumerate().filter(|(_, node)| !lines.is_empty() && !is_run(&node.range));
    let bodies = idle.filter_map(|(id, node)| Some((id, node.body.clone()?)));
    Ok(bodies.filter(|(_, body)| body.len() > STUB.len()).collect())
}

/// A body that does nothing, padded to `length` bytes.
pub fn stub(length: usize) -> String {
    STUB.to_owned() + &" ".repeat(length - STUB.len())
}

fn generated_lines(ir: &str) -> BTreeSet<usize> {
    let declaration = format!(" = !DIFile(filename: \"{SOURCE_FILE}\"");
    let files: Vec<&str> =
        ir.lines().filter_map(|line| Some(line.split_once(&declaration)?.0)).collect();
    let functions = ir.lines().filter(|line| line.contains("!DISubprogram("));
    let line_of = |function: &str| {
        let (file, rest) = function.rsplit_once(", file: ")?.1.split_once(", line: ")?;
        files.contains(&file).then_some(rest.split([',', ')']).next()?.parse().ok()?)
    };
    functions.filter_map(line_of).collect()
}
