//! Work on other threads. Most of its time goes to waiting for a command.

use std::sync::Mutex;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::{num::NonZero, panic::resume_unwind};

/// Parsing recurses as deep as the user's code and macros nest. Windows gives `main` only 1 MB.
const STACK_BYTES: usize = 256 << 20;

pub fn on_a_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    together(|| (), work).1
}

/// Does two things at once.
pub fn together<A, B: Send>(
    first: impl FnOnce() -> A,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    thread::scope(|scope| {
        let second = spawn(scope, second);
        (first(), second.join().unwrap_or_else(|panic| resume_unwind(panic)))
    })
}

/// Does `work` on each of `items`, with one thread for each processor.
pub fn side_by_side<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let items = Mutex::new(items);
    let next = || items.lock().expect("an iterator does not panic").next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get) {
            spawn(scope, || std::iter::from_fn(next).for_each(&work));
        }
    });
}

fn spawn<'a, T: Send + 'a>(
    scope: &'a Scope<'a, '_>,
    work: impl FnOnce() -> T + Send + 'a,
) -> ScopedJoinHandle<'a, T> {
    let thread = thread::Builder::new().stack_size(STACK_BYTES);
    thread.spawn_scoped(scope, work).expect("the system can start a thread")
}
