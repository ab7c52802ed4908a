//! The behaviour that every game's binary promises, checked on the real process.

use assert_cmd::{assert::Assert, Command};
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

/// A game's binary and one clean case for it.
pub struct Binary {
    /// Where Cargo built it.
    pub path: &'static str,
    /// The input, with LF line ends.
    pub input: &'static str,
    /// The exact output.
    pub output: &'static str,
}

impl Binary {
    /// Runs it to the end.
    pub fn run(&self, arguments: &[&str], input: impl Into<Vec<u8>>) -> Assert {
        Command::new(self.path).args(arguments).write_stdin(input).timeout(PATIENCE).assert()
    }

    /// What it prints for `input`, which must raise no complaint.
    pub fn stdout(&self, arguments: &[&str], input: &str) -> String {
        let run = self.run(arguments, input).success().stderr("");
        String::from_utf8(run.get_output().stdout.clone()).unwrap()
    }

    /// Requires exit 1, no output, and exactly this message.
    pub fn refuses(&self, input: &str, message: &str) {
        self.run(&[], input).code(1).stdout("").stderr(format!("{}: {message}\n", self.name()));
    }

    /// Checks the samples and everything that all games promise about input and output.
    pub fn keeps_the_contract(&self) {
        self.answers_the_samples();
        self.accepts_untidy_input();
        self.refuses_what_is_no_number();
        self.refuses_endless_input();
        self.warns_of_leftovers();
        self.describes_its_usage();
        self.ends_quietly_on_a_closed_pipe(&[], self.input);
        #[cfg(target_os = "linux")]
        {
            self.reports_a_full_disk();
            self.answers_a_terminal_at_once();
        }
    }

    /// The lines of `--explain`, checked to end with the ordinary answer, and to stop quietly.
    pub fn explanation(&self, input: &str) -> Vec<String> {
        let text = self.stdout(&["--explain"], input);
        assert!(text.ends_with(&format!("\n{}", self.stdout(&[], input))));
        self.ends_quietly_on_a_closed_pipe(&["--explain"], input);
        self.run(&["--explain"], input.replace(char::is_numeric, "x")).code(1).stdout("");
        text.lines().map(str::to_owned).collect()
    }

    /// Compiles the Rust program in `readme`, and requires the same output on all `inputs`.
    pub fn agrees_with(&self, readme: &str, inputs: impl IntoIterator<Item = String>) {
        let source = readme.split("```rust").nth(1).unwrap().split("```").next().unwrap();
        let folder = tempfile::tempdir().unwrap();
        let plain = folder.path().join("plain").with_extension(std::env::consts::EXE_EXTENSION);
        let mut rustc = Command::new("rustc");
        rustc.args(["--edition=2021", "-O", "-", "-o"]).arg(&plain).write_stdin(source);
        rustc.assert().success().stderr("");
        for input in inputs {
            let fast = self.stdout(&[], &input);
            Command::new(&plain).write_stdin(input).assert().success().stdout(fast);
        }
    }

    fn ends_quietly_on_a_closed_pipe(&self, arguments: &[&str], input: &str) {
        let mut child = self.spawn(arguments, Stdio::piped(), Stdio::piped());
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Assert::new(child.wait_with_output().unwrap()).success().stderr("");
    }

    fn name(&self) -> &str {
        Path::new(self.path).file_stem().unwrap().to_str().unwrap()
    }

    fn spawn(&self, arguments: &[&str], stdin: Stdio, stdout: Stdio) -> Child {
        let mut command = std::process::Command::new(self.path);
        command.args(arguments).stdin(stdin).stdout(stdout).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn answers_the_samples(&self) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../samples").join(self.name());
        let mut inputs: Vec<_> =
            fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
        inputs.retain(|path| path.extension() == Some("in".as_ref()));
        // A stress test with no reference saves an input with no answer.
        inputs.retain(|path| path.with_extension("out").exists());
        assert!(!inputs.is_empty());
        for input in inputs {
            let run = self.run(&[], fs::read(&input).unwrap()).success();
            let got = String::from_utf8_lossy(&run.get_output().stdout);
            let expected = fs::read_to_string(input.with_extension("out")).unwrap();
            assert!(got.split_whitespace().eq(expected.split_whitespace()), "{input:?}: {got}");
        }
    }

