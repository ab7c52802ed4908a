//! Baseline for reading words: N, then N words; prints the one that comes last in a dictionary.
use std::io;

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    // Like the example, it makes a `String` of each word.
    let words = text.split_ascii_whitespace().skip(1).map(str::to_owned);
    println!("{}", words.fold(String::new(), String::max));
    Ok(())
}
