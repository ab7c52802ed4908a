//! Commands as the user types them: for `sh`, or on Windows for `cmd`.

use anyhow::{bail, Result};

/// A command with none of these is started directly, so that no shell is measured with it.
const SYNTAX: &[char] = &['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '~', '=', '\n'];
/// The last word after these must reach `cmd` exactly as it is, because it has its own quoting.
pub const CMD: [&str; 3] = ["cmd", "/S", "/C"];

/// What to start for the command `line`, followed by `arguments`.
pub fn words(line: &str, arguments: &[String]) -> Result<Vec<String>> {
    let mut unquoted = line.split('"').step_by(2);
    if cfg!(windows) && unquoted.any(|part| part.contains(SYNTAX)) {
        let script = format!("\"{line} {}\"", join(arguments.iter().map(String::as_str))?);
        return Ok(CMD.map(String::from).into_iter().chain([script]).collect());
    }
    let words = match split(line) {
        _ if cfg!(unix) && line.contains(SYNTAX) => {
            let rest = if arguments.is_empty() { "" } else { " \"$@\"" };
            ["sh", "-c", &format!("{line}{rest}"), "sh"].map(String::from).into()
        }
        Some(words) if !words.is_empty() => words,
        _ => bail!("the command `{line}` is empty, or leaves a quote open"),
    };
    Ok([words, arguments.to_vec()].concat())
}

/// On Windows a backslash is part of a path.
pub fn split(line: &str) -> Option<Vec<String>> {
    shlex::split(&if cfg!(windows) { line.replace('\\', "\\\\") } else { line.to_owned() })
}

/// A line that this system's shell reads back as `words`.
pub fn join<'a>(words: impl Iterator<Item = &'a str>) -> Result<String> {
    match cfg!(windows) {
        true => Ok(Vec::from_iter(words.map(quoted_for_windows)).join(" ")),
        false => Ok(shlex::try_join(words)?),
    }
}

/// Both `cmd` and PowerShell read `""` inside quotes as one quote.
fn quoted_for_windows(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "-_.:/\\".contains(it)) {
        return word.to_owned();
    }
    // A program reads backslashes in pairs, but only before a quote.
    let parts = word.split('"').map(|part| {
        let backslashes = &part[part.trim_end_matches('\\').len()..];
        format!("\"{part}{backslashes}\"")
    });
    parts.collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn windows_gets_double_quotes_only_where_it_needs_them() {
        for (word, quoted) in [
            (r"target\judge\1.in", r"target\judge\1.in"),
            (r#""P (x86)\a.exe" x"#, r#""""P (x86)\a.exe"" x""#),
            (r"my folder\", r#""my folder\\""#),
            ("", r#""""#),
        ] {
            assert_eq!(super::quoted_for_windows(word), quoted);
        }
    }
}
