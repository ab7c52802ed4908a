//! The code that rustc generates, read from its LLVM IR.
//!
//! Only the outline of that text is understood: which symbols it defines, and which symbols each
//! line refers to. The rest of a line is kept as text, so that nothing is overlooked.

use super::SOURCE_FILE;
use memchr::{memchr, memchr3, memrchr};
use std::collections::{HashMap, HashSet};

/// The name of the program's crate, which starts the name of each of its items.
pub const CRATE: &str = "Main";
/// The flag for symbols that spell out the types that a generic function is used with.
pub const FULL_NAMES: &str = "-Csymbol-mangling-version=v0";
const ASSEMBLY: &str = "module asm";
/// The starts of the lines that say nothing about what the program does.
const IGNORED: [&str; 6] = [";", "!", "$", "attributes ", "source_filename ", "target "];

#[derive(Default)]
pub struct Code {
    definitions: HashMap<String, Definition>,
    /// The symbols that run or are kept with no call from the program, in the order of their names.
    /// They are `main`, a global allocator, and whatever is `#[used]` or `#[no_mangle]`.
    pub roots: Vec<String>,
    /// The line and the column in the source, by the number of the note that gives them.
    positions: HashMap<u32, (usize, usize)>,
}

pub struct Definition {
    /// Its path in the source, which has no hash. It is empty for a type or a nameless constant.
    pub name: String,
    pub kind: Kind,
    pub lines: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Function,
    /// A function of a library that is already compiled.
    External,
    /// A constant, a static or a type.
    Data,
}

#[derive(Default)]
pub struct Line {
    /// The text, with `@` for each symbol, and with no hints for the optimiser.
    pub shape: String,
    pub symbols: Vec<String>,
    position_note: Option<u32>,
}

impl Code {
    /// `None` if the text has a form that is not known here.
    pub fn parse(text: &str) -> Option<Self> {
        let (mut code, mut lines) = (Self::default(), text.lines());
        while let Some(line) = lines.next() {
            if line.starts_with("define ") {
                let body = lines.by_ref().take_while(|line| *line != "}");
                let body = body.filter(|line| !line.is_empty() && !line.starts_with(';'));
                code.add(Kind::Function, line, body)?;
            } else if line.starts_with("declare ") {
                code.add(Kind::External, line, [])?;
            } else if line.starts_with(['@', '%']) {
                code.add(Kind::Data, line, [])?;
            } else if line.starts_with(ASSEMBLY) {
                code.add_assembly(line);
            } else if let Some((note, position)) = position(line) {
                code.positions.insert(note, position);
            } else if !line.is_empty() && !IGNORED.iter().any(|start| line.starts_with(start)) {
                return None;
            }
        }
        code.forget_panic_locations();
        let mut roots = std::mem::take(&mut code.roots);
        roots.sort_by_key(|root| code.get(root).map(|it| &it.name));
        code.roots = roots;
        code.get("@main").is_some().then_some(code)
    }

    pub fn get(&self, symbol: &str) -> Option<&Definition> {
        self.definitions.get(symbol)
    }

