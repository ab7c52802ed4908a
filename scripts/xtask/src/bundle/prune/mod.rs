//! Stage 6: removes the code that is not used.
//!
//! The compiler says what is dead, the outline says what falls with it, and the compiler is asked
//! again until nothing changes. Only a text that has compiled is handed on.

mod assertions;
mod bodies;
mod callbacks;
mod names;
mod outline;
mod pruner;
mod survivors;

use super::{check::diagnose, program::Program, resolve::Crate};
use crate::{progress::Progress, rustc::Rustc};
use anyhow::Result;
use pruner::{Pruner, LINTS};

/// Each round is a run of the compiler. Past this many, what is left is kept.
const MAX_ROUNDS: usize = 16;

pub fn prune(
    program: &mut Program,
    crates: &[Crate],
    rustc: &Rustc,
    progress: &Progress,
) -> Result<()> {
    let mut pruner = Pruner::new(program, crates)?;
    if !rustc.has_debug_assertions() {
        pruner.condemn_assertions();
    }
    let mut wants_stubs = crates.iter().any(|krate| !krate.is_own());
    let (mut proven, mut attempt) = (program.text(), program.text());
    for round in 0..MAX_ROUNDS {
        progress.step(&format!("pruning, round {}", round + 1));
        // Generating code is slow, so it waits until the bulk is gone.
        let lists_functions = wants_stubs && round > 0;
        let flags = if lists_functions { bodies::FLAGS } else { &[] };
        let compilation = rustc.probe(&attempt, rustc.judge.edition, LINTS, flags)?;
        if compilation.succeeded {
            pruner.condemn(&compilation, &attempt);
            if lists_functions {
                pruner.stub(&compilation, &attempt)?;
                wants_stubs = false;
            }
            proven.clone_from(&attempt);
        } else if round == 0 {
            return Err(diagnose(&compilation, program, crates, rustc));
        } else {
            pruner.reprieve(&compilation, &attempt);
        }
        let next = pruner.render();
        if next == attempt && !(wants_stubs && compilation.succeeded) {
            break;
        }
        attempt = next;
    }
    program.sections =
        (0..crates.len()).map(|index| proven[program.range(index)].to_owned()).collect();
    Ok(())
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}
