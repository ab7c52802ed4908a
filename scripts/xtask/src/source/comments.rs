//! Which comments belong to a piece of code, and so go when it is removed.

use super::tokens::{atoms, Token};
use std::ops::Range;

pub struct Comments<'a> {
    text: &'a str,
    atoms: Vec<Range<usize>>,
}

impl<'a> Comments<'a> {
    pub fn new(text: &'a str, tokens: &[Token]) -> Self {
        Self { text, atoms: atoms(tokens) }
    }

    /// `code` with the comments directly above it, and the one that ends its line.
    pub fn around(&self, code: Range<usize>) -> Range<usize> {
        let (above, below) = (self.breaks_before(code.start), self.breaks_after(code.end));
        let (Some(&first), Some(&last)) = (above.first(), below.first()) else {
            return alone(self.text, code);
        };
        // A comment above a blank line is a heading, and does not belong to this code.
        let is_blank = |line: &&[usize]| self.text[line[0]..line[1]].trim().is_empty();
        let blank_above = above.windows(2).rfind(is_blank).map(|line| line[1]);
        let blank_below = below.windows(2).next().filter(is_blank).map(|line| line[1]);
        let start = blank_above.unwrap_or(first);
        let opens_block = start == 0 || self.text[..start].trim_end().ends_with('{');
        match blank_below {
            Some(end) if blank_above.is_some() || opens_block => start..end,
            _ => start..last,
        }
    }

    fn breaks_before(&self, offset: usize) -> Vec<usize> {
        match self.atoms.partition_point(|atom| atom.end <= offset) {
            0 => [vec![0], self.line_starts(0..offset)].concat(),
            count => self.line_starts(self.atoms[count - 1].end..offset),
        }
    }

    fn breaks_after(&self, offset: usize) -> Vec<usize> {
        let next = self.atoms.get(self.atoms.partition_point(|atom| atom.start < offset));
        self.line_starts(offset..next.map_or(self.text.len(), |next| next.start))
    }

    /// Where lines start between two tokens, other than within a block comment.
    fn line_starts(&self, gap: Range<usize>) -> Vec<usize> {
        let bytes = &self.text.as_bytes()[..gap.end];
        let (mut starts, mut depth, mut offset) = (Vec::new(), 0, gap.start);
        while offset < gap.end {
            let (length, nesting) = match &bytes[offset..] {
                [b'/', b'*', ..] => (2, 1),
                [b'*', b'/', ..] => (2, -1),
                line @ [b'/', b'/', ..] if depth == 0 => {
                    (line.iter().take_while(|&&byte| byte != b'\n').count(), 0)
                }
                _ => (1, 0),
            };
            starts.extend((depth == 0 && bytes[offset] == b'\n').then_some(offset + 1));
            offset += length;
            depth += nesting;
        }
        starts
    }
}

/// `code` with its line if it has that to itself, and otherwise with the spaces behind it.
pub fn alone(text: &str, code: Range<usize>) -> Range<usize> {
    let before = text[..code.start].trim_end_matches([' ', '\t']);
    let after = text[code.end..].trim_start_matches([' ', '\t']);
    let end = text.len() - after.len();
    let starts_line = before.is_empty() || before.ends_with('\n');
    if starts_line && after.starts_with('\n') {
        before.len()..end + 1
    } else if starts_line || before.len() < code.start || before.ends_with(['(', '[', '{']) {
        code.start..end
    } else {
        code
    }
}
