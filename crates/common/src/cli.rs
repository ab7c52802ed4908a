//! Runs a program on standard input and output. There are two layers over one reader and writer.
//!
//! - [`run`] is for a contest: read what you like, and write as you go.
//! - [`Program`] is the strict layer that the games use. It reads everything before it writes,
//!   warns of input that is left over, and has `--help`.

use crate::input::{Error, Reader};
use crate::output::Writer;
use std::io::{self, IsTerminal, StdinLock, StdoutLock, Write};
use std::{env, ffi::OsStr, path::PathBuf, process::ExitCode};

/// A reader on standard input.
pub type Input = Reader<StdinLock<'static>>;
/// A writer on standard output.
pub type Output = Writer<StdoutLock<'static>>;
/// What a solution returns, so that `?` works on any error in it.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
/// Reads a problem.
pub type ReadStep<T> = fn(&mut Input) -> Result<T, Error>;
/// Writes its answer.
pub type WriteStep<T> = fn(T, &mut Output) -> io::Result<()>;

/// Runs `solve` on standard input and output, and flushes what it wrote.
///
/// Any error that it returns becomes one line on stderr, and exit code 1. A closed pipe ends the
/// program quietly.
pub fn run(solve: impl FnOnce(&mut Input, &mut Output) -> Outcome) -> ExitCode {
    let path = PathBuf::from(env::args_os().next().unwrap_or_default());
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    with_output(&name, |output| solve(&mut Reader::new(io::stdin().lock()), output))
}

/// The strict form of [`run`]: it prints nothing unless the whole input is valid.
///
/// ```
/// use common::{cli::Program, input::Field};
///
/// let code = Program { name: "double", help: "Input: N." }.run_with(
///     |input| input.number(Field::new("N", 0, 99)),
///     |n, output| output.row([2 * n]),
///     &[],
/// );
/// assert_eq!(code, std::process::ExitCode::FAILURE, "this example is run with no input");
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
    /// Reads and then writes, unless the arguments ask for help or for one of the other `modes`.
    /// The exit code is 1 for input that is refused, and 2 for a wrong argument.
    pub fn run_with<T>(&self, read: ReadStep<T>, write: WriteStep<T>, modes: &[Mode]) -> ExitCode {
        let mut chosen = None;
        for argument in env::args_os().skip(1) {
            match modes.iter().find(|mode| argument == mode.flag) {
                Some(mode) => chosen = Some(mode),
                None => return self.show_usage(&argument, modes),
            }
        }
        chosen.map_or_else(|| self.solve(read, write), |mode| (mode.run)(self))
    }

    fn show_usage(&self, argument: &OsStr, modes: &[Mode]) -> ExitCode {
        let flags: String =
            modes.iter().map(|it| format!("\n\nWith {}, {}.", it.flag, it.effect)).collect();
        let usage = format!("usage: {} < input.txt\n\n{}{flags}", self.name, self.help);
        if argument == "--help" || argument == "-h" {
            return with_output(self.name, |output| Ok(output.line(&usage)?));
        }
        report(self.name, 2, &format!("unknown argument {argument:?}\n{usage}"))
    }

    /// Reads, then writes, whatever the arguments are.
    pub fn solve<T>(&self, read: ReadStep<T>, write: WriteStep<T>) -> ExitCode {
        with_output(self.name, |output| {
            let mut input = Reader::new(io::stdin().lock());
            let problem = read(&mut input)?;
            if let Some(leftover) = input.finish(io::stdin().is_terminal())? {
                report(self.name, 0, &format!("warning: {leftover}; ignoring the rest"));
            }
            Ok(write(problem, output)?)
        })
    }
}

/// Runs `work`, flushes what it wrote, and reports what went wrong.
fn with_output(name: &str, work: impl FnOnce(&mut Output) -> Outcome) -> ExitCode {
    let mut output = Writer::new(io::stdout().lock());
    // A write that failed in `work` fails again in `finish`, which tells it from other errors.
    match (work(&mut output), output.finish()) {
        (Err(error), written) if written.is_ok() || !error.is::<io::Error>() => {
            report(name, 1, &error.to_string())
        }
        (_, Err(cause)) if cause.kind() != io::ErrorKind::BrokenPipe => {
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
