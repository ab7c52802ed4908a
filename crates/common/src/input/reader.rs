//! The reader, and the one place that hands out tokens.

use super::blanks::{is_blank, CTRL_Z};
use super::{buffer::Buffer, error::found, Error};
use std::{io::Read, ops::Range, str};

/// More bytes than any integer has after its leading zeros, and than any error shows.
pub const LONGEST_INTEGER: usize = 100;

/// Reads tokens that are separated by blanks, and lines, from UTF-8 or marked UTF-16.
///
/// Every call takes time linear in what it reads, and waits for no more input than that. Memory is
/// constant, but these are held whole: a token, a line, the blanks that [`Self::has_more`] looks
/// past, and a file in UTF-16.
///
/// ```
/// let mut input = common::input::Reader::new(&b"3\r\n-10 +20 030\r\nthe end\r\n"[..]);
/// let count = input.read()?;
/// assert_eq!(input.list::<i64>(count)?, [-10, 20, 30]);
/// assert_eq!(input.line()?, "the end");
/// assert!(!input.has_more()?);
/// # Ok::<(), common::input::Error>(())
/// ```
pub struct Reader<R> {
    pub(super) buffer: Buffer<R>,
    // No token was read since the last check for more input, so a line of spaces counts as more.
    pub(super) reads_lines: bool,
}

impl<R: Read> Reader<R> {
    /// Wraps `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self { buffer: Buffer::new(input), reads_lines: false }
    }

    /// Reads the next token, and lets `convert` make a value of that range of the buffer.
    /// If there is no token or no value, the error says what was `expected`.
    ///
    /// A token that is longer than `longest`, apart from its sign and its leading zeros, may be cut
    /// short. So an endless number is refused at once.
    #[inline(always)]
    pub(super) fn next_token<T>(
        &mut self,
        longest: usize,
        convert: impl FnOnce(&mut Buffer<R>, Range<usize>) -> Option<T>,
        expected: impl Fn() -> String,
    ) -> Result<T, Error> {
        self.reads_lines = false;
        let token = match self.buffer.take_plain_token() {
            Some(token) => token,
            None => self.careful_token(longest, &expected)?,
        };
        convert(&mut self.buffer, token.clone()).ok_or_else(|| self.refusal(token, &expected))
    }

    /// For a token that is long, has a rare blank beside it, or has not arrived yet.
    #[inline(never)]
    fn careful_token(
        &mut self,
        longest: usize,
        expected: &dyn Fn() -> String,
    ) -> Result<Range<usize>, Error> {
        while let Some((_, width)) = self.peek(0)?.filter(|it| is_blank(it.0) && it.0 != CTRL_Z) {
            self.buffer.advance(width);
        }
        let length = self.token_length(longest)?;
        if length > 0 {
            return Ok(self.buffer.advance(length));
        }
        // The input ends here, or at a Ctrl-Z. That is shown only if something follows it.
        let shown = usize::from(self.buffer.fill(2)?.len() > 1);
        let ctrl_z = self.buffer.advance(shown);
        Err(self.refusal(ctrl_z, expected))
    }

    /// Waits for the end of the token that starts at the position.
    fn token_length(&mut self, longest: usize) -> Result<usize, Error> {
        let (mut length, mut leading) = (0, 0);
        while length - leading <= longest {
            match self.peek(length)?.filter(|next| !is_blank(next.0)) {
                Some(('+' | '-', _)) if length == 0 => (length, leading) = (1, 1),
                Some(('0', _)) if length == leading => (length, leading) = (length + 1, length + 1),
                Some((_, width)) => length += width + self.buffer.surely_not_blank(length + width),
                None => break,
            }
        }
        Ok(length)
    }

    /// Whether anything but blanks is left. It reads nothing, because `line` may need the blanks.
    pub(super) fn look_ahead(&mut self) -> Result<bool, Error> {
        let mut ahead = self.buffer.hints.blank_until.saturating_sub(self.buffer.position());
        while let Some((next, width)) = self.peek(ahead)? {
            if !is_blank(next) || self.reads_lines && !"\n\r\x1a\u{feff}".contains(next) {
                break;
            }
            ahead += width;
        }
        self.buffer.hints.blank_until = self.buffer.position() + ahead;
        Ok(ahead < self.buffer.unread().len())
    }

    /// The character that starts `ahead` bytes on, and its width. It waits until that has arrived.
    fn peek(&mut self, ahead: usize) -> Result<Option<(char, usize)>, Error> {
        let Some(&first) = self.buffer.fill(ahead + 1)?.get(ahead) else { return Ok(None) };
        if first.is_ascii() {
            return Ok(Some((first.into(), 1)));
        }
        // In UTF-8, the first byte starts with a 1 for each byte of the character.
        let width = first.leading_ones().min(4) as usize;
        let bytes = self.buffer.fill(ahead + width)?.get(ahead..ahead + width);
        let character = bytes.and_then(|bytes| str::from_utf8(bytes).ok()?.chars().next());
        Ok(Some(character.map_or((char::REPLACEMENT_CHARACTER, 1), |it| (it, width))))
    }

    #[inline(never)]
    pub(super) fn refusal(&self, token: Range<usize>, expected: &dyn Fn() -> String) -> Error {
        let line = self.buffer.line_at(token.start);
        Error::at(line, &expected(), &found(&self.buffer.bytes()[token]))
    }
}
