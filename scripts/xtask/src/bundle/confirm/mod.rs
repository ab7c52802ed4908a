//! Has the compiler confirm a pruning. Unused code generates nothing, so a pruned program must
//! generate the same code as the whole one.

mod compare;

use crate::rustc::code::{Code, CRATE};
use crate::rustc::Rustc;
use crate::source::{tokens, Edits, Text};
use anyhow::Result;
use compare::{differences, Difference};
use std::collections::{BTreeSet, HashSet};

pub enum Finding {
    Same,
    /// With the names of the functions that went missing, or else of those that changed.
    Differs(BTreeSet<String>),
}

/// `whole` is the code of `whole_text`. No `pruned` code means that it could not be read.
pub fn compare(
    whole_text: &Text,
    whole: &Code,
    pruned: Option<&Code>,
    rustc: &Rustc,
) -> Result<Finding> {
    let Some(pruned) = pruned else { return Ok(Finding::Differs(BTreeSet::new())) };
    let mut found = differences(whole, pruned);
    if found.iter().any(|difference| difference.line.is_some()) {
        let movable = movable_lines(whole_text, whole, rustc)?;
        found.retain(|difference| difference.line.is_none_or(|line| !movable.contains(&line)));
    }
    Ok(match found.is_empty() {
        true => Finding::Same,
        false => Finding::Differs(blame(whole, pruned, &found)),
    })
}

/// The lines of `code` that hold a `line!`, a `column!` or a `TypeId`, which may differ in a bundle.
/// They are the ones that change when the same program is moved, and is given another identity.
fn movable_lines<'a>(
    text: &Text,
    code: &'a Code,
    rustc: &Rustc,
) -> Result<HashSet<(&'a str, usize)>> {
    let generated = rustc.generate(&moved(text)?, &["-Cmetadata=moved".to_owned()])?;
    let found = generated.code.iter().flat_map(|moved| differences(code, moved));
    Ok(found.filter_map(|difference| difference.line).collect())
}

/// `text`, so far down and to the right that each position has more digits than before.
fn moved(text: &Text) -> Result<Text> {
    let (mut edits, mut last_end) = (Edits::default(), 0);
    edits.insert(0, "\n".repeat(1_000_000));
    for atom in tokens::atoms(&tokens::parse(text)?) {
        if last_end == 0 || text[last_end..atom.start].contains('\n') {
            edits.insert(atom.start, " ".repeat(1000));
        }
        last_end = atom.end;
    }
    Ok(text.edited(edits))
}

fn blame(whole: &Code, pruned: &Code, found: &[Difference]) -> BTreeSet<String> {
    let own_names = |code: &Code| {
        let names = code.reachable().into_iter().map(|(_, definition)| definition.name.clone());
        BTreeSet::from_iter(names.filter(|name| name.contains(CRATE)))
    };
    let missing = &own_names(whole) - &own_names(pruned);
    match missing.is_empty() {
        true => found.iter().map(|difference| difference.owner.to_owned()).collect(),
        false => missing,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    /// Compares `source` with what is left of it without the parts between `[[` and `]]`.
    fn pruning(source: &str) -> Finding {
        let (rustc, file) = (Rustc::for_tests(), tempfile::NamedTempFile::new().unwrap());
        fs::write(&file, source.replace("[[", "").replace("]]", "")).unwrap();
        let text = Text::read(file.path(), 0).unwrap();
        let pruned = String::from_iter(source.split("[[").flat_map(|it| it.rsplit("]]").next()));
        let [whole, pruned] = [&text[..], &pruned].map(|it| rustc.generate(it, &[]).unwrap().code);
        compare(&text, &whole.unwrap(), Some(&pruned.unwrap()), &rustc).unwrap()
    }

    #[track_caller]
    fn assert_blames(source: &str, name: &str) {
        let Finding::Differs(names) = pruning(source) else { panic!("it was confirmed") };
        assert!(names.iter().any(|it| it.contains(name)), "{names:?}");
    }

    #[test]
    fn a_lost_destructor_or_override_is_named() {
        assert_blames(
            "struct Out; [[impl Drop for Out { fn drop(&mut self) { println!() } }]]
             fn main() { let _out = Out; }",
            "<Main::Out as core::ops::drop::Drop>::drop",
        );
        assert_blames(
            "trait Size { fn size(&self) -> u8 { 1 } }
             impl Size for u8 { [[fn size(&self) -> u8 { 2 }]] }
             fn main() { print!(\"{}\", (&0u8 as &dyn Size).size()) }",
            "<u8 as Main::Size>::size",
        );
    }

    #[test]
    fn another_integer_type_or_a_constant_that_became_a_variable_is_found() {
        assert_blames(
            "trait Small {} impl Small for u8 {} [[impl Small for i32 {}]]
             fn width<T: Small>(_: T) -> usize { size_of::<T>() }
             fn main() { print!(\"{}\", width(1)) }",
            "width::<i32>",
        );
        assert_blames(
            "[[use std::u8::MAX;]] fn main() { print!(\"{}\", match 1u8 { MAX => 1, _ => 2 }) }",
            "main",
        );
    }

    #[test]
    fn what_runs_without_main_counts() {
        assert_blames("[[#[used] static KEPT: u8 = 1;]] fn main() {}", "KEPT");
        for item in [
            "#[no_mangle] extern \"C\" fn hook() {}",
            "#[global_allocator] static HEAP: std::alloc::System = std::alloc::System;",
            "std::arch::global_asm!(\"nop\");",
        ] {
            assert_blames(&format!("[[{item}]] fn main() {{}}"), "");
        }
    }

    #[test]
    fn positions_and_type_ids_may_change_but_no_value_beside_them() {
        let program = "struct Tool; [[impl Tool { fn spare() {} }\n\n\n\n\n\n\n\n\n\n static S: u8 = 1;]]
            trait Limit { const N: u8 = 1; } impl Limit for Tool { OVERRIDE }
            impl Tool { fn run() { struct Local; dbg!(line!(), std::any::TypeId::of::<Local>(), Self::N); } }
            fn main() { Tool::run(); [1][std::env::args().len()]; }";
        assert!(matches!(pruning(&program.replace("OVERRIDE", "")), Finding::Same));
        assert_blames(&program.replace("OVERRIDE", "[[const N: u8 = 2;]]"), "run");
    }

    #[test]
    fn output_that_is_not_understood_is_no_code() {
        let main = "define i32 @main() {\n  ret i32 0\n}\n";
        assert!(Code::parse(main).is_some());
        assert!(Code::parse("").is_none() && Code::parse(&format!("{main}novelty\n")).is_none());
    }
}
