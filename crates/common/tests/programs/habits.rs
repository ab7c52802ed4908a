//! What contestants write inside `run`. The argument chooses the habit.

#[macro_use]
extern crate common_print;

use common::*;
use std::io::{stdin, stdout, Write};
use std::{cell::RefCell, fmt, process::exit, sync::mpsc, thread};

mod helper {
    pub fn shout(number: u32) {
        print!("<");
        println!("{number}>",);
    }
}

/// The borrow must end with the macro, before `cell` does.
fn print_borrowed() {
    let cell = RefCell::new(5);
    {
        let inner = RefCell::new(4);
        print!("{}", inner.borrow())
    }
    println!("{}", cell.borrow())
}

struct Talkative;

impl fmt::Display for Talkative {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        println!("inner");
        formatter.write_str("outer")
    }
}

/// Returns when another thread has locked stdout for ever.
fn lose_stdout() {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let _lock = stdout().lock();
        sender.send(()).expect("main waits");
        loop {
            thread::park();
        }
    });
    receiver.recv().expect("the thread sends");
}

fn exit_in_a_thread() {
    thread::spawn(|| exit(7)).join().expect("it does not panic");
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
        "open" => {
            let name: String = input.read()?;
            output.line(&name)?;
            std::fs::File::open(name)?;
        }
        "exit" => println!("{}", search(1, output)?),
        "exit-in-a-thread" => {
            output.line("main")?;
            exit_in_a_thread();
        }
        "exit-while-main-holds-stdout" => {
            let _lock = stdout().lock();
            output.line("main")?;
            exit_in_a_thread();
        }
        "exit-while-a-thread-holds-stdout" => {
            write!(output, "1")?;
            print!("2");
            output.flush()?;
            write!(output, "3")?;
            lose_stdout();
            exit(0);
        }
        "exit-in-numbers" => output.numbers((1..).map(|n| if n < 4 { n } else { exit(0) }))?,
        "thread-ends" => {
            print!("1");
            write!(output, "2")?;
            thread::spawn(|| ()).join().expect("it does not panic");
        }
        "borrow" => print_borrowed(),
        "display" => {
            writeln!(output, "1 {Talkative}")?;
            println!("2 {Talkative}");
        }
        "locks" => thread::scope(|scope| {
            scope.spawn(|| {
                for _ in 0..5000 {
                    let _lock = stdout().lock();
                    println!("x");
                }
            });
            (0..5000).try_for_each(|_| {
                output.line("y")?;
                println!("z {Talkative}");
                Outcome::Ok(())
            })
        })?,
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
                output.line(format!("[{}]", input.line()?))?;
            }
        }
    }
    Ok(())
}

fn main() -> std::process::ExitCode {
    if std::env::args().any(|argument| argument == "read-on-a-thread") {
        let mut lock = stdout().lock();
        println!("ready");
        let mut number = 0;
        let read = || run(|input, _| Ok(input.read().map(|it: u32| number = it)?));
        let code = thread::scope(|scope| scope.spawn(read).join().expect("it does not panic"));
        writeln!(lock, "{number}").expect("stdout is open");
        return code;
    }
    run(solve)
}
