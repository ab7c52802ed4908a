//! What Windows adds: a job object, which holds the program and all that it starts.

use crate::judge::{job::Limits, shell::CMD};
use anyhow::Result;
use process_wrap::std::{CommandWrap, JobObject};
use std::os::windows::process::CommandExt;
use std::process::{ChildStdout, Command, ExitStatus};

const STATUS_STACK_OVERFLOW: u32 = 0xC000_00FD;

/// The first of `words` is the program.
pub fn add_arguments(command: &mut Command, words: &[String]) {
    match words.split_last() {
        Some((script, start)) if start == CMD => command.args(&start[1..]).raw_arg(script),
        _ => command.args(&words[1..]),
    };
}

pub fn may_be_stack_overflow(status: ExitStatus) -> bool {
    status.code() == Some(STATUS_STACK_OVERFLOW.cast_signed())
}

/// Returns a note on the stack, which cannot be set from outside.
pub fn confine(command: &mut CommandWrap, _: Limits) -> Result<Option<String>> {
    command.wrap(JobObject);
    Ok(Some("its stack overflowed, and on Windows the linker sets the size of the stack".into()))
}

/// A pipe cannot be polled here.
pub fn stay_awake_for(_: &ChildStdout) -> bool {
    false
}

/// There are none: they were stopped with the job.
pub fn stop_orphans() -> u64 {
    0
}
