//! Every place where the tool reads the words of rustc's messages, and not only their codes.
//!
//! The wording can change with any release. Then the test below fails, and each reading gives the
//! answer that keeps more code or reports an error.

use super::diagnostic::code;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use std::collections::BTreeSet;

/// What a `deprecated` warning calls the item that is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Used<'a> {
    /// With the last segment of its path.
    Module(&'a str),
    /// A type alias, or anything else that might stand for a different type.
    MaybeAlias,
    Other,
}

/// The attribute that makes rustc warn of every use of an item, and name `number` each time.
pub fn mark(number: usize) -> String {
    format!("#[deprecated=\"@node{number}@\"]")
}

/// The number of the [`mark`] that a warning is about. This does not depend on the wording.
pub fn marked_number(warning: &Diagnostic) -> Option<usize> {
    warning.message.rsplit_once("@node")?.1.split_once('@')?.0.parse().ok()
}

pub fn used_item(warning: &Diagnostic) -> Used<'_> {
    const NO_ALIASES: &str = "associated constant,associated function,constant,enum,field,\
        function,macro,method,static,struct,trait,tuple struct,tuple variant,union,\
        unit struct,unit variant,variant";
    let rest = warning.message.strip_prefix("use of deprecated ");
    match rest.and_then(|it| it.split(" `").next()).zip(first_quoted(warning)) {
        Some(("module", path)) => Used::Module(path.rsplit("::").next().unwrap_or(path)),
        Some((kind, _)) if NO_ALIASES.split(',').any(|it| it == kind) => Used::Other,
        _ => Used::MaybeAlias,
    }
}

/// The same lint also reports an unused `#[macro_use]`, which is not a whole import.
pub fn is_unused_import(lint: &Diagnostic) -> bool {
    code(lint) == "unused_imports" && lint.message.starts_with("unused import")
}

/// The name that has two meanings, if that is what the message is about.
pub fn ambiguous_name(diagnostic: &Diagnostic) -> Option<&str> {
    first_quoted(diagnostic).filter(|_| diagnostic.message.ends_with("is ambiguous"))
}

/// Whether an `unexpected_cfgs` warning is about this name or value.
pub fn is_about_cfg(warning: &Diagnostic, name: &str) -> bool {
    code(warning) == "unexpected_cfgs"
        && warning.message.rsplit('`').nth(1).is_none_or(|quoted| quoted == name)
}

/// Whether it is an error in the code. Others count the errors, or are about flags or the system.
pub fn blames_the_program(error: &Diagnostic) -> bool {
    let has_cause = !error.spans.is_empty() || error.code.is_some();
    error.level == DiagnosticLevel::Error
        && (has_cause || error.message.starts_with("linking with"))
}

/// The name of the macro, attribute or derive that is not in scope, if that is the error.
pub fn missing_macro(error: &Diagnostic) -> Option<&str> {
    let kind = error.message.strip_prefix("cannot find ")?.split(" `").next()?;
    first_quoted(error).filter(|_| ["macro", "attribute", "derive macro"].contains(&kind))
}

/// Whether the error is that a macro is private.
pub fn is_private_macro(error: &Diagnostic) -> bool {
    code(error) == "E0603" && error.message.starts_with("macro")
}

/// How many values of a warning on drop order have no note that names their destructor.
pub fn opaque_values(lint: &Diagnostic) -> usize {
    let notes = lint.children.iter().filter(|note| !note.spans.is_empty());
    let explained = BTreeSet::from_iter(notes.map(first_quoted));
    // One place is where they are dropped.
    let places = BTreeSet::from_iter(lint.spans.iter().map(|span| span.byte_start));
    places.len().saturating_sub(1 + explained.len())
}

/// The first name that a message quotes.
pub fn first_quoted(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.message.split('`').nth(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rustc::{forcing, Compilation, Rustc};
    use crate::{settings::Tables, toolchain::Toolchain};

    fn compile(source: &str, lint: &str) -> Compilation {
        let mut judge = Tables::new(&serde_json::Value::Null).unwrap().judge(None).unwrap().clone();
        let flags = [forcing([lint]), vec!["--check-cfg=cfg(feature,values())".into()]].concat();
        let toolchain = Toolchain::of(".".as_ref()).unwrap();
        judge.target.clone_from(&toolchain.host);
        Rustc::new(toolchain, judge).unwrap().probe(source, &flags).unwrap()
    }

    #[test]
    fn rustc_still_words_its_messages_as_they_are_read() {
        let [a, b, c, d] = [1, 2, 3, 4].map(mark);
        let source = format!(
            "{a} mod m {{}} {b} type A = u8; {c} struct S; {d} trait T {{}}
             use m::*; impl T for A {{}} fn main() {{ let _: Option<S> = None; }}"
        );
        let compilation = compile(&source, "deprecated");
        let uses = compilation.named("deprecated").map(|it| (marked_number(it), used_item(it)));
        let mut uses = Vec::from_iter(uses);
        uses.sort_by_key(|&(number, _)| number);
        let kinds = [Used::Module("m"), Used::MaybeAlias, Used::Other, Used::Other];
        assert_eq!(uses, Vec::from_iter((1..).map(Some).zip(kinds)));

        let source = "#[macro_use] extern crate core; use std::{fs, io}; fn main() {}";
        let lints = compile(source, "unused_imports").diagnostics;
        assert_eq!(lints.iter().filter(|lint| is_unused_import(lint)).count(), 1);

        let source =
            "mod a { pub struct S; } mod b { pub struct S; } use {a::*, b::*}; fn main() { S; }";
        let errors = compile(source, "unused").diagnostics;
        assert!(errors.iter().any(|error| ambiguous_name(error) == Some("S")));
        assert_eq!(errors.iter().filter(|error| blames_the_program(error)).count(), 1);

        let errors = compile("#[derive(A)] #[b] struct S; fn main() { c!(); d(); }", "unused");
        assert_eq!(errors.diagnostics.iter().filter_map(missing_macro).count(), 3);

        let source = "fn main() { cfg!(probed); cfg!(feature = \"big\"); }";
        let lints = compile(source, "unexpected_cfgs").diagnostics;
        for (name, count) in [("probed", 1), ("big", 1), ("feature", 0)] {
            assert_eq!(lints.iter().filter(|lint| is_about_cfg(lint, name)).count(), count);
        }
    }
}
