use common::memory::HugePage;
use std::alloc::{GlobalAlloc, Layout};

#[test]
fn blocks_are_aligned_and_disjoint_within_the_page_and_beyond() {
    static HEAP: HugePage = HugePage::new();
    let layouts = (0..200).map(|n| Layout::from_size_align(1 + n * 271, 1 << (n % 23)).unwrap());
    // SAFETY: no layout is empty, and each block is used within its size and freed once.
    unsafe {
        let blocks: Vec<_> = layouts.map(|layout| (HEAP.alloc(layout), layout)).collect();
        for (&(block, layout), mark) in blocks.iter().zip(0..) {
            assert!(!block.is_null() && block as usize % layout.align() == 0);
            block.write_bytes(mark, layout.size());
        }
        for (&(block, layout), mark) in blocks.iter().zip(0..) {
            assert!(std::slice::from_raw_parts(block, layout.size())
                .iter()
                .all(|&byte| byte == mark));
            HEAP.dealloc(block, layout);
        }
    }
}
