//! The reader, and the one place that hands out tokens.

use super::blanks::{is_blank, CTRL_Z};
use super::buffer::Buffer;
use super::error::{found, Error};
use std::{io::Read, ops::Range, str};

/// No integer is longer than this, unless it has leading zeros.
const LONGEST_INTEGER: usize = 128;

/// Reads tokens that are separated by blanks, and lines, from UTF-8 or marked UTF-16.
///
/// Every call takes time linear in what it reads, and waits for no more input than that. Memory is
/// constant, but these are held whole: a word, a line, the blanks that [`Self::has_more`] looks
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
}

/// What a token is wanted as. An integer takes constant memory, however long its token is.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Word,
    Integer,
}

impl<R: Read> Reader<R> {
    /// Wraps `input`, which needs no buffer of its own.
    pub fn new(input: R) -> Self {
        Self { buffer: Buffer::new(input) }
    }

    /// Reads the next token, and lets `convert` make a value of that range of the buffer.
    /// If there is no token or no value, the error says what was `expected`.
    #[inline(always)]
    pub(super) fn next_token<T>(
        &mut self,
        wanted: Wanted,
        convert: impl FnOnce(&mut Buffer<R>, Range<usize>) -> Option<T>,
        expected: impl Fn() -> String,
    ) -> Result<T, Error> {
        let token = match self.buffer.take_plain_token() {
            Some(token) => token,
            None => self.careful_token(wanted, &expected)?,
        };
        convert(&mut self.buffer, token.clone()).ok_or_else(|| self.refusal(token, &expected))
    }

    /// For a token that is long, has a rare blank beside it, or has not arrived yet.
    #[inline(never)]
    fn careful_token(
        &mut self,
        wanted: Wanted,
        expected: &dyn Fn() -> String,
    ) -> Result<Range<usize>, Error> {
        while let Some((blank, width)) = self.peek(0)?.filter(|next| is_blank(next.0)) {
            if blank == CTRL_Z {
                // It ends the input, so a token after it is an error.
                let shown = usize::from(self.look_ahead()?);
                let ctrl_z = self.buffer.advance(shown);
                return Err(self.refusal(ctrl_z, expected));
            }
            self.buffer.advance(width);
        }
        let mut length = 0;
        while let Some((_, width)) = self.peek(length)?.filter(|next| !is_blank(next.0)) {
            length += width;
            length += self.buffer.surely_not_blank(length);
            if wanted == Wanted::Integer && length > LONGEST_INTEGER {
                length -= self.delete_leading_zeros(length);
                if length > LONGEST_INTEGER {
                    break;
                }
            }
        }
        let token = self.buffer.advance(length);
        if token.is_empty() {
            return Err(self.refusal(token, expected));
        }
        Ok(token)
    }

    /// Keeps any sign, and enough zeros for an error to show. Returns how many are deleted.
    fn delete_leading_zeros(&mut self, length: usize) -> usize {
        let zeros = self.buffer.unread()[1..length].iter().take_while(|&&byte| byte == b'0');
        let count = zeros.count().saturating_sub(LONGEST_INTEGER / 2);
        self.buffer.delete_after_first(count);
        count
    }

    /// Whether anything but blanks is left. It reads nothing, because `line` may need the blanks.
    #[inline(never)]
    pub(super) fn look_ahead(&mut self) -> Result<bool, Error> {
        let mut ahead = self.buffer.blank_until.saturating_sub(self.buffer.position());
        while let Some((_, width)) = self.peek(ahead)?.filter(|next| is_blank(next.0)) {
            ahead += width;
        }
        self.buffer.blank_until = self.buffer.position() + ahead;
        Ok(ahead < self.buffer.unread().len())
    }

    /// The character that starts `ahead` bytes on, and its width. It waits until that has arrived.
    #[inline(always)]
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

    #[cold]
    pub(super) fn refusal(&self, token: Range<usize>, expected: &dyn Fn() -> String) -> Error {
        let line = self.buffer.line_at(token.start);
        Error::at(line, &expected(), &found(&self.buffer.bytes()[token]))
    }
}
