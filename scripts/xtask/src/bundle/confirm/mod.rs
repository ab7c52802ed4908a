//! Has the compiler confirm a step that must not change the program. Unused code generates nothing,
//! so a pruned program must generate the same code as the whole one. So must a linked program and
//! its separate crates.

mod compare;

use super::{link::Doubt, program::Program};
use crate::rustc::code::{Code, CRATE};
use crate::rustc::Rustc;
use crate::source::{tokens, Edits, Text};
use anyhow::Result;
use compare::{differences, Difference, Part, Spot};
use itertools::Itertools;
use std::collections::{BTreeSet, HashSet};

pub enum Finding {
    Same,
    /// With the names of the functions that went missing, or else of those that changed.
    Differs(BTreeSet<String>),
}

/// `whole` is the code of `whole_text`.
pub fn compare(whole_text: &Text, whole: &Code, pruned: &Code, rustc: &Rustc) -> Result<Finding> {
    let mut found = differences(whole, pruned);
    if found.iter().any(|difference| difference.spot.is_some()) {
        let movable = movable_spots(whole_text, whole, rustc)?;
        let may_move =
            |it: Spot| movable.contains(&it) || movable.contains(&Spot { part: Part::All, ..it });
        found.retain(|difference| !difference.spot.is_some_and(may_move));
    }
    Ok(match found.is_empty() {
        true => Finding::Same,
        false => Finding::Differs(blame(whole, pruned, &found)),
    })
}

/// Fails unless `code`, which is that of the bundle `text`, is the same as the code of its crates.
/// That is `None` if they do not compile apart in the bundle's edition.
pub fn link(
    doubts: &[Doubt],
    text: &Text,
    code: &Code,
    apart: Option<&Code>,
    program: &Program,
) -> Result<()> {
    let finding = apart.map(|apart| compare(text, code, apart, &program.rustc)).transpose()?;
    let problem = match finding {
        Some(Finding::Same) => return Ok(()),
        Some(Finding::Differs(_)) => "in one file, the program would behave differently",
        None => "rustc cannot check that the program behaves the same in one file",
    };
    let causes = doubts.iter().map(|it| format!("{}: {}", it.origin, it.reason)).join("\n");
    Err(program.crates[doubts[0].origin.file.krate].refusal(format!("{problem}:\n{causes}")))
}

/// Where `code` holds a `line!`, a `column!` or a `TypeId`, which may differ in a bundle. Those are
/// the values that change when the same program is moved, and is given another identity.
fn movable_spots<'a>(text: &Text, code: &'a Code, rustc: &Rustc) -> Result<HashSet<Spot<'a>>> {
    let generated = rustc.generate(&moved(text)?, &["-Cmetadata=moved".to_owned()])?;
    Ok(differences(code, &generated.code).iter().filter_map(|it| it.spot).collect())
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
        compare(&text, &whole, &pruned, &rustc).unwrap()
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
    fn a_value_in_the_same_call_or_constant_as_a_position_may_not_change() {
        for call in ["pair(line!(), Tool::N)", "let _kept = &[line!(), Tool::N][..]"] {
            let program = format!(
                "struct Tool; [[static SPARE: u8 = 1;\n\n]] trait Limit {{ const N: u32 = 1; }}
                 impl Limit for Tool {{ OVERRIDE }} fn pair(_: u32, _: u32) {{}} fn main() {{ {call}; }}"
            );
            assert!(matches!(pruning(&program.replace("OVERRIDE", "")), Finding::Same));
            assert_blames(&program.replace("OVERRIDE", "[[const N: u32 = 2;]]"), "main");
        }
    }

    #[test]
    fn a_line_of_an_unknown_form_is_compared_as_text() {
        let with =
            |line: &str| Code::parse(&format!("define i32 @main() {{\n  ret i32 0\n}}\n{line}"));
        for line in ["novelty 1", "declare 1", "novelty \"1"] {
            assert!(differences(&with(line), &with(line)).is_empty());
            assert!(!differences(&with(line), &with(&line.replace('1', "2"))).is_empty());
        }
        assert!(!differences(&Code::parse(""), &Code::parse("")).is_empty());
    }
}
