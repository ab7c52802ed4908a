//! Every place where the tool reads the words of rustc's messages, and not only their codes.
//!
//! The wording can change with any release. Then the test below fails, and each reading gives the
//! answer that keeps more code or reports an error.

use super::diagnostic::code;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_platform::Cfg;

/// The attribute that makes rustc warn of every use of an item, and name `number` each time.
pub fn mark(number: usize) -> String {
    format!("#[deprecated=\"@node{number}@\"]")
}

/// The number of the [`mark`] that a warning is about. This does not depend on the wording.
pub fn marked_number(warning: &Diagnostic) -> Option<usize> {
    warning.message.rsplit_once("@node")?.1.split_once('@')?.0.parse().ok()
}

/// The last segment of the path that a `deprecated` warning is about, if that is a module.
pub fn used_module(warning: &Diagnostic) -> Option<&str> {
    let path = warning.message.strip_prefix("use of deprecated module `")?.split('`').next()?;
    path.rsplit("::").next()
}

/// The same lint also reports an unused `#[macro_use]`, which is not a whole import.
pub fn is_unused_import(lint: &Diagnostic) -> bool {
    code(lint) == "unused_imports" && lint.message.starts_with("unused import")
}

/// The name that has two meanings, if that is what the message is about.
pub fn ambiguous_name(diagnostic: &Diagnostic) -> Option<&str> {
    first_quoted(diagnostic).filter(|_| diagnostic.message.ends_with("is ambiguous"))
}

/// Whether an `unexpected_cfgs` warning is about this condition.
pub fn is_about_cfg(warning: &Diagnostic, cfg: &Cfg) -> bool {
    let quoted = warning.message.rsplit('`').nth(1);
    let is_about_a_name = warning.message.contains("condition name");
    let is_about_a_value = warning.message.contains("condition value");
    match cfg {
        Cfg::Name(name) | Cfg::KeyPair(name, _) if is_about_a_name => quoted == Some(name.as_str()),
        Cfg::KeyPair(_, value) if is_about_a_value => quoted == Some(value),
        _ => !is_about_a_value,
    }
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

/// The first name that a message quotes.
pub fn first_quoted(diagnostic: &Diagnostic) -> Option<&str> {
    diagnostic.message.split('`').nth(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rustc::{forcing, Compilation, Rustc};

    fn compile(source: &str, lint: &str) -> Compilation {
        let flags = [forcing([lint]), vec!["--check-cfg=cfg(feature,values())".into()]].concat();
        Rustc::for_tests().probe(source, &flags).unwrap()
    }

    #[test]
    fn rustc_still_words_its_messages_as_they_are_read() {
        let [a, b, c, d] = [1, 2, 3, 4].map(mark);
        let source = format!(
            "{a} mod m {{}} {b} type A = u8; {c} struct S; {d} trait T {{}}
             use m::*; impl T for A {{}} fn main() {{ let _: Option<S> = None; }}"
        );
        let compilation = compile(&source, "deprecated");
        let uses = compilation.named("deprecated").map(|it| (marked_number(it), used_module(it)));
        let mut uses = Vec::from_iter(uses);
        uses.sort_by_key(|&(number, _)| number);
        let kinds = [Some("m"), None, None, None];
        assert_eq!(uses, Vec::from_iter((1..).map(Some).zip(kinds)));

        let source = "#[macro_use] extern crate core; use std::{fs, io}; fn main() {}";
        let lints = compile(source, "unused_imports").diagnostics;
        assert_eq!(lints.iter().filter(|lint| is_unused_import(lint)).count(), 1);

        let source =
            "mod a { pub struct S; } mod b { pub struct S; } use {a::*, b::*}; fn main() { S; }";
        let errors = compile(source, "unused").diagnostics;
        assert!(errors.iter().any(|error| ambiguous_name(error) == Some("S")));
        assert_eq!(errors.iter().filter(|error| blames_the_program(error)).count(), 1);

        let source =
            "mod m { macro_rules! a { () => {} } use a; fn b() {} } use m::{a, b}; fn main() {}";
        let errors = compile(source, "unused");
        let private = errors.named("E0603").map(|it| (first_quoted(it), is_private_macro(it)));
        assert_eq!(Vec::from_iter(private), [(Some("a"), true), (Some("b"), false)]);

        let errors = compile("#[derive(A)] #[b] struct S; fn main() { c!(); d(); }", "unused");
        assert_eq!(errors.diagnostics.iter().filter_map(missing_macro).count(), 3);

        let source = "fn main() { cfg!(probed); cfg!(feature = \"big\"); }";
        let lints = compile(source, "unexpected_cfgs").diagnostics;
        let conditions = ["probed", "feature = \"big\"", "big", "feature = \"probed\""];
        for (cfg, count) in conditions.map(|it| it.parse().unwrap()).iter().zip([1, 1, 0, 0]) {
            let about =
                lints.iter().filter(|it| code(it) == "unexpected_cfgs" && is_about_cfg(it, cfg));
            assert_eq!(about.count(), count);
        }
    }
}
