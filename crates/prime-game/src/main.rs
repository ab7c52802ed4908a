//! Reads the rounds of a prime game and prints who won.

use common::cli::Program;
use prime_game::{read, MODES};
use std::process::ExitCode;

const HELP: &str = "\
Input:   N (1 to 10000000), then N lines of two numbers (0 to 5000000): Daewoong's, Gyuseong's.
Output:  the verdict, in Korean.
Example: echo 2  2 3  5 4 | prime-game   prints   소수의 신 갓대웅";

fn main() -> ExitCode {
    let program = Program { name: "prime-game", help: HELP };
    program.run_with(read, |game, output| writeln!(output, "{}", game.verdict()), MODES)
}
