//! Text that remembers, through every edit, where each of its bytes was written.

use crate::workspace::shown;
use anyhow::{Context, Result};
use itertools::Itertools;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::{cmp::Reverse, fmt, sync::Arc};

pub struct File {
    pub path: PathBuf,
    pub text: String,
    /// The index of the crate that it belongs to.
    pub krate: usize,
}

/// A place in a source file. It displays as `src/dp.rs:4:9`.
#[derive(Clone)]
pub struct Origin {
    pub file: Arc<File>,
    pub offset: usize,
}

#[derive(Clone, Default)]
pub struct Text {
    string: String,
    pieces: Vec<Piece>,
}

/// The bytes from `start` to the next piece.
#[derive(Clone)]
struct Piece {
    start: usize,
    origin: Origin,
    /// Otherwise the tool wrote them, and all count as standing at `origin`.
    is_copied: bool,
}

/// Changes to one text, by its offsets before any of them.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Replacement)>);

enum Replacement {
    /// The tool's own text, which takes the origin of what it replaces.
    Written(String),
    /// Text that keeps its own origins.
    Moved(Text),
}

impl Text {
    /// Like the compiler, skips a byte-order mark and a shebang, and reads CRLF as LF.
    pub fn read(path: &Path, krate: usize) -> Result<Self> {
        let text = String::from_utf8(super::files::read(path)?);
        let text = text.with_context(|| format!("cannot read {}", shown(path)))?;
        let mut text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        // Whatever is put behind it must not become part of a last comment.
        if !text.ends_with('\n') {
            text.push('\n');
        }
        let shebang = text.strip_prefix("#!").filter(|rest| !rest.trim_start().starts_with('['));
        let offset = shebang.and(text.find('\n')).unwrap_or(0);
        let string = text[offset..].to_owned();
        let origin = Origin { file: Arc::new(File { path: path.to_owned(), text, krate }), offset };
        Ok(Self { string, pieces: vec![Piece { start: 0, origin, is_copied: true }] })
    }

    /// `string`, as if it had been written at `origin`.
    pub fn at(origin: Origin, string: String) -> Self {
        Self { string, pieces: vec![Piece { start: 0, origin, is_copied: false }] }
    }

    pub fn origin(&self, offset: usize) -> Origin {
        let piece = &self.pieces[self.piece_at(offset)];
        let distance = if piece.is_copied { offset - piece.start } else { 0 };
        Origin { offset: piece.origin.offset + distance, ..piece.origin.clone() }
    }

    pub fn crate_at(&self, offset: usize) -> usize {
        self.pieces[self.piece_at(offset)].origin.file.krate
    }

    /// The origin of a line and a column in characters, both from 1, as a panic gives them.
    pub fn locate(&self, line: usize, column: usize) -> Option<Origin> {
        let above = self.split_inclusive('\n').take(line.checked_sub(1)?);
        let start: usize = above.map(str::len).sum();
        Some(self.origin(start + self[start..].char_indices().nth(column.checked_sub(1)?)?.0))
    }

    pub fn part(&self, range: Range<usize>) -> Self {
        let mut part = Self::at(self.origin(range.start), String::new());
        part.copy(self, range);
        part
    }

    /// Whether the byte that was written at `origin` is still here, or what the tool wrote for it.
    pub fn holds(&self, origin: &Origin) -> bool {
        self.ranges().zip(&self.pieces).any(|(range, piece)| {
            let length = if piece.is_copied { range.len() } else { 1 };
            let written = piece.origin.offset..piece.origin.offset + length;
            Arc::ptr_eq(&piece.origin.file, &origin.file) && written.contains(&origin.offset)
        })
    }

    /// The whole text in runs, each with the crate that it came from.
    pub fn shares(&self) -> impl Iterator<Item = (Range<usize>, usize)> + '_ {
        self.ranges().zip(self.pieces.iter().map(|piece| piece.origin.file.krate))
    }

    pub fn push(&mut self, other: &Self) {
        self.copy(other, 0..other.len());
    }

    pub fn wrapped(&self, before: &str, after: &str) -> Self {
        let mut edits = Edits::default();
        edits.insert(0, before);
        edits.insert(self.len(), after);
        self.edited(edits)
    }

    /// With spaces in place of each of `ranges`, so that no offset changes.
    pub fn blanked(&self, ranges: impl Iterator<Item = Range<usize>>) -> Self {
        let mut edits = Edits::default();
        ranges.for_each(|range| edits.replace(range.clone(), " ".repeat(range.len())));
        self.edited(edits)
    }

    pub fn apply(&mut self, edits: Edits) {
        *self = self.edited(edits);
    }

    /// An edit within the range of another is dropped. Insertions at one place keep their order.
    pub fn edited(&self, Edits(mut edits): Edits) -> Self {
        edits.sort_by_key(|(range, _)| (range.start, !range.is_empty(), Reverse(range.end)));
        let (mut edited, mut done) = (Self::default(), 0);
        for (range, new) in edits {
            if range.start >= done {
                edited.copy(self, done..range.start);
                edited.push(&match new {
                    Replacement::Written(string) => Self::at(self.origin(range.start), string),
                    Replacement::Moved(text) => text,
                });
            }
            done = done.max(range.end);
        }
        edited.copy(self, done..self.len());
        if edited.is_empty() {
            // Even an empty text has an origin.
            return Self::at(self.origin(0), String::new());
        }
        edited
    }

    fn copy(&mut self, from: &Self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        for piece in &from.pieces[from.piece_at(range.start)..=from.piece_at(range.end - 1)] {
            let first = piece.start.max(range.start);
            let start = self.len() + first - range.start;
            self.pieces.push(Piece { start, origin: from.origin(first), ..*piece });
        }
        self.string += &from[range];
    }

    fn piece_at(&self, offset: usize) -> usize {
        self.pieces.partition_point(|piece| piece.start <= offset) - 1
    }

    fn ranges(&self) -> impl Iterator<Item = Range<usize>> + '_ {
        let bounds = self.pieces.iter().map(|piece| piece.start).chain([self.len()]);
        bounds.tuple_windows().map(|(start, end)| start..end)
    }
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

impl Edits {
    pub fn splice(&mut self, range: Range<usize>, new: Text) {
        self.0.push((range, Replacement::Moved(new)));
    }

    pub fn replace(&mut self, range: Range<usize>, new: impl Into<String>) {
        self.0.push((range, Replacement::Written(new.into())));
    }

    pub fn insert(&mut self, offset: usize, new: impl Into<String>) {
        self.replace(offset..offset, new);
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let lines = self.file.text[..self.file.text.floor_char_boundary(self.offset)].split('\n');
        let column = 1 + lines.clone().next_back().unwrap_or_default().chars().count();
        write!(formatter, "{}:{}:{column}", shown(&self.file.path), lines.count())
    }
}
