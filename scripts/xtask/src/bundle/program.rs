//! The bundle as text, one section a crate.

use std::ops::Range;

/// Section `i` holds crate `i`: first the binary's items, then a module for each library.
pub struct Program {
    pub sections: Vec<String>,
}

impl Program {
    pub fn text(&self) -> String {
        self.sections.concat()
    }

    /// Where a section lies in the text.
    pub fn range(&self, section: usize) -> Range<usize> {
        let start = self.sections[..section].iter().map(String::len).sum();
        start..start + self.sections[section].len()
    }

    pub fn section_at(&self, offset: usize) -> usize {
        (0..self.sections.len()).find(|&section| self.range(section).contains(&offset)).unwrap_or(0)
    }
}
