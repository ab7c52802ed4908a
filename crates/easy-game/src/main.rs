//! Reads the limit of an easy game and prints who wins.

use common::cli::Program;
use easy_game::{read, winner, MODES};
use std::process::ExitCode;

const HELP: &str = "\
Input:   K (1 to 10000000), the number that must not be passed.
Output:  Kali or Ringo, whoever wins with perfect play.
Example: echo 6 | easy-game   prints   Kali";

fn main() -> ExitCode {
    let program = Program { name: "easy-game", help: HELP };
    program.run_with(read, |limit, output| writeln!(output, "{}", winner(limit).name()), MODES)
}
