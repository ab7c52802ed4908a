//! Shows a few lines of a file. The file may be a flood, so it is never read whole.

use super::compare::around;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

pub const SHOWN_LINES: usize = 12;
pub const SHOWN_BYTES: usize = 120;
/// So much more of a line is read than is shown, to see where a character ends and if more follows.
const MARGIN: usize = 8;

/// The first lines of a file, or else those around the offset `focus`.
pub fn around_offset(path: &Path, focus: u64) -> io::Result<String> {
    let row = line_breaks(File::open(path)?.take(focus))?;
    from_line(path, if row < SHOWN_LINES { 0 } else { row - SHOWN_LINES / 2 }, focus)
}

pub fn start(path: &Path) -> io::Result<String> {
    from_line(path, 0, 0)
}

pub fn end(path: &Path) -> io::Result<String> {
    from_line(path, count_lines(path)?.saturating_sub(SHOWN_LINES), 0)
}

/// One line of a report, with `context` bytes on each side of `column`.
pub fn line(text: &[u8], column: usize, context: usize) -> String {
    format!("    {}\n", around(text, column, context, ""))
}

fn from_line(path: &Path, skipped: usize, focus: u64) -> io::Result<String> {
    let total = count_lines(path)?;
    if total == 0 {
        return Ok("    (nothing)\n".to_owned());
    }
    let mut text = if skipped > 0 { format!("    after {skipped} lines\n") } else { String::new() };
    let mut file = BufReader::new(File::open(path)?);
    let mut start = start_of_line(&mut file, skipped)?;
    for _ in skipped..total.min(skipped + SHOWN_LINES) {
        file.seek(SeekFrom::Start(start))?;
        let end = start + file.skip_until(b'\n')? as u64;
        let is_long = end - start > SHOWN_BYTES as u64;
        let is_far_in = is_long && (start + SHOWN_BYTES as u64 / 2 + 1..=end).contains(&focus);
        let (middle, context) =
            if is_far_in { (focus, SHOWN_BYTES / 2) } else { (start, SHOWN_BYTES) };

        let first = start.max(middle.saturating_sub((context + MARGIN) as u64));
        let mut bytes = vec![0; (end.min(middle + (context + MARGIN) as u64) - first) as usize];
        file.seek(SeekFrom::Start(first))?;
        file.read_exact(&mut bytes)?;
        bytes.pop_if(|last| *last == b'\n');
        text += &line(&bytes, (middle - first) as usize, context);
        start = end;
    }
    Ok(match total.saturating_sub(skipped + SHOWN_LINES) {
        0 => text,
        more => format!("{text}    and {more} more lines\n"),
    })
}

/// The last line counts even if it has no line break.
fn count_lines(path: &Path) -> io::Result<usize> {
    match path.metadata()?.len().checked_sub(1) {
        Some(all_but_last) => Ok(1 + line_breaks(File::open(path)?.take(all_but_last))?),
        None => Ok(0),
    }
}

fn line_breaks(text: impl Read) -> io::Result<usize> {
    let mut text = BufReader::new(text);
    let mut count = 0;
    while let block @ [_, ..] = text.fill_buf()? {
        count += memchr::memchr_iter(b'\n', block).count();
        let length = block.len();
        text.consume(length);
    }
    Ok(count)
}

/// The offset after so many `breaks`.
fn start_of_line(file: &mut BufReader<File>, mut breaks: usize) -> io::Result<u64> {
    // Whole blocks go first, because that is much faster than a line at a time.
    while let block @ [_, ..] = file.fill_buf()? {
        let count = memchr::memchr_iter(b'\n', block).count();
        if count >= breaks {
            break;
        }
        breaks -= count;
        let length = block.len();
        file.consume(length);
    }
    for _ in 0..breaks {
        file.skip_until(b'\n')?;
    }
    file.stream_position()
}
