//! Keeps only the active branch of each `cfg_if!` in a downloaded crate. libc has the modules of
//! every operating system in such branches, over 4 MB of them.

use crate::bundle::program::Crate;
use crate::source::cfg::{split, Cfgs};
use crate::source::tokens::{self, attributes_before, ends_with, invocation, starts_with, Token};
use crate::source::{Edits, Text};
use anyhow::Result;
use std::ops::Range;

pub fn keep_active_branches(text: &mut Text, cfgs: Cfgs, krate: &Crate) -> Result<()> {
    // Another macro of this name could mean anything. libc has a copy of the real one.
    let is_the_real_macro = krate.package.name == "libc"
        || krate.package.dependencies.iter().any(|dependency| dependency.name == "cfg-if");
    if krate.is_own() || !is_the_real_macro || !text.contains("cfg_if") {
        return Ok(());
    }
    let mut edits = Edits::default();
    visit(&tokens::parse(text)?, cfgs, &mut edits);
    text.apply(edits);
    Ok(())
}

/// Looks among items only. In a function, a branch might be an expression.
fn visit(tokens: &[Token], cfgs: Cfgs, edits: &mut Edits) {
    for (before, rest) in (0..tokens.len()).map(|at| tokens.split_at(at)) {
        if starts_with(rest, "mod _ _") {
            visit(&rest[2].inner, cfgs, edits);
        }
        let Some(("cfg_if", branches)) = invocation(rest) else { continue };
        let path = if ends_with(before, "cfg_if ::") { 2 } else { 0 };
        let (before, call) = tokens.split_at(before.len() - path);
        let is_bare = !ends_with(before, "::") && attributes_before(before).0.is_empty();
        if !branches.is_block() || !is_bare {
            continue;
        }
        let Range { start, end } = tokens::extent(&call[..path + 3]);
        match active_branch(&branches.inner, cfgs) {
            Some(Some(block)) => {
                edits.remove(start..block.range.start + 1);
                edits.remove(block.range.end - 1..end);
                visit(&block.inner, cfgs, edits);
            }
            Some(None) => edits.remove(start..end),
            None => {}
        }
    }
}

/// The block whose condition holds, if any does. The outer `None` means that this is not known.
fn active_branch<'a>(branches: &'a [Token<'a>], cfgs: Cfgs) -> Option<Option<&'a Token<'a>>> {
    for branch in branches.split(|token| token.is("else")) {
        let (conditions, block) = match branch {
            [block] if block.is_block() => return Some(Some(block)),
            [keyword, _, cfg, block] if keyword.is("if") && starts_with(&cfg.inner, "cfg _") => {
                (&cfg.inner[1].inner, block)
            }
            _ => return None,
        };
        let [condition] = split(conditions).collect::<Vec<_>>()[..] else { return None };
        if cfgs.holds(condition)? {
            return Some(Some(block));
        }
    }
    Some(None)
}
