//! On Unix, `process::exit` runs the functions that were given to C's `atexit`.

use crate::cli::Outcome;
use std::{fs::File, io, os::fd::AsFd};

pub fn on_exit(callback: extern "C" fn()) -> Outcome {
    extern "C" {
        fn atexit(callback: extern "C" fn()) -> i32;
    }
    // SAFETY: the callback has the right type, and lives as long as the program.
    match unsafe { atexit(callback) } {
        0 => Ok(()),
        _ => Err("cannot arrange to flush the output at exit".into()),
    }
}

pub fn stdout_with_no_lock() -> io::Result<File> {
    io::stdout().as_fd().try_clone_to_owned().map(File::from)
}
