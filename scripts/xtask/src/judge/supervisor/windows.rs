//! What Windows adds: a job object, which holds the program and all that it starts.

use crate::judge::job::Limits;
use anyhow::Result;
use process_wrap::std::{CommandWrap, JobObject};

/// Returns a note on the stack, which cannot be set from outside.
pub fn confine(command: &mut CommandWrap, _: Limits) -> Result<Option<String>> {
    command.wrap(JobObject);
    Ok(Some(
        "on Windows the stack is what the program was linked with, 1 MB unless it says".to_owned(),
    ))
}

/// There are none: they were stopped with the job.
pub fn stop_orphans() -> u64 {
    0
}
