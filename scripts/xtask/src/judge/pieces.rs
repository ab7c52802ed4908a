//! Reads a text as lines or as tokens, in a fixed amount of memory.

use crate::settings::Comparison;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Take};

/// A longer line or token is read in several parts of this size.
pub const PART_BYTES: usize = 64 << 10;

pub struct Pieces<R> {
    /// It stops before the white space at the end of the text.
    reader: BufReader<Take<R>>,
    comparison: Comparison,
    /// How many bytes have been read.
    pub offset: u64,
}

impl<R: Read + Seek> Pieces<R> {
    pub fn new(mut text: R, comparison: Comparison) -> io::Result<Self> {
        let length = trimmed_length(&mut text)?;
        text.rewind()?;
        Ok(Self { reader: BufReader::new(text.take(length)), comparison, offset: 0 })
    }

    /// Goes to the start of the next piece. Returns whether there is one.
    pub fn start(&mut self) -> io::Result<bool> {
        if self.comparison == Comparison::Tokens {
            self.skip_while(|byte| byte.is_ascii_whitespace())?;
        }
        Ok(!self.reader.fill_buf()?.is_empty())
    }

    /// Replaces `part` with the next part of this piece. A short part is the last one.
    pub fn read_part(&mut self, part: &mut Vec<u8>) -> io::Result<()> {
        part.clear();
        loop {
            let ahead = self.reader.fill_buf()?;
            let ahead = &ahead[..ahead.len().min(PART_BYTES - part.len())];
            let end = match self.comparison {
                Comparison::Lines => memchr::memchr(b'\n', ahead),
                Comparison::Tokens => ahead.iter().position(u8::is_ascii_whitespace),
            };
            let length = end.unwrap_or(ahead.len());
            part.extend_from_slice(&ahead[..length]);
            self.consume(length);
            if end.is_some() || length == 0 {
                return Ok(());
            }
        }
    }

    /// Goes past the end of this piece. Returns false if more than blanks was left of it.
    pub fn finish(&mut self) -> io::Result<bool> {
        if self.comparison == Comparison::Lines {
            self.skip_while(|byte| byte.is_ascii_whitespace() && byte != b'\n')?;
        }
        let Some(&next) = self.reader.fill_buf()?.first() else { return Ok(true) };
        self.consume(1);
        Ok(next.is_ascii_whitespace())
    }

    fn skip_while(&mut self, is_skipped: fn(u8) -> bool) -> io::Result<()> {
        while self.reader.fill_buf()?.first().is_some_and(|&byte| is_skipped(byte)) {
            self.consume(1);
        }
        Ok(())
    }

    fn consume(&mut self, length: usize) {
        self.reader.consume(length);
        self.offset += length as u64;
    }
}

/// The length of `text` without the white space at its end.
fn trimmed_length(text: &mut (impl Read + Seek)) -> io::Result<u64> {
    let mut end = text.seek(SeekFrom::End(0))?;
    loop {
        let start = text.seek(SeekFrom::Start(end.saturating_sub(PART_BYTES as u64)))?;
        let mut block = vec![0; (end - start) as usize];
        text.read_exact(&mut block)?;
        end = start + block.trim_ascii_end().len() as u64;
        if end > start || end == 0 {
            return Ok(end);
        }
    }
}
