//! The limits of a run: the problem's, with a language's allowance, unless the user gives others.

use super::{builder::Builder, job::Limits};
use crate::settings::{Allowance, Language};

struct Limit {
    value: u64,
    /// How a language's allowance has led to it, like `2000 × 3 + 2000 ms`.
    sum: Option<String>,
}

impl Limit {
    fn new(stated: u64, given: Option<u64>, allowance: Option<Allowance>, unit: &str) -> Self {
        match (given, allowance) {
            (Some(value), _) => Self { value, sum: None },
            (None, None) => Self { value: stated, sum: None },
            (None, Some(Allowance { times, plus })) => {
                let times = times.unwrap_or(1.0);
                let value = ((stated as f64 * times) as u64).saturating_add(plus);
                Self { value, sum: Some(format!("{stated} × {times} + {plus} {unit}")) }
            }
        }
    }
}

/// The limits in force, and the table's heading, which shows them.
pub fn limits(builder: &Builder, language: Option<&Language>) -> (Limits, String) {
    let Builder { problem, options, judge } = builder;
    let (more_time, more_memory) = language.map_or((None, None), |it| (it.time, it.memory));
    let time = Limit::new(problem.settings.time_limit_ms, options.time_limit, more_time, "ms");
    let memory = Limit::new(builder.stated_memory_mb(), options.memory_limit, more_memory, "MB");
    let (time_ms, memory_mb) = (time.value, memory.value);

    let mut heading = format!("{} ({time_ms} ms, {memory_mb} MB)", problem.name);
    let sums = Vec::from_iter([time.sum, memory.sum].into_iter().flatten());
    if let Some(language) = language.filter(|_| !sums.is_empty()) {
        heading += &format!(", since {} gets {}", language.title, sums.join(" and "));
    }
    if options.quick {
        heading += ", Cargo's dev build: this is not the submission, and may be slower";
    }
    (Limits { time_ms, memory_mb, stack_mb: judge.stack_mb.unwrap_or(memory_mb) }, heading)
}
