//! Reads the limit of an easy game and prints who wins.

use common::cli::Program;
use std::process::ExitCode;

const HELP: &str = "\
Input:   K (1 to 10000000), the number that must not be passed.
Output:  Kali or Ringo, whoever wins with perfect play.
Example: echo 6 | easy-game   prints   Kali";

fn main() -> ExitCode {
    let program = Program { name: "easy-game", help: HELP };
    #[cfg(feature = "explain")]
    if let Some(code) = program.explain(easy_game::read, easy_game::explain::write) {
        return code;
    }
    program.run(easy_game::read, |limit, output| output.line(easy_game::winner(limit).name()))
}
