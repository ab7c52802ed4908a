//! Reads the cards of a divide game and prints every player's score.

use common::{cli::Program, memory::HugePage};
use divide_game::{read, MODES};
use std::process::ExitCode;

// The table and the cards take about 2 MiB, which would otherwise be 500 page faults.
#[global_allocator]
static HEAP: HugePage = HugePage::new();

const HELP: &str = "\
Input:   N (1 to 1000000), then N distinct cards (1 to 1000000).
Output:  each player's score, in input order.
Example: echo 3  3 4 12 | divide-game   prints   1 1 -2";

fn main() -> ExitCode {
    let program = Program { name: "divide-game", help: HELP };
    program.run_with(read, |deal, output| output.numbers(deal.into_scores()), MODES)
}
