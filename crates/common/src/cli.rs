//! Standard input and output, arguments, messages and exit codes.

use crate::input::{Error, Reader};
use crate::output::Writer;
use std::io::{self, IsTerminal, StdinLock, StdoutLock, Write};
use std::{env, ffi::OsStr, path::PathBuf, process::ExitCode};

/// A reader on standard input.
pub type Input = Reader<StdinLock<'static>>;
/// A writer on standard output.
pub type Output = Writer<StdoutLock<'static>>;
/// Reads a problem.
pub type ReadStep<T> = fn(&mut Input) -> Result<T, Error>;
/// Writes its answer.
pub type WriteStep<T> = fn(T, &mut Output) -> io::Result<()>;

/// Runs `solve` on standard input and output, and flushes what it wrote.
///
/// Any error that it returns becomes one line on stderr, and exit code 1. A closed pipe ends the
/// program quietly.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     common::run(|input, output| {
///         let count = input.read()?;
///         let mut numbers = input.list::<i64>(count)?;
///         numbers.sort_unstable();
///         Ok(output.row(numbers)?)
///     })
/// }
/// ```
pub fn run(
    solve: impl FnOnce(&mut Input, &mut Output) -> Result<(), Box<dyn std::error::Error>>,
) -> ExitCode {
    let mut output = Writer::new(io::stdout().lock());
    let result = solve(&mut Reader::new(io::stdin().lock()), &mut output);
    let path = PathBuf::from(env::args_os().next().unwrap_or_default());
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    // A write that failed in `solve` fails again here, and so is told from other errors.
    match (result, output.finish()) {
        (Err(error), written) if written.is_ok() || !error.is::<io::Error>() => {
            report(&name, 1, &error.to_string())
        }
        (_, written) => after_writing(&name, written),
    }
}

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

/// Another way to run a [`Program`], which a flag chooses.
pub struct Mode<'a> {
    /// The argument, like `--explain`.
    pub flag: &'a str,
    /// Completes the words "With --flag, ..." in the usage.
    pub effect: &'a str,
    /// Does the work, most likely by [`Program::solve`].
    pub run: &'a dyn Fn(&Program) -> ExitCode,
}

impl Program<'_> {
    /// Reads everything before it writes. Exits with 1 on a refusal, 2 on a wrong argument.
    pub fn run<T>(&self, read: ReadStep<T>, write: WriteStep<T>) -> ExitCode {
        self.run_with(read, write, &[])
    }

    /// As [`Self::run`], unless the arguments ask for one of the other `modes`.
    pub fn run_with<T>(&self, read: ReadStep<T>, write: WriteStep<T>, modes: &[Mode]) -> ExitCode {
        self.follow_arguments(modes).unwrap_or_else(|| self.solve(read, write))
    }

    /// `None` if there are no arguments.
    pub(crate) fn follow_arguments(&self, modes: &[Mode]) -> Option<ExitCode> {
        let mut chosen = None;
        for argument in env::args_os().skip(1) {
            match modes.iter().find(|mode| argument == mode.flag) {
                Some(mode) => chosen = Some(mode),
                None => return Some(self.show_usage(&argument, modes)),
            }
        }
        Some((chosen?.run)(self))
    }

    fn show_usage(&self, argument: &OsStr, modes: &[Mode]) -> ExitCode {
        let flags: String =
            modes.iter().map(|it| format!("\n\nWith {}, {}.", it.flag, it.effect)).collect();
        let usage = format!("usage: {} < input.txt\n\n{}{flags}", self.name, self.help);
        if argument == "--help" || argument == "-h" {
            return self.print(|output| output.line(&usage));
        }
        report(self.name, 2, &format!("unknown argument {argument:?}\n{usage}"))
    }

    /// Reads, then writes, whatever the arguments are.
    pub fn solve<T>(&self, read: ReadStep<T>, write: WriteStep<T>) -> ExitCode {
        let mut input = Reader::new(io::stdin().lock());
        let interactive = io::stdin().is_terminal();
        match read(&mut input).and_then(|problem| Ok((problem, input.finish(interactive)?))) {
            Ok((problem, leftover)) => {
                if let Some(leftover) = leftover {
                    report(self.name, 0, &format!("warning: {leftover}; ignoring the rest"));
                }
                self.print(|output| write(problem, output))
            }
            Err(error) => report(self.name, 1, &error.to_string()),
        }
    }

    fn print(&self, write: impl FnOnce(&mut Output) -> io::Result<()>) -> ExitCode {
        let mut output = Writer::new(io::stdout().lock());
        after_writing(self.name, write(&mut output).and_then(|()| output.finish()))
    }
}

fn after_writing(name: &str, written: io::Result<()>) -> ExitCode {
    match written {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            report(name, 1, &format!("cannot write the output: {cause}"))
        }
        _ => ExitCode::SUCCESS,
    }
}

fn report(name: &str, code: u8, message: &str) -> ExitCode {
    // `eprintln!` would panic on a closed stderr, where there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{name}: {message}");
    code.into()
}
