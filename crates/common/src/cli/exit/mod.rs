//! Has a function called when the process ends, also by `process::exit` in any thread.

#[cfg(not(windows))]
mod on_unix;
#[cfg(windows)]
mod on_windows;

#[cfg(not(windows))]
pub use on_unix::{on_exit, stdout_with_no_lock};
#[cfg(windows)]
pub use on_windows::{on_exit, stdout_with_no_lock};

/// Ends at once a process that is ending already. Only this can still change its exit code.
pub fn change_code(code: u8) -> ! {
    #[cfg(any(unix, windows))] // Both have it.
    extern "C" {
        fn _exit(code: i32) -> !;
    }
    // SAFETY: it takes any code, and runs nothing more of this program.
    unsafe { _exit(code.into()) }
}
