use common::memory::{grow, HugePage};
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

#[test]
fn zeroed_blocks_are_zero_even_after_others_were_freed() {
    static HEAP: HugePage = HugePage::new();
    let layout = Layout::new::<[u8; 700_000]>();
    for _ in 0..5 {
        // SAFETY: the layout is not empty, and each block is used within its size and freed once.
        unsafe {
            let block = HEAP.alloc_zeroed(layout);
            assert!(std::slice::from_raw_parts(block, layout.size()).iter().all(|&byte| byte == 0));
            block.write_bytes(7, layout.size());
            HEAP.dealloc(block, layout);
        }
    }
}

#[test]
fn a_block_keeps_its_contents_as_it_grows_out_of_the_page_and_shrinks() {
    static HEAP: HugePage = HugePage::new();
    let mut layout = Layout::new::<u64>();
    // SAFETY: no layout is empty, and the block is used within its size and freed once.
    unsafe {
        let mut block = HEAP.alloc(layout);
        for (size, mark) in [1000, 500, 1 << 20, 3 << 20, 9 << 20, 8].into_iter().zip(1..) {
            block.write_bytes(mark, layout.size());
            block = HEAP.realloc(block, layout, size);
            let kept = std::slice::from_raw_parts(block, layout.size().min(size));
            assert!(block as usize % 8 == 0 && kept.iter().all(|&byte| byte == mark));
            layout = Layout::from_size_align(size, 8).unwrap();
        }
        HEAP.dealloc(block, layout);
    }
}

#[test]
fn growing_keeps_what_was_there() {
    for length in [3, 4, 5000, 300_000] {
        let (mut bytes, mut naive) = (vec![1, 2, 3], vec![1, 2, 3]);
        grow(&mut bytes, length, 9);
        naive.resize(length, 9);
        assert_eq!(bytes, naive);
    }
}
