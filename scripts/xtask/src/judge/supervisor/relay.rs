//! Carries the words of one side of a dialogue to the other, and writes them down.

use super::system;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout};
use std::sync::{Mutex, MutexGuard};

/// Both sides in the order that they spoke, with a mark before each line.
pub struct Transcript(Mutex<Pages>);

struct Pages {
    file: BufWriter<File>,
    /// The mark of the side whose line has not ended yet.
    open_line: Option<&'static str>,
    messages: usize,
}

impl Transcript {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = BufWriter::new(File::create(path)?);
        Ok(Self(Mutex::new(Pages { file, open_line: None, messages: 0 })))
    }

    /// How often a side has spoken.
    pub fn messages(&self) -> usize {
        self.lock().messages
    }

    pub fn flush(&self) -> io::Result<()> {
        self.lock().file.flush()
    }

    fn add(&self, mark: &'static str, mut text: &[u8]) -> io::Result<()> {
        let Pages { file, open_line, messages } = &mut *self.lock();
        *messages += 1;
        while !text.is_empty() {
            let line_break = memchr::memchr(b'\n', text);
            let (line, rest) = text.split_at(line_break.map_or(text.len(), |at| at + 1));
            if *open_line != Some(mark) {
                if open_line.is_some() {
                    file.write_all(b"\n")?;
                }
                file.write_all(mark.as_bytes())?;
            }
            file.write_all(line)?;
            *open_line = line_break.is_none().then_some(mark);
            text = rest;
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Pages> {
        self.0.lock().expect("no relay panics")
    }
}

/// Copies until `speaker` is closed. `record` gets the speaker's text alone.
///
/// It reads on if the listener has ended, so the speaker never meets a closed pipe.
pub fn relay(
    mut speaker: ChildStdout,
    listener: &mut ChildStdin,
    mark: &'static str,
    transcript: &Transcript,
    record: &Path,
) -> io::Result<()> {
    let (mut record, mut buffer) = (BufWriter::new(File::create(record)?), vec![0; 64 << 10]);
    loop {
        system::stay_awake_for(&speaker);
        let text = match speaker.read(&mut buffer) {
            Ok(0) => return record.flush(),
            Ok(count) => &buffer[..count],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        // It is written down first, so that the reply cannot get ahead of it.
        transcript.add(mark, text)?;
        let _ = listener.write_all(text);
        record.write_all(text)?;
    }
}
