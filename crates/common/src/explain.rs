//! The `--explain` flag, and the text layout that explanations share.

use crate::cli::{Mode, Output, Program};
use std::fmt::Write;
use std::{io, process::ExitCode};

/// The mode that `--explain` chooses.
pub const fn mode(run: &dyn Fn(&Program) -> ExitCode) -> Mode<'_> {
    Mode { flag: "--explain", effect: "the reasoning comes before the answer", run }
}

/// A table column: its heading, and the side that its cells keep to.
#[derive(Clone, Copy)]
pub enum Column {
    /// For words.
    Left(&'static str),
    /// For numbers.
    Right(&'static str),
}

/// Writes an aligned table. `rows` is called twice, to measure and to print, so that no row is
/// stored.
pub fn table<const N: usize, Rows: Iterator<Item = [String; N]>>(
    output: &mut Output,
    columns: [Column; N],
    rows: impl Fn() -> Rows,
) -> io::Result<()> {
    let headings =
        columns.map(|(Column::Left(heading) | Column::Right(heading))| heading.to_owned());
    let lines = || std::iter::once(headings.clone()).chain(rows());
    let widths = lines().fold([0; N], |widths, cells| {
        std::array::from_fn(|index| widths[index].max(cells[index].chars().count()))
    });
    let mut line = String::new();
    for cells in lines() {
        line.clear();
        for ((cell, column), width) in cells.iter().zip(columns).zip(widths) {
            // Writing to a `String` cannot fail.
            let _ = match column {
                Column::Left(_) => write!(line, "{cell:<width$}  "),
                Column::Right(_) => write!(line, "{cell:>width$}  "),
            };
        }
        output.line(line.trim_end())?;
    }
    Ok(())
}

/// Lists the first few of `total` numbers, like `2 3` or `2 3 and 7 more`. No number at all is `-`.
pub fn list(shown: &[u32], total: usize) -> String {
    let text = shown.iter().map(u32::to_string).collect::<Vec<_>>().join(" ");
    match total.saturating_sub(shown.len()) {
        0 if shown.is_empty() => "-".to_owned(),
        0 => text,
        more => format!("{text} and {more} more"),
    }
}
