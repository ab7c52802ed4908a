//! Reads N, then N pairs of signed numbers, and prints the sum of each pair.

fn main() -> std::process::ExitCode {
    common::run(|input, output| {
        input.read::<usize>()?;
        while input.has_more()? {
            let (a, b): (i64, i64) = input.read()?;
            output.row([a + b])?;
        }
        Ok(())
    })
}
