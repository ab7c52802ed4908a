//! The command line that every game shares.

use crate::input::{Error, Reader};
use crate::output::Writer;
use std::io::{self, IsTerminal, StdinLock, StdoutLock, Write};
use std::{ffi::OsStr, process::ExitCode};

/// A writer on standard output.
pub type Output = Writer<StdoutLock<'static>>;
/// Reads a problem.
pub type ReadStep<T> = fn(&mut Reader<StdinLock<'static>>) -> Result<T, Error>;
/// Writes its answer.
pub type WriteStep<T> = fn(T, &mut Output) -> io::Result<()>;

/// A program that reads a problem from standard input and prints the answer.
///
/// ```
/// use common::{cli::Program, input::Field};
///
/// Program { name: "double", help: "Input: N." }.run(
///     |input| input.number(Field::new("N", 0, 99)),
///     |n, output| output.numbers([2 * n as i32]),
/// );
/// ```
pub struct Program<'a> {
    /// The name that starts its messages.
    pub name: &'a str,
    /// The input format and an example.
    pub help: &'a str,
}

impl Program<'_> {
    /// Reads everything before it writes. Exits with 1 on a refusal, 2 on a wrong argument.
    pub fn run<T>(&self, read: ReadStep<T>, write: WriteStep<T>) -> ExitCode {
        match std::env::args_os().nth(1) {
            Some(argument) => self.show_usage(&argument),
            None => self.solve(read, write),
        }
    }

    pub(crate) fn show_usage(&self, argument: &OsStr) -> ExitCode {
        let usage = format!("usage: {} < input.txt\n\n{}", self.name, self.help);
        if argument == "--help" || argument == "-h" {
            return self.print(|output| output.line(&usage));
        }
        self.report(2, &format!("unknown argument {argument:?}\n{usage}"))
    }

    pub(crate) fn solve<T>(&self, read: ReadStep<T>, write: WriteStep<T>) -> ExitCode {
        let mut input = Reader::new(io::stdin().lock());
        let interactive = io::stdin().is_terminal();
        match read(&mut input).and_then(|problem| Ok((problem, input.finish(interactive)?))) {
            Ok((problem, leftover)) => {
                if let Some(leftover) = leftover {
                    self.report(0, &format!("warning: {leftover}; ignoring the rest"));
                }
                self.print(|output| write(problem, output))
            }
            Err(error) => self.report(1, &error.to_string()),
        }
    }

    fn print(&self, write: impl FnOnce(&mut Output) -> io::Result<()>) -> ExitCode {
        let mut output = Writer::new(io::stdout().lock());
        match write(&mut output).and_then(|()| output.finish()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                self.report(1, &format!("cannot write the output: {cause}"))
            }
            _ => ExitCode::SUCCESS,
        }
    }

    fn report(&self, code: u8, message: &str) -> ExitCode {
        // `eprintln!` would panic on a closed stderr, where there is nobody left to tell.
        let _ = writeln!(io::stderr(), "{}: {message}", self.name);
        code.into()
    }
}