    /// All that the roots lead to, with their symbols.
    pub fn reachable(&self) -> Vec<(&str, &Definition)> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        let mut waiting = Vec::from_iter(&self.roots);
        while let Some(symbol) = waiting.pop() {
            if let Some(definition) = self.get(symbol).filter(|_| seen.insert(symbol)) {
                found.push((symbol.as_str(), definition));
                waiting.extend(definition.symbols());
            }
        }
        found
    }

    /// The line and the column that `line` comes from, if the compiler was asked for them.
    pub fn position_of(&self, line: &Line) -> Option<(usize, usize)> {
        self.positions.get(&line.position_note?).copied()
    }

    fn add<'a>(
        &mut self,
        kind: Kind,
        heading: &'a str,
        body: impl IntoIterator<Item = &'a str>,
    ) -> Option<()> {
        let mut first = Line::parse(heading)?;
        if heading.starts_with('%') && !heading.starts_with("%\"") {
            // A type with a plain name is compared by that name.
            return Some(());
        }
        // In a function's heading, the type of its result comes before its symbol.
        let is_own = |symbol: &String| kind == Kind::Data || symbol.starts_with('@');
        let symbol = first.symbols.remove(first.symbols.iter().position(is_own)?);
        let has_word = |word: &str| first.shape.split(' ').take(4).any(|it| it == word);
        let is_nameless = has_word("private") || has_word("type");
        if symbol.starts_with("@llvm.") && symbol.ends_with(".used") {
            self.roots.extend(first.symbols);
            return Some(());
        }
        let is_foreign = kind == Kind::External || has_word("external") || has_word("extern_weak");
        if !is_nameless && !is_foreign && !has_word("internal") {
            self.roots.push(symbol.clone());
        }
        let name = match is_nameless {
            true => String::new(),
            false => format!("{:#}", rustc_demangle::demangle(symbol[1..].trim_matches('"'))),
        };
        let mut lines = vec![first];
        for text in body {
            let line = Line::parse(text)?;
            // A call that may unwind has a second line, and that has its position.
            if text.trim_start().starts_with("to label") {
                lines.last_mut()?.position_note = line.position_note;
            }
            lines.push(line);
        }
        self.definitions.insert(symbol, Definition { name, kind, lines });
        Some(())
    }

    fn add_assembly(&mut self, line: &str) {
        let all = self.definitions.entry(ASSEMBLY.to_owned()).or_insert_with(|| {
            self.roots.push(ASSEMBLY.to_owned());
            Definition { name: ASSEMBLY.to_owned(), kind: Kind::Data, lines: Vec::new() }
        });
        all.lines.push(Line { shape: line.to_owned(), ..Line::default() });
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
                *line = Line { shape: "a place in the source".to_owned(), ..Line::default() };
            }
        }
    }
}

impl Definition {
    pub fn symbols(&self) -> impl Iterator<Item = &String> {
        self.lines.iter().flat_map(|line| &line.symbols)
    }
}

impl Line {
    fn parse(text: &str) -> Option<Self> {
        // The notes, like `!dbg !12`, come after everything else.
        let after_strings = memrchr(b'"', text.as_bytes()).unwrap_or(0);
        let notes = memchr(b'!', &text.as_bytes()[after_strings..]).map(|at| after_strings + at);
        let (mut rest, notes) = text.split_at(notes.unwrap_or(text.len()));
        let position_note = notes.split_once("!dbg !").and_then(|(_, it)| leading_number(it));
        let mut line = Self { position_note, ..Self::default() };

        while let Some(start) = memchr3(b'@', b'"', b'#', rest.as_bytes()) {
            let is_type = rest[start..].starts_with('"') && rest[..start].ends_with('%');
            let start = start - usize::from(is_type);
            let token = &rest[start..start + token_length(&rest[start..])?];
            line.shape += &rest[..start];
            match token.as_bytes()[0] {
                b'"' => line.shape += token,
                // The number of a list of hints.
                b'#' => line.shape.truncate(line.shape.trim_end().len()),
                _ => {
                    line.shape.push('@');
                    line.symbols.push(token.to_owned());
                }
            }
            rest = &rest[start + token.len()..];
        }
        line.shape += rest.trim_end_matches([',', ' ']);
        Some(line)
    }
}

/// Of the string, or the sign with a name, that starts `text`. A string holds no quote.
fn token_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let is_in_name =
        |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | b'-');
    match bytes {
        [b'"', rest @ ..] => Some(2 + memchr(b'"', rest)?),
        [_, b'"', rest @ ..] => Some(3 + memchr(b'"', rest)?),
        _ => Some(1 + bytes[1..].iter().take_while(is_in_name).count()),
    }
}

/// Reads `!12 = !DILocation(line: 4, column: 9, ..`.
fn position(line: &str) -> Option<(u32, (usize, usize))> {
    let (note, rest) = line.strip_prefix('!')?.split_once(" = !DILocation(line: ")?;
    let column = rest.split_once("column: ")?.1;
    Some((note.parse().ok()?, (leading_number(rest)?, leading_number(column)?)))
}

fn leading_number<T: std::str::FromStr>(text: &str) -> Option<T> {
    text.split(|it: char| !it.is_ascii_digit()).next()?.parse().ok()
}
