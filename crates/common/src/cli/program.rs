//! The strict layer, which checks all of the input before it prints.

use super::report::{conclude, say};
use super::{Input, Outcome, Output};
use crate::input::{Error, Reader};
use std::io::{self, IsTerminal};
use std::{env, ffi::OsStr, process::ExitCode};

const WRONG_ARGUMENT: u8 = 2;

/// Reads a problem.
pub type ReadStep<T> = fn(&mut Input) -> Result<T, Error>;
/// Writes its answer.
pub type WriteStep<T> = fn(T, &mut Output) -> io::Result<()>;

/// The strict form of [`run`](super::run): it prints nothing unless the whole input is valid.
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
        let mut usage = format!("usage: {} < input.txt\n\n{}", self.name, self.help);
        usage.extend(modes.iter().map(|it| format!("\n\nWith {}, {}.", it.flag, it.effect)));
        if argument == "--help" || argument == "-h" {
            return self.with_output(|output| Ok(writeln!(output, "{usage}")?));
        }
        say(self.name, &format!("unknown argument {argument:?}\n{usage}"));
        WRONG_ARGUMENT.into()
    }

    /// Reads, then writes, whatever the arguments are.
    pub fn solve<T>(&self, read: ReadStep<T>, write: WriteStep<T>) -> ExitCode {
        self.with_output(|output| {
            let mut input: Input = Reader::new(Box::new(io::stdin().lock()));
            let problem = read(&mut input)?;
            if let Some(leftover) = input.finish(io::stdin().is_terminal())? {
                say(self.name, &format!("warning: {leftover}; ignoring the rest"));
            }
            Ok(write(problem, output)?)
        })
    }

    /// Runs `work`, flushes what it wrote, and reports what went wrong.
    fn with_output(&self, work: impl FnOnce(&mut Output) -> Outcome) -> ExitCode {
        let mut output = Output::new(io::stdout());
        let outcome = work(&mut output);
        conclude(self.name, outcome, output.finish()).into()
    }
}
