//! On Windows, `process::exit` skips `atexit`. It stops the other threads, and then cleans up the
//! fiber-local storage (FLS) of its own thread. So every thread gets a value there when it starts,
//! and the clean-up of that value calls the callback.

use crate::cli::Outcome;
use std::os::windows::io::{AsHandle, RawHandle};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::{fs::File, io, ptr, sync::OnceLock};

/// Windows' numbers.
const DLL_THREAD_ATTACH: u32 = 2;
const FLS_OUT_OF_INDEXES: u32 = u32::MAX;
const SYNCHRONIZE: u32 = 0x10_0000;
const WAIT_TIMEOUT: u32 = 0x102;

extern "system" {
    fn CloseHandle(handle: RawHandle) -> i32;
    fn FlsAlloc(clean_up: extern "system" fn(value: usize)) -> u32;
    fn FlsSetValue(key: u32, value: usize) -> i32;
    fn GetCurrentThreadId() -> u32;
    fn OpenThread(access: u32, inherit: i32, id: u32) -> RawHandle;
    fn WaitForSingleObject(handle: RawHandle, milliseconds: u32) -> u32;
}

static CALLBACK: OnceLock<extern "C" fn()> = OnceLock::new();
/// The id of the thread that called [`on_exit`].
static OWNER: AtomicU32 = AtomicU32::new(0);

/// Windows calls the functions in this section whenever a thread starts or ends.
#[link_section = ".CRT$XLY"]
static ON_THREAD_EVENT: extern "system" fn(usize, u32, usize) = on_thread_event;

/// `callback` is also called if this thread ends before the process.
pub fn on_exit(callback: extern "C" fn()) -> Outcome {
    // SAFETY: it reads a static. A volatile read keeps the linker from removing that.
    unsafe { ptr::read_volatile(&ON_THREAD_EVENT) };
    OWNER.store(this_thread(), SeqCst);
    CALLBACK.get_or_init(|| callback);
    match watch_this_thread() {
        true => Ok(()),
        false => Err("cannot arrange to flush the output at exit".into()),
    }
}

pub fn stdout_with_no_lock() -> io::Result<File> {
    io::stdout().as_handle().try_clone_to_owned().map(File::from)
}

extern "system" fn on_thread_event(_module: usize, event: u32, _reserved: usize) {
    if event == DLL_THREAD_ATTACH {
        watch_this_thread();
    }
}

/// Returns whether it succeeded.
fn watch_this_thread() -> bool {
    static KEY: OnceLock<u32> = OnceLock::new();
    // SAFETY: `clean_up` has the right type, and lives as long as the program.
    let key = *KEY.get_or_init(|| unsafe { FlsAlloc(clean_up) });
    // SAFETY: the key is valid. Only a value that is not 0 is cleaned up.
    key != FLS_OUT_OF_INDEXES && unsafe { FlsSetValue(key, 1) } != 0
}

/// This runs whenever a thread ends. While the owner runs on, the process is not ending.
extern "system" fn clean_up(_value: usize) {
    let Some(callback) = CALLBACK.get() else { return };
    let owner = OWNER.load(SeqCst);
    if owner == this_thread() || !is_running(owner) {
        callback();
    }
}

fn this_thread() -> u32 {
    // SAFETY: it only returns a number.
    unsafe { GetCurrentThreadId() }
}

fn is_running(thread: u32) -> bool {
    // SAFETY: the handle is used only if it is valid, and is closed once.
    unsafe {
        let handle = OpenThread(SYNCHRONIZE, 0, thread);
        if handle.is_null() {
            return false;
        }
        let state = WaitForSingleObject(handle, 0);
        CloseHandle(handle);
        state == WAIT_TIMEOUT
    }
}
