//! Reads N, then N words, and prints the word that comes last in a dictionary.

fn main() -> std::process::ExitCode {
    common::run(|input, output| {
        let mut last = String::new();
        for _ in 0..input.read::<usize>()? {
            last = last.max(input.read()?);
        }
        Ok(output.line(&last)?)
    })
}
