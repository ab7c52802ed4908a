//! The code that rustc generates, read from its LLVM IR. No other module looks into that text.
//!
//! Only its outline is understood: which symbols it defines, which symbols each line refers to, and
//! where a function goes from each line (`flow`). The rest is kept as text, so nothing is overlooked.

mod flow;
mod line;

use super::SOURCE_FILE;
pub use flow::Flow;
use line::leading_number;
pub use line::Line;
use std::collections::{HashMap, HashSet};

/// The name of the program's crate, which starts the name of each of its items.
pub const CRATE: &str = "Main";
/// The flag for symbols that spell out the types that a generic function is used with.
pub const FULL_NAMES: &str = "-Csymbol-mangling-version=v0";
/// How those symbols start.
const RUST_SYMBOL: &str = "@_R";
/// The symbol that gets all lines of an unknown form, such as assembly.
const OTHER_LINES: &str = "other lines";
/// The starts of the lines that say nothing about what the program does.
const IGNORED: [&str; 6] = [";", "!", "$", "attributes ", "source_filename ", "target "];
/// The words that only say which crates can see a symbol.
const LINKAGE: [&str; 3] = [" internal ", " hidden ", " dso_local "];

#[derive(Default)]
pub struct Code {
    definitions: HashMap<String, Definition>,
    /// The symbols that run or are kept with no call from the program.
    roots: HashSet<String>,
    /// The line and the column in the source, by the number of the note that gives them.
    positions: HashMap<u32, (usize, usize)>,
}

pub struct Definition {
    /// Its path in the source, with no hash and no number of a closure. It is empty for a type or a
    /// nameless constant.
    pub name: String,
    pub kind: Kind,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    /// A function or a static of a library that is already compiled.
    External,
    /// A constant, a static or a type.
    Data,
}

impl Code {
    pub fn parse(text: &str) -> Self {
        let mut code = Self::default();
        // A type with a plain name looks like a local value. Its definition comes before its uses.
        let mut plain_types = HashSet::new();
        let mut lines = text.lines();
        while let Some(line) = lines.next() {
            if line.starts_with("define ") {
                let body = lines.by_ref().take_while(|line| *line != "}");
                let body = body.filter(|line| !line.is_empty() && !line.starts_with(';'));
                let body = body.map(|line| Line::parse(line, &plain_types)).collect();
                code.add(Kind::Function, Line::parse(line, &plain_types), body);
            } else if line.starts_with("declare ") {
                code.add(Kind::External, Line::parse(line, &plain_types), Vec::new());
            } else if line.starts_with(['@', '%']) {
                plain_types.extend(line.split_once(" = type ").map(|(name, _)| name));
                code.add(Kind::Data, Line::parse(line, &plain_types), Vec::new());
            } else if let Some((note, position)) = position(line) {
                code.positions.insert(note, position);
            } else if !line.is_empty() && !IGNORED.iter().any(|start| line.starts_with(start)) {
                code.add_other_lines(vec![Line::parse(line, &plain_types)]);
            }
        }
        code.forget_panic_locations();
        code
    }

    /// One program from the code of its crates, as a linker would make it.
    pub fn join(crates: Vec<Self>) -> Self {
        let mut joined = Self::default();
        for (index, mut code) in crates.into_iter().enumerate() {
            code.number_the_nameless(index);
            joined.roots.extend(code.roots);
            for (symbol, definition) in code.definitions {
                if symbol == OTHER_LINES {
                    joined.add_other_lines(definition.lines);
                } else if joined.get(&symbol).is_none_or(|known| known.kind == Kind::External) {
                    joined.definitions.insert(symbol, definition);
                }
            }
        }
        joined
    }

    /// Puts `prefix` before each path that starts with one of these `crates`.
    pub fn move_crates(&mut self, crates: &[String], prefix: &str) {
        let ends_path = |it: char| !it.is_alphanumeric() && it != '_' && it != ':';
        let is_moved = |path: &str| {
            path.split_once("::").is_some_and(|(first, _)| crates.iter().any(|it| it == first))
        };
        for Definition { name, .. } in self.definitions.values_mut() {
            let paths = name.split_inclusive(ends_path);
            *name = paths.flat_map(|it| [if is_moved(it) { prefix } else { "" }, it]).collect();
        }
    }

    pub fn get(&self, symbol: &str) -> Option<&Definition> {
        self.definitions.get(symbol)
    }

    pub fn has_main(&self) -> bool {
        self.get("@main").is_some()
    }

    /// The symbols of `main`, a global allocator, and whatever is `#[used]` or `#[no_mangle]`, in
    /// the order of their names.
    pub fn roots(&self) -> Vec<&str> {
        let mut roots = Vec::from_iter(self.roots.iter().map(String::as_str));
        roots.sort_by_key(|&root| (self.get(root).map(|it| &it.name), root));
        roots
    }

    /// All that the roots lead to, with their symbols.
    pub fn reachable(&self) -> Vec<(&str, &Definition)> {
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        let mut waiting = self.roots();
        while let Some(symbol) = waiting.pop() {
            if let Some(definition) = self.get(symbol).filter(|_| seen.insert(symbol)) {
                found.push((symbol, definition));
                waiting.extend(definition.symbols());
            }
        }
        found
    }

