//! Feeds the reader and the naive one the same bytes.

#![no_main]

#[path = "../../tests/common/twin.rs"]
mod twin;

use common::input::Field;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [size, count, copies, narrow, a, b, c, d, bytes @ ..] = data else { return };
    let field = if narrow % 2 == 0 { Field::new("n", 0, u32::MAX) } else { Field::new("n", 1, 1_000_000) };
    // Copies let a short input cross the ends of chunks and buffers.
    let copies = if *copies < 240 { 1 } else { 10 * usize::from(*copies - 239) };
    let sizes = [usize::from(*size).pow(2) + 1, 0, usize::from(*size) + 1];
    let bytes = bytes.repeat(copies);
    twin::compare(&bytes, &sizes, usize::from(*count) * copies, field);
    if twin::is_comparable(&bytes) {
        twin::compare_calls(&bytes, &sizes, [*a, *b, *c, *d].into_iter().cycle().take(2000));
    }
});
