//! An allocator for programs whose time goes on page faults.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PAGE: usize = 2 << 20;

/// Hands out the first 2 MiB from one huge page, which costs one fault instead of 512, and
/// never reuses them. The rest comes from the system. Without huge pages it works as usual.
///
/// ```
/// #[global_allocator]
/// static HEAP: common::memory::HugePage = common::memory::HugePage::new();
/// assert_eq!(vec![1u32; 1000].iter().sum::<u32>(), 1000);
/// ```
pub struct HugePage {
    // Twice the size, so that it holds an aligned page wherever it is loaded.
    space: UnsafeCell<[u8; 2 * PAGE]>,
    used: AtomicUsize,
}

// SAFETY: `used` gives each byte of `space` to at most one caller.
unsafe impl Sync for HugePage {}

impl HugePage {
    /// An allocator with nothing handed out, for a `static`.
    #[allow(clippy::new_without_default)] // Too large to build on a stack.
    pub const fn new() -> Self {
        Self { space: UnsafeCell::new([0; 2 * PAGE]), used: AtomicUsize::new(0) }
    }

    fn page(&self) -> *mut u8 {
        let space = self.space.get().cast::<u8>();
        space.wrapping_add((space as usize).wrapping_neg() % PAGE)
    }
}

// SAFETY: blocks of the page are aligned, in bounds and disjoint. All others are `System`'s.
unsafe impl GlobalAlloc for HugePage {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let start = |used: usize| (used + layout.align() - 1) & !(layout.align() - 1);
        let end = |used: usize| start(used).checked_add(layout.size());
        let fits = |&end: &usize| end <= PAGE && layout.align() <= PAGE;
        let Ok(used) = self.used.fetch_update(Relaxed, Relaxed, |used| end(used).filter(fits))
        else {
            return System.alloc(layout);
        };
        #[cfg(target_os = "linux")]
        if used == 0 {
            extern "C" {
                fn madvise(start: *mut u8, length: usize, advice: i32) -> i32;
            }
            const MADV_HUGEPAGE: i32 = 14;
            // Only a hint: it changes no contents, and a refusal does no harm.
            madvise(self.page(), PAGE, MADV_HUGEPAGE);
        }
        self.page().add(start(used))
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if (block as usize).wrapping_sub(self.page() as usize) >= PAGE {
            System.dealloc(block, layout);
        }
    }
}