    /// Whether `line` panics with a fixed text, as `assert!` does.
    pub fn fails_an_assertion(&self, line: &Line) -> bool {
        let mut used = line.symbols.iter().flat_map(|symbol| self.get(symbol));
        used.any(|it| it.name == "core::panicking::panic")
    }

    /// The line and the column that `line` comes from, if the compiler was asked for them.
    pub fn position_of(&self, line: &Line) -> Option<(usize, usize)> {
        self.positions.get(&line.position_note?).copied()
    }

    fn add(&mut self, kind: Kind, mut heading: Line, body: Vec<Line>) {
        // In a function's heading, the type of its result comes before its symbol.
        let is_own = |symbol: &String| kind == Kind::Data || symbol.starts_with('@');
        let Some(own) = heading.symbols.iter().position(is_own) else {
            return self.add_other_lines([vec![heading], body].concat());
        };
        let symbol = heading.symbols.remove(own);
        if symbol.starts_with("@llvm.") && symbol.ends_with(".used") {
            return self.roots.extend(heading.symbols);
        }

        let has_word = |word: &str| heading.shape.split(' ').take(4).any(|it| it == word);
        let is_nameless = has_word("private") || has_word("type");
        let is_foreign = has_word("external") || has_word("extern_weak");
        let kind = if is_foreign { Kind::External } else { kind };
        let name = if is_nameless { String::new() } else { name_of(&symbol) };
        let is_exported = !is_nameless && kind != Kind::External && !has_word("internal");
        // A library exports all its functions, but only Rust code can call them by such a symbol.
        if is_exported && (!symbol.starts_with(RUST_SYMBOL) || name.starts_with("__rustc")) {
            self.roots.insert(symbol.clone());
        }

        if is_nameless {
            // Equal constants of one crate share their bytes, and take the largest alignment.
            let end = heading.shape.trim_end_matches(|it: char| it.is_ascii_digit());
            heading.shape.truncate(end.strip_suffix(", align ").unwrap_or(&heading.shape).len());
        } else {
            LINKAGE.iter().for_each(|word| heading.shape = heading.shape.replacen(word, " ", 1));
        }
        let mut lines = vec![heading];
        for line in body {
            match lines.last_mut() {
                Some(call) if line.continues_a_call() => call.append(line),
                _ => lines.push(line),
            }
        }
        self.definitions.insert(symbol, Definition { name, kind, lines });
    }

    fn add_other_lines(&mut self, lines: Vec<Line>) {
        let empty = Definition { name: OTHER_LINES.into(), kind: Kind::Data, lines: Vec::new() };
        self.definitions.entry(OTHER_LINES.into()).or_insert(empty).lines.extend(lines);
        self.roots.insert(OTHER_LINES.into());
    }

    /// Each crate has its own `@vtable.0`, so such a symbol gets the `number` of its crate.
    fn number_the_nameless(&mut self, number: usize) {
        let nameless = self.definitions.iter().filter(|(_, it)| it.name.is_empty());
        let nameless: HashSet<String> = nameless.map(|(symbol, _)| symbol.clone()).collect();
        let rename = |symbol: &mut String| {
            if nameless.contains(symbol) {
                *symbol = format!("{symbol} of {number}");
            }
        };
        for (mut symbol, mut definition) in std::mem::take(&mut self.definitions) {
            rename(&mut symbol);
            definition.lines.iter_mut().flat_map(|line| &mut line.symbols).for_each(rename);
            self.definitions.insert(symbol, definition);
        }
    }

    /// The place of a panic is a pointer to the file's name, and 16 bytes with the line.
    fn forget_panic_locations(&mut self) {
        let texts = [format!("c\"{SOURCE_FILE}\""), format!("c\"{SOURCE_FILE}\\00\"")];
        let is_file_name =
            |it: &Definition| texts.iter().any(|text| it.lines[0].shape.contains(text));
        let file_names = self.definitions.iter().filter(|(_, it)| is_file_name(it));
        let file_names = Vec::from_iter(file_names.map(|(symbol, _)| symbol.clone()));
        for line in self.definitions.values_mut().map(|definition| &mut definition.lines[0]) {
            let names_the_file = matches!(&line.symbols[..], [only] if file_names.contains(only));
            if names_the_file && line.shape.contains("<{ ptr, [16 x i8] }>") {
                *line = Line::of_text("a place in the source");
            }
        }
    }
}

impl Definition {
    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().flat_map(|line| &line.symbols).map(String::as_str)
    }
}

/// The path of a symbol, in which each closure still has its number, as in `main::{closure#0}`.
pub fn numbered_name(symbol: &str) -> String {
    format!("{:#}", rustc_demangle::demangle(symbol[1..].trim_matches('"')))
}

/// Closures are numbered in the order in which macros expand, so their numbers are left out.
fn name_of(symbol: &str) -> String {
    let name = numbered_name(symbol);
    if !name.as_bytes().contains(&b'#') {
        return name;
    }
    name.split('#').map(|part| part.trim_start_matches(|it: char| it.is_ascii_digit())).collect()
}

/// Reads `!12 = !DILocation(line: 4, column: 9, ..`.
fn position(line: &str) -> Option<(u32, (usize, usize))> {
    let (note, rest) = line.strip_prefix('!')?.split_once(" = !DILocation(line: ")?;
    let column = rest.split_once("column: ")?.1;
    Some((note.parse().ok()?, (leading_number(rest)?, leading_number(column)?)))
}
