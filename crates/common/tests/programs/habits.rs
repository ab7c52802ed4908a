//! What contestants write inside `run`. The argument chooses the habit.

#[macro_use]
extern crate common_print;

use common::*;
use std::{io::stdin, process::exit, thread};

mod helper {
    pub fn shout(number: u32) {
        print!("<");
        println!("{number}>",);
    }
}

fn search(depth: u32, output: &mut Output) -> Outcome<u32> {
    output.row([depth])?;
    if depth == 3 {
        write!(output, "found")?;
        exit(0);
    }
    search(depth + 1, output)
}

fn solve(input: &mut Input, output: &mut Output) -> Outcome {
    match std::env::args().nth(1).unwrap_or_default().as_str() {
        "exit" => println!("{}", search(1, output)?),
        "exit-in-a-thread" => {
            output.line("main")?;
            thread::spawn(|| exit(7)).join().expect("it does not panic");
        }
        "println" => {
            for number in 0..input.read()? {
                write!(output, "{number} ")?;
                helper::shout(number);
                // The argument writes first.
                println!("{:?}", output.row([number])?);
                println!();
            }
        }
        "thread" => {
            output.line("before")?;
            thread::spawn(|| println!("inside")).join().expect("it does not panic");
            output.line("after")?;
        }
        "race" => thread::scope(|scope| {
            scope.spawn(|| (0..20_000).for_each(|_| print!("x")));
            (0..300_000).try_for_each(|number| output.row([number]))
        })?,
        "ask" => {
            output.line("? 1")?;
            let first: u32 = input.read()?;
            print!("? {first} ");
            let second = input.line()?;
            output.row(["!", &second])?;
        }
        _ => {
            let mut line = String::new();
            stdin().read_line(&mut line)?;
            output.line(line.trim())?;
            while line.starts_with("mixed") && input.has_more()? {
                output.line(&format!("[{}]", input.line()?))?;
            }
        }
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    run(solve)
}
