//! Carries the words of one side of a dialogue to the other, and writes them down.

use super::system;
use crate::judge::job::OUTPUT_LIMIT_MB;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

/// On a busy machine, the relay sleeps before so many messages, and then tries again to stay awake.
const SLEEPS: u32 = 200;

/// Both sides in the order that they spoke, with a mark before each line. The marks can make a
/// flood many times as large, so it is cut at the limit for an output.
pub struct Transcript(Mutex<Pages>);

struct Pages {
    file: BufWriter<File>,
    /// The mark of the side whose line has not ended yet.
    open_line: Option<&'static str>,
    messages: usize,
    bytes: u64,
}

impl Transcript {
    pub fn create(path: &Path) -> io::Result<Self> {
        let file = BufWriter::new(File::create(path)?);
        Ok(Self(Mutex::new(Pages { file, open_line: None, messages: 0, bytes: 0 })))
    }

    /// How often a side has spoken.
    pub fn messages(&self) -> usize {
        self.lock().messages
    }

    pub fn flush(&self) -> io::Result<()> {
        self.lock().file.flush()
    }

    fn add(&self, mark: &'static str, mut text: &[u8]) -> io::Result<()> {
        let Pages { file, open_line, messages, bytes } = &mut *self.lock();
        *messages += 1;
        while !text.is_empty() && *bytes >> 20 < OUTPUT_LIMIT_MB {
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
            *bytes += (mark.len() + line.len()) as u64;
            if *bytes >> 20 >= OUTPUT_LIMIT_MB {
                writeln!(file, "\nThe dialogue is cut here, after {OUTPUT_LIMIT_MB} MB.")?;
            }
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Pages> {
        self.0.lock().expect("no relay panics")
    }
}

/// One direction of a dialogue.
pub struct Relay<'a> {
    mark: &'static str,
    transcript: &'a Transcript,
    is_writing: AtomicBool,
}

impl<'a> Relay<'a> {
    pub fn new(mark: &'static str, transcript: &'a Transcript) -> Self {
        Self { mark, transcript, is_writing: AtomicBool::new(false) }
    }

    /// In a dialogue that stands still, this says that the listener has left its pipe full.
    pub fn is_held_up(&self) -> bool {
        self.is_writing.load(Relaxed)
    }

    /// Copies until `speaker` is closed. `record` gets the speaker's text alone.
    ///
    /// It reads on if the listener has ended, so the speaker never meets a closed pipe.
    pub fn run(
        &self,
        mut speaker: ChildStdout,
        listener: &mut ChildStdin,
        record: &Path,
    ) -> io::Result<()> {
        let mut record = BufWriter::new(File::create(record)?);
        let mut buffer = vec![0; 64 << 10];
        let mut sleeps_left = 0;
        loop {
            if sleeps_left > 0 {
                sleeps_left -= 1;
            } else if !system::stay_awake_for(&speaker) {
                sleeps_left = SLEEPS;
            }
            let text = match speaker.read(&mut buffer) {
                Ok(0) => return record.flush(),
                Ok(count) => &buffer[..count],
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
            };
            // It is written down first, so that the reply cannot get ahead of it.
            self.transcript.add(self.mark, text)?;
            self.is_writing.store(true, Relaxed);
            let _ = listener.write_all(text);
            self.is_writing.store(false, Relaxed);
            record.write_all(text)?;
        }
    }
}
