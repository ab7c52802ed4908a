//! Shrinks the gaps between tokens. No token changes, and tokens that touched still do.

use crate::source::tokens::{self, invocation};
use crate::source::{Edits, Text};
use anyhow::Result;
use std::ops::Range;

/// A compact line ends at the first `;` or `}` after this many bytes.
const WIDTH: usize = 140;
/// Pairs that would become one token, a comment or a reserved form.
const FUSING: &str =
    "&& || << >> <= >= == != += -= *= /= %= ^= &= |= -> => <- .. .= :: // /* */ ## #\"";

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    AsWritten,
    /// No comments or blank lines.
    Indented,
    /// As `Lines`, but the `//!` comments stay, which say what each module does.
    Summarised,
    /// No comments, indentation or blank lines.
    Lines,
    /// No more space than keeps the tokens apart.
    Compact,
}

/// `spacings` has an entry for each crate.
pub fn respace(text: &Text, spacings: &[Spacing]) -> Result<Edits> {
    let tokens = tokens::parse(text)?;
    let spacing_at = |offset: usize| spacings[text.crate_at(offset)];
    // `stringify!` shows whether there was a gap, so in a macro's arguments none closes.
    let calls = tokens::places(&tokens).into_iter().filter(|place| place.argument_of.is_none());
    let arguments = Vec::from_iter(calls.filter_map(|it| Some(&invocation(it.rest)?.1.range)));
    let is_argument = |offset: usize| {
        let next = arguments.partition_point(|range| range.end <= offset);
        arguments.get(next).is_some_and(|range| range.start < offset)
    };

    let (mut edits, mut last, mut width) = (Edits::default(), 0..0, 0);
    // To a macro, a doc comment is an attribute like any other.
    let is_comment = |it: &Range<usize>| it.len() > 1 && text[it.clone()].starts_with('/');
    let is_summary =
        |at: usize| spacing_at(at) == Spacing::Summarised && text[at..].starts_with("//!");
    let stays =
        |it: &Range<usize>| !is_comment(it) || is_argument(it.start) || is_summary(it.start);
    for next in tokens::atoms(&tokens).into_iter().filter(stays) {
        let (before, gap, after) = (&text[last.clone()], last.end..next.start, &text[next.clone()]);
        width += before.len();
        let spacing = spacing_at(next.start);
        let is_new_crate = text.crate_at(last.start) != text.crate_at(next.start);
        let new = match spacing {
            _ if gap.is_empty() => None,
            Spacing::AsWritten => None,
            Spacing::Indented => Some(indented(&text[gap.clone()])),
            _ if before.starts_with("//") || is_new_crate => Some("\n"),
            Spacing::Lines | Spacing::Summarised => Some(match &text[gap.clone()] {
                _ if before.is_empty() => "",
                old if old.contains('\n') => "\n",
                _ => " ",
            }),
            Spacing::Compact if width > WIDTH && matches!(before, ";" | "}") => Some("\n"),
            Spacing::Compact if is_argument(next.start) || would_fuse(before, after) => Some(" "),
            Spacing::Compact => Some(""),
        };
        if let Some(new) = new {
            width = if new == "\n" { 0 } else { width + new.len() };
            edits.replace(gap, new);
        }
        last = next;
    }
    Ok(edits)
}

/// The last line break of `gap` with the blanks behind it, or else a space.
fn indented(gap: &str) -> &str {
    let last_line = gap.rfind('\n').map_or(" ", |start| &gap[start..]);
    &last_line[..last_line.len() - last_line.trim_start().len()]
}

fn would_fuse(before: &str, after: &str) -> bool {
    let (Some(last), Some(first)) = (before.chars().next_back(), after.chars().next()) else {
        return false;
    };
    let is_wordlike = |it: char| !it.is_ascii_punctuation() || "_'\"#".contains(it);
    // `0 .1` and `1. ..2.` are not `0.1` and `1...2.`.
    let is_number = before.starts_with(|it: char| it.is_ascii_digit());
    (is_wordlike(last) || is_number) && is_wordlike(first)
        || is_number && first == '.'
        || FUSING.split(' ').any(|pair| pair.starts_with(last) && pair.ends_with(first))
}

#[cfg(test)]
mod tests {
    use super::would_fuse;
    use proc_macro2::TokenStream;

    #[test]
    fn any_two_tokens_read_back_as_they_were() {
        let tokens =
            r##"a b r é r#a _ 1 1. 1.5 0x1e "s" r#"s"# 'c' 'a . :: : # / * & | < > - = ! $"##;
        let read = |text: &str| {
            let trees = text.parse::<TokenStream>().unwrap().into_iter();
            trees.map(|tree| tree.to_string()).collect::<Vec<_>>()
        };
        for (first, second) in itertools::iproduct!(tokens.split(' '), tokens.split(' ')) {
            let gap = if would_fuse(first, second) { " " } else { "" };
            assert_eq!(read(&format!("{first}{gap}{second}")), read(&format!("{first} {second}")));
        }
        let operators = [("&", "&"), ("<", "<"), ("<", "-"), ("=", ">"), (":", "::"), ("0", ".")];
        for (first, second) in operators {
            assert!(would_fuse(first, second), "{first} {second}");
        }
    }
}