    fn accepts_untidy_input(&self) {
        let clean = self.input;
        let joined = |prefix: &str, gap: &str| -> String {
            clean.split_whitespace().flat_map(|number| [prefix, number, gap]).collect()
        };
        let mut forms = vec![
            clean.to_owned(),
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.trim_end().to_owned(),
            format!("{}\x1a", clean.trim_end()),
            format!("{clean}\x1a"),
            format!("\u{feff}{clean}"),
            format!("\n \n{clean}\n\n"),
            joined("+", " "),
            joined(&"0".repeat(50), " "),
        ];
        forms.extend(
            [" ", "\n", " \t\r\n\n", "\u{a0}", "\u{3000}", "\u{200b}"].map(|gap| joined("", gap)),
        );
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
            .map(|order| marked.encode_utf16().flat_map(order).collect());
        for form in forms.into_iter().map(String::into_bytes).chain(utf16) {
            self.run(&[], form).success().stdout(self.output).stderr("");
        }
    }

    fn refuses_what_is_no_number(&self) {
        let last_line = self.input.lines().count();
        let all_but_last = self.input.trim_end().trim_end_matches(|c: char| c.is_ascii_digit());
        let long = "9".repeat(5000);
        let cut_short = format!("\"{}\"...", &long[..24]);
        let mut tokens = vec![
            ("", "the end of the input".to_owned()),
            (&long, cut_short),
            ("1\0\x1b[", r#""1\0\u{1b}[""#.to_owned()),
        ];
        let words =
            ["예제", "-2", "3.0", "1,000", "+", "1e3", "4294967297", "18446744073709551617"];
        tokens.extend(words.map(|word| (word, format!("\"{word}\""))));
        for (token, found) in tokens {
            for (input, line) in
                [(token.to_owned(), 1), (format!("{all_but_last}{token}"), last_line)]
            {
                let run = self.run(&[], input).code(1).stdout("");
                let message = String::from_utf8_lossy(&run.get_output().stderr);
                assert!(
                    message.starts_with(&format!("{}: line {line}: expected ", self.name())),
                    "{message}"
                );
                assert!(message.ends_with(&format!(", found {found}\n")), "{message}");
                assert_eq!(message.lines().count(), 1);
            }
        }
    }

    fn refuses_endless_input(&self) {
        let mut child = self.spawn(&[], Stdio::piped(), Stdio::piped());
        let mut endless = self.input.as_bytes().chain(io::repeat(b'7'));
        io::copy(&mut endless, &mut child.stdin.take().unwrap()).unwrap_err();
        let run = Assert::new(child.wait_with_output().unwrap()).code(1).stdout("");
        assert!(run
            .get_output()
            .stderr
            .ends_with(b"expected at most 256 MiB of input, found more\n"));
    }

    fn warns_of_leftovers(&self) {
        let (name, line) = (self.name(), self.input.lines().count() + 1);
        let warning = format!(
            "{name}: warning: line {line}: expected the end of the input, found \"8\"; ignoring the rest\n"
        );
        self.run(&[], format!("{}8 9\n", self.input)).success().stdout(self.output).stderr(warning);
    }

    fn describes_its_usage(&self) {
        let help = self.stdout(&["--help"], "");
        let example = help.split_once("Example: echo ").unwrap().1.lines().next().unwrap();
        let (input, rest) = example.split_once('|').unwrap();
        assert_eq!(self.stdout(&[], input).trim(), rest.split_once("prints").unwrap().1.trim());

        let message = format!("{}: unknown argument \"--fast\"\n{help}", self.name());
        self.run(&["--fast"], "").code(2).stdout("").stderr(message);
    }

    #[cfg(target_os = "linux")]
    fn reports_a_full_disk(&self) {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        let mut child = self.spawn(&[], Stdio::piped(), full.into());
        child.stdin.take().unwrap().write_all(self.input.as_bytes()).unwrap();
        let run = Assert::new(child.wait_with_output().unwrap()).code(1);
        assert!(
            String::from_utf8_lossy(&run.get_output().stderr).contains("cannot write the output")
        );
    }

    #[cfg(target_os = "linux")]
    fn answers_a_terminal_at_once(&self) {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let child = self.spawn(&[], terminal.slave.into(), Stdio::piped());
        let mut keyboard = fs::File::from(terminal.master);
        keyboard.write_all(self.input.as_bytes()).unwrap();
        let (sender, receiver) = std::sync::mpsc::channel();
        std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
        let output = receiver.recv_timeout(PATIENCE).expect("it should not wait for Ctrl-D");
        Assert::new(output).success().stdout(self.output);
    }
}
