//! The compiler's lints on what changed from one edition to the next.

use crate::rustc::{code, forcing};
use cargo_metadata::diagnostic::Diagnostic;
use cargo_metadata::Edition::{self, E2018, E2021, E2024};

/// Lints on code that an edition does not compile.
const SYNTAX: &[(Edition, &str)] = &[
    (E2018, "rust_2018_compatibility"),
    (E2021, "bare_trait_objects ellipsis_inclusive_range_patterns non_fmt_panics"),
    (E2021, "rust_2021_prefixes_incompatible_syntax"),
    (E2024, "keyword_idents_2024 missing_unsafe_on_extern unsafe_attr_outside_unsafe"),
    (E2024, "deprecated_safe_2024 impl_trait_overcaptures"),
    (E2024, PATTERN),
    (E2024, "rust_2024_guarded_string_incompatible_syntax dependency_on_unit_never_type_fallback"),
    (E2024, "edition_2024_expr_fragment_specifier"),
];

/// Lints on code that compiles on both sides of an edition but means two things, and what to write.
/// The one on the order of drops is missing: `verify` looks at the generated code instead.
const MEANING: &[(Edition, &str, &str)] = &[
    (E2021, "array_into_iter", "call `.iter()` or `IntoIterator::into_iter(..)`"),
    (E2021, "rust_2021_incompatible_closure_captures", "give the captured field a variable"),
    (E2021, "rust_2021_incompatible_or_patterns", "write `pat_param`"),
    (E2021, "rust_2021_prelude_collisions", "name the method's trait"),
    (E2024, "boxed_slice_into_iter", "call `.iter()` or `IntoIterator::into_iter(..)`"),
    (E2024, IF_LET, "write it as a `match`, or bind the value with `let` first"),
    (E2024, "never_type_fallback_flowing_into_unsafe", "name the type"),
    (E2024, "rust_2024_prelude_collisions", "name the method's trait"),
];
pub const PATTERN: &str = "rust_2024_incompatible_pat";
pub const IF_LET: &str = "if_let_rescope";

/// For a lint on a change of meaning: what to write instead.
pub fn remedy(lint: &Diagnostic) -> Option<&'static str> {
    MEANING.iter().find(|(_, name, _)| *name == code(lint)).map(|&(_, _, remedy)| remedy)
}

/// The flags for the lints on the editions after `old`, up to `new`.
pub fn flags(old: Edition, new: Edition) -> Vec<String> {
    let all = SYNTAX.iter().copied().chain(MEANING.iter().map(|&(since, name, _)| (since, name)));
    let crossed = all.filter(|&(since, _)| old < since && since <= new);
    forcing(crossed.flat_map(|(_, names)| names.split(' ')))
}
