//! Stands in for `#[macro_export]`, which would put a library's macro at the root of the bundle.
//!
//! The definition keeps its name and its textual scope. An import beside it gives it a path, and
//! each enclosing module hands that up to the library's root.

use crate::rustc::Rustc;
use crate::source::tokens::{self, extent, invocation, is_among, Kind, Place, Token};
use crate::source::{Edits, Text};
use itertools::Itertools;

/// Starts the name of the module that imports a macro. There, its name can mean nothing else.
pub const EXPORT: &str = "exported_macro_";

/// The macros that are in scope everywhere. Another of such a name changes a program silently.
pub const STD_MACROS: &str = "assert assert_eq assert_ne cfg column compile_error concat dbg \
    debug_assert debug_assert_eq debug_assert_ne env eprint eprintln file format format_args \
    include include_bytes include_str line matches module_path option_env panic print println \
    stringify thread_local todo unimplemented unreachable vec write writeln";

/// An exported macro, and the modules that it is in, innermost first.
struct Definition<'a> {
    place: Place<'a>,
    modules: Vec<Place<'a>>,
}

/// `use warn;` would be ambiguous, so a macro of such a name is defined under another.
pub fn is_like_an_attribute(name: &str) -> bool {
    is_among(name, "allow cold deny doc expect forbid ignore inline link path repr used warn")
}

/// The name of each macro that a crate exports, and its new path from the crate's root.
pub fn exported(tokens: &[Token]) -> Vec<(String, String)> {
    let names = definitions(tokens).into_iter().map(|found| found.place.rest[2].text);
    names.map(|name| (name.to_owned(), format!("{}::{name}", holder(name)))).collect()
}

pub fn export(tokens: &[Token], text: &Text, root: &str, rustc: &Rustc, edits: &mut Edits) {
    for Definition { place, modules } in definitions(tokens) {
        let [_, _, name, rules, rest @ ..] = place.rest else { continue };
        let attribute = &place.attributes("macro_export")[0];
        edits.replace(extent(attribute.tokens), "#[allow(unused_macros)]");
        if attribute.content.get(1).is_some_and(|list| list.text.contains("local_inner_macros")) {
            for inner in tokens::places(&rules.inner) {
                // `$name:ident !` in a pattern is no call.
                let is_call = invocation(inner.rest).is_some() && !inner.is("ident");
                if is_call && inner.kind == Kind::Word && !inner.follows("::") {
                    edits.insert(inner.range.start, format!("${root}::"));
                }
            }
        }

        // Whatever turns the macro off on some system must turn its imports off too.
        let conditions = modules.iter().chain([&place]).flat_map(|owner| owner.attributes("cfg"));
        let cfgs: String = conditions.map(|it| format!("{} ", &text[extent(it.tokens)])).collect();
        let (holder, mut import) = (holder(name.text), name.text.to_owned());
        if is_like_an_attribute(name.text) {
            edits.insert(name.range.end, "_");
            import = format!("{import}_ as {import}");
        }
        let mut end = rest.first().filter(|next| next.is(";")).unwrap_or(rules).range.end;
        // With a prelude, the import would also bring a macro of `std`, or a crate of the judge's.
        let is_in_prelude = name.is_among(STD_MACROS)
            || name.is_among("core std")
            || rustc.libraries.contains_key(name.text);
        let alone = if is_in_prelude { "#[no_implicit_prelude] " } else { "" };
        let module = format!("pub(crate) mod {holder} {{ pub(crate) use {import}; }}");
        edits.insert(end, format!("\n{cfgs}{alone}#[allow(non_snake_case)] {module}"));
        for Place { rest, .. } in modules {
            end = rest[2].range.end;
            edits.insert(end, format!("\n{cfgs}pub(crate) use self::{}::{holder};", rest[1].text));
        }
        edits.insert(end, format!("\n{cfgs}pub(crate) use self::{holder}::{};", name.text));
    }
}

fn holder(name: &str) -> String {
    format!("{EXPORT}{}", name.trim_start_matches("r#"))
}

fn definitions<'a>(tokens: &'a [Token<'a>]) -> Vec<Definition<'a>> {
    let mut found = Vec::new();
    for place in tokens::level(tokens) {
        if place.starts_exported_macro() {
            found.push(Definition { place, modules: Vec::new() });
        } else if place.starts("mod _ _") {
            let inner = definitions(&place.rest[2].inner).into_iter();
            found.extend(inner.update(|definition| definition.modules.push(place)));
        }
    }
    found
}
