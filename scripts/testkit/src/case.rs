//! Generated cases, and how they reach the local judge.

use std::{env, fs, path::PathBuf};

/// An input and the oracle's answer.
pub struct Case {
    /// `GROUP/NAME`. The judge shows a row a group, but a row a case for `full-size`.
    pub name: String,
    /// The whole input.
    pub input: String,
    /// The whole output, without its last line break.
    pub answer: String,
}

/// Writes `.in` and `.out` files to the folder that the judge names in `JUDGE_CASES`.
pub fn export(cases: impl IntoIterator<Item = Case>) {
    let folder = env::var_os("JUDGE_CASES").expect("JUDGE_CASES should name a folder");
    for Case { name, input, answer } in cases {
        let path = PathBuf::from(&folder).join(format!("{name}.in"));
        assert!(!path.exists(), "two cases are named {name}");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, input).unwrap();
        fs::write(path.with_extension("out"), answer + "\n").unwrap();
    }
}
