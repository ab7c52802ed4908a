//! Has a function called when the process ends, also by `process::exit`.

type Callback = extern "C" fn();

#[cfg(not(windows))]
pub fn at_exit(callback: Callback) {
    extern "C" {
        fn atexit(callback: Callback) -> i32;
    }
    // SAFETY: the callback has the right type, and lives as long as the program.
    unsafe { atexit(callback) };
}

// There `process::exit` skips `atexit`, but it cleans up the values that are local to its thread.
#[cfg(windows)]
pub fn at_exit(callback: Callback) {
    extern "system" {
        fn FlsAlloc(clean_up: extern "system" fn(Callback)) -> u32;
        fn FlsSetValue(key: u32, local: Callback) -> i32;
    }
    extern "system" fn clean_up(callback: Callback) {
        callback();
    }
    // SAFETY: Windows hands the value to `clean_up` as it is.
    unsafe { FlsSetValue(FlsAlloc(clean_up), callback) };
}
