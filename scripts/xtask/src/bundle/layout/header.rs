//! The first lines of a bundle. The tool reads them again in files that users have saved, so their
//! form must not change. The line with the checksum may be missing.

use crate::source::{Edits, Text};
use crate::{bundle::program::Program, print, rustc::SOURCE_FILE};
use cargo_metadata::Edition;
use std::ops::Range;

const CHECKSUM: &str = "\n// Checksum: ";
/// It stands for the checksum until the text is final.
const BLANK: &str = "00000000";

pub fn of(Program { problem, rustc, .. }: &Program) -> String {
    let title = problem.settings.problem.iter().flat_map(|title| title.lines());
    let title: String = title.map(|line| format!("// Problem: {}\n", print::plain(line))).collect();
    let (edition, flags) = (rustc.edition, rustc.judge.flags.join(" "));
    let command = format!("rustc --edition {edition} {flags} -o Main {SOURCE_FILE}");
    format!("{title}// Crate:   {}\n// Compile: {command}{CHECKSUM}{BLANK}\n\n", problem.name)
}

/// Fills in the checksum. No other byte moves.
pub fn seal(bundle: &mut Text) {
    let mut edits = Edits::default();
    if let Some(digits) = checksum_in(bundle) {
        edits.replace(digits.clone(), checksum(bundle, digits));
    }
    bundle.apply(edits);
}

/// Whether `file` is a bundle as the tool wrote it, apart from its encoding and its line ends.
pub fn is_untouched(file: &[u8]) -> bool {
    let text = decode(file).replace("\r\n", "\n");
    checksum_in(&text).is_some_and(|digits| text[digits.clone()] == checksum(&text, digits))
}

/// The edition that `file` names, if it is a bundle. Someone may have added lines above the header.
pub fn edition_in(file: &[u8]) -> Option<Edition> {
    let text = decode(file);
    let mut lines = text.lines().skip_while(|line| !line.starts_with("// Crate: "));
    let year = lines.nth(1)?.strip_prefix("// Compile: rustc --edition ")?.get(..4)?;
    serde_json::from_value(year.into()).ok()
}

/// PowerShell may have saved it as UTF-16.
fn decode(file: &[u8]) -> String {
    encoding_rs::UTF_8.decode(file).0.into_owned()
}

fn checksum_in(text: &str) -> Option<Range<usize>> {
    let start = text.find(CHECKSUM)? + CHECKSUM.len();
    Some(start..start + BLANK.len()).filter(|digits| text.get(digits.clone()).is_some())
}

/// Of all of `text` but its `digits` and the blanks at its end.
fn checksum(text: &str, digits: Range<usize>) -> String {
    let rest = [&text[..digits.start], text[digits.end..].trim_end()].concat();
    format!("{:08x}", crc32fast::hash(rest.as_bytes()))
}
