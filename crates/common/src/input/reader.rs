//! The reader, and the one place that hands out tokens.

use super::blanks::{is_blank, BYTE_ORDER_MARK, CTRL_Z};
use super::{buffer::Buffer, error::found, Error};
use std::{io::Read, ops::Range, str};

/// An integer keeps no more leading zeros than this, which is more than an error shows.
const KEPT_ZEROS: usize = 32;
/// More bytes than any integer has with its sign and those zeros, and than any error shows.
const LONGEST_INTEGER: usize = 100;

/// What a token is read as, which decides how much of it must be held.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A long one is refused before its end has arrived.
    Integer,
    /// It may have any length.
    Word,
}

/// Reads tokens that are separated by blanks, and lines, from UTF-8 or marked UTF-16.
///
/// Every call takes time linear in what it reads, and waits for no more input than that. Memory is
/// constant, but these are held whole: a word, a line, and the blanks that [`Self::has_more`]
/// looks past. A token that is refused is passed over, so the next call reads the next one.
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
    /// No token was read since the start, or since the last check for more input. So a line of
    /// spaces counts as more.
    pub(super) reads_lines: bool,
}

impl<R: Read> Reader<R> {
    /// Wraps `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self { buffer: Buffer::new(input), reads_lines: true }
    }

    /// Reads the next token, and lets `convert` make a value of that range of the buffer.
    /// If there is no token or no value, the error says what was `expected`.
    #[inline(always)]
    pub(super) fn next_token<T>(
        &mut self,
        kind: Kind,
        convert: impl FnOnce(&mut Buffer<R>, Range<usize>) -> Option<T>,
        expected: impl Fn() -> String,
    ) -> Result<T, Error> {
        self.reads_lines = false;
        let token = match self.buffer.take_plain_token() {
            Some(token) => token,
            None => self.careful_token(kind, &expected)?,
        };
        convert(&mut self.buffer, token.clone()).ok_or_else(|| self.refusal(token, &expected))
    }

    /// For a token that is long, has a rare blank beside it, or has not arrived yet.
    #[inline(never)]
    fn careful_token(
        &mut self,
        kind: Kind,
        expected: &dyn Fn() -> String,
    ) -> Result<Range<usize>, Error> {
        self.leave_bad_token()?;
        while let Some((_, width)) = self.peek(0)?.filter(|it| is_blank(it.0) && it.0 != CTRL_Z) {
            self.buffer.advance(width);
        }
        let length = match kind {
            Kind::Integer => self.integer_length()?,
            Kind::Word => self.token_length(usize::MAX)?,
        };
        if length > 0 {
            return Ok(self.buffer.advance(length));
        }
        // The input ends here, or at a Ctrl-Z. That is shown only if something follows it.
        let shown = usize::from(self.buffer.fill(2)?.len() > 1);
        let ctrl_z = self.buffer.advance(shown);
        Err(self.refusal(ctrl_z, expected))
    }

    /// Waits for the end of the token that starts at the position, or for more than `longest` bytes
    /// of it.
    fn token_length(&mut self, longest: usize) -> Result<usize, Error> {
        let mut length = 0;
        while length <= longest {
            let Some((_, width)) = self.peek(length)?.filter(|next| !is_blank(next.0)) else {
                break;
            };
            length += width + self.buffer.surely_not_blank(length + width);
        }
        Ok(length)
    }

    /// As [`Self::token_length`], in constant memory. So an endless number is refused at once.
    fn integer_length(&mut self) -> Result<usize, Error> {
        self.drop_extra_zeros()?;
        let length = self.token_length(LONGEST_INTEGER)?;
        self.buffer.is_in_bad_token = length > LONGEST_INTEGER;
        Ok(length)
    }

    fn drop_extra_zeros(&mut self) -> Result<(), Error> {
        let sign = usize::from(matches!(self.buffer.unread(), [b'+' | b'-', ..]));
        let mut zeros = 0;
        while self.buffer.fill(sign + zeros + 1)?.get(sign + zeros) == Some(&b'0') {
            zeros = self.buffer.unread()[sign..].iter().take_while(|&&byte| byte == b'0').count();
            if zeros > KEPT_ZEROS {
                self.buffer.cut_out(sign, zeros - KEPT_ZEROS);
                zeros = KEPT_ZEROS;
            }
        }
        Ok(())
    }

    /// Passes over the rest of a token that was refused before its end. Every call starts with
    /// this, unless it takes a plain token.
    #[inline]
    pub(super) fn leave_bad_token(&mut self) -> Result<(), Error> {
        while self.buffer.is_in_bad_token {
            let length = self.token_length(LONGEST_INTEGER)?;
            self.buffer.advance(length);
            self.buffer.is_in_bad_token = length > LONGEST_INTEGER;
        }
        Ok(())
    }

    /// Whether anything but blanks is left. It reads nothing, because `line` may need the blanks.
    pub(super) fn look_ahead(&mut self) -> Result<bool, Error> {
        self.leave_bad_token()?;
        let mut ahead = self.buffer.hints.blank_until.saturating_sub(self.buffer.position());
        while let Some((next, width)) = self.peek(ahead)? {
            let is_part_of_line = !matches!(next, '\n' | '\r' | CTRL_Z | BYTE_ORDER_MARK);
            if !is_blank(next) || self.reads_lines && is_part_of_line {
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
    pub(super) fn refusal(&mut self, token: Range<usize>, expected: &dyn Fn() -> String) -> Error {
        let line = self.buffer.line_at(token.start);
        Error::at(line, &expected(), &found(&self.buffer.bytes()[token]))
    }
}
