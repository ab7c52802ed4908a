//! The game as a ledger, one row a turn.

use crate::{read_turns, Game, Rule, NUMBER};
use common::cli::Output;
use common::explain::{table, Column};
use common::input::{Error, Reader};
use common::sieve::Sieve;
use std::io::{self, Read};

const NAMES: [&str; 2] = ["Daewoong", "Gyuseong"];
const COLUMNS: [Column; 6] = [
    Column::Right("Round"),
    Column::Left("Speaker"),
    Column::Right("Says"),
    Column::Left("What happens"),
    Column::Right(NAMES[0]),
    Column::Right(NAMES[1]),
];

/// Reads and keeps every number, since nothing may be printed before all input is known to be good.
pub fn read(input: &mut Reader<impl Read>) -> Result<Vec<u32>, Error> {
    let mut turns = Vec::new();
    read_turns(input, |numbers| turns.extend(numbers))?;
    Ok(turns)
}

/// Writes the ledger, both totals and the verdict.
pub fn write(turns: Vec<u32>, output: &mut Output) -> io::Result<()> {
    let factors: &Vec<u32> = &Sieve::new(f64::from(NUMBER.max).sqrt() as u32).primes().collect();
    table(output, COLUMNS, || {
        let mut game = Game::new(NUMBER.max);
        turns.iter().enumerate().map(move |(turn, &number)| row(&mut game, turn, number, factors))
    })?;

    let mut game = Game::new(NUMBER.max);
    game.play(&turns);
    let [daewoong, gyuseong] = game.scores();
    output.line(format!("\nTotals: {} {daewoong}, {} {gyuseong}", NAMES[0], NAMES[1]))?;
    output.line(game.verdict())
}

fn row(game: &mut Game, turn: usize, number: u32, factors: &[u32]) -> [String; 6] {
    let (speaker, opponent) = (turn % 2, 1 - turn % 2);
    let before = game.scores();
    let rule = game.say(number);
    let after = game.scores();
    let change = |player: usize| format!("{} {:+}", NAMES[player], after[player] - before[player]);
    let what = match rule {
        Rule::Recorded => "new prime: recorded".to_owned(),
        Rule::Repeated => format!("repeated prime: {}", change(speaker)),
        Rule::NotPrime => {
            let factor = factors.iter().find(|&factor| number > 1 && number % factor == 0);
            let proof = factor.map_or(String::new(), |f| format!(" ({f} x {})", number / f));
            let basis = match game.third_largest(opponent) {
                Some(_) => "his third-largest prime",
                None => "having under three primes",
            };
            format!("not prime{proof}: {}, {basis}", change(opponent))
        }
    };
    let [daewoong, gyuseong] = after.map(|score| score.to_string());
    [
        (turn / 2 + 1).to_string(),
        NAMES[speaker].to_owned(),
        number.to_string(),
        what,
        daewoong,
        gyuseong,
    ]
}
