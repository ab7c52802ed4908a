//! Temporary folders. All are inside one folder, which is removed when the tool ends or is interrupted.

use anyhow::{Context, Result};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{fs, process, thread, time::Duration};
use tempfile::TempDir;

/// What shells report for Ctrl-C.
const INTERRUPTED: i32 = 130;

static ROOT: Mutex<Option<TempDir>> = Mutex::new(None);

/// Whoever holds this is in the middle of a change that Ctrl-C must not cut short.
static CHANGING: Mutex<()> = Mutex::new(());

pub fn folder() -> Result<TempDir> {
    let mut root = lock();
    let new = || TempDir::with_prefix("xtask-").context("cannot make a temporary folder");
    let old = root.take().map_or_else(new, Ok)?;
    Ok(TempDir::new_in(root.insert(old))?)
}

/// A program that cannot write seems to be wrong, so this is asked before any verdict.
pub fn ensure_room(bytes: usize) -> Result<()> {
    let folder = folder()?;
    let problem = format!("the disk that holds {} is full", std::env::temp_dir().display());
    fs::write(folder.path().join("room"), vec![1; bytes]).context(problem)
}

/// Runs `work`, and leaves no folder behind however it ends.
pub fn scoped<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    // This fails, harmlessly, where a signal is ignored on purpose, as under `nohup`.
    let _ = ctrlc::try_set_handler(|| {
        let _no_new_changes = CHANGING.lock();
        let _no_new_folders = remove_all();
        process::exit(INTERRUPTED)
    });
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    drop(remove_all());
    result.unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// Runs `work` to its end, even after Ctrl-C. The tool ends right after that.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _changing = CHANGING.lock();
    work()
}

fn remove_all() -> MutexGuard<'static, Option<TempDir>> {
    let mut guard = lock();
    if let Some(root) = guard.take() {
        // An interrupted compiler or program may still be writing for a moment.
        for _ in 0..100 {
            if fs::remove_dir_all(&root).is_ok() {
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
    guard
}

fn lock() -> MutexGuard<'static, Option<TempDir>> {
    ROOT.lock().unwrap_or_else(PoisonError::into_inner)
}
