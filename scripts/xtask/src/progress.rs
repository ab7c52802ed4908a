//! A one-line status, shown only when stderr is a terminal.

use indicatif::{ProgressBar, ProgressFinish};
use std::time::Duration;

pub struct Progress {
    bar: ProgressBar,
    subject: String,
}

impl Progress {
    pub fn new(subject: &str) -> Self {
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        Self { bar, subject: subject.to_owned() }
    }

    pub fn step(&self, step: &str) {
        self.bar.set_message(format!("{}: {step}", self.subject));
    }
}
