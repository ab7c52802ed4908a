//! Fresh memory costs a fault for every 4 KiB that is touched. Here are two ways to take fewer.
//!
//! Both only give Linux a hint. Elsewhere, or if it declines, they work the same without the gain.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PAGE: usize = 2 << 20;
const SMALL_PAGE: usize = 4 << 10;

/// Linux's numbers for `madvise`.
const USE_HUGE_PAGES: i32 = 14;
const MAP_NOW: i32 = 23;

/// Lengthens `bytes` with copies of `value`, and has all their pages mapped in one system call.
/// Panics if `bytes` is already longer than `length`. For 333 KB it saves 0.1 ms.
pub fn grow(bytes: &mut Vec<u8>, length: usize, value: u8) {
    bytes.reserve_exact(length.checked_sub(bytes.len()).expect("it only grows"));
    let spare = bytes.spare_capacity_mut();
    let skipped = spare.as_ptr().align_offset(SMALL_PAGE);
    if let Some(pages) = spare.get_mut(skipped..).filter(|pages| pages.len() > SMALL_PAGE) {
        // SAFETY: these are the vector's own pages, and mapping them changes no contents.
        unsafe { advise(pages.as_mut_ptr().cast(), pages.len(), MAP_NOW) };
    }
    bytes.resize(length, value);
}

/// # Safety
///
/// The caller must own the `length` bytes from `start`, and `advice` must not change them.
#[allow(unused_variables)] // Other systems have no use for them.
unsafe fn advise(start: *mut u8, length: usize, advice: i32) {
    #[cfg(target_os = "linux")]
    {
        extern "C" {
            fn madvise(start: *mut u8, length: usize, advice: i32) -> i32;
        }
        // SAFETY: the caller keeps the contract, and a refusal does no harm.
        unsafe { madvise(start, length, advice) };
    }
}

/// Hands out the first 2 MiB from one huge page, which costs one fault instead of 512, and
/// never reuses them. The rest comes from the system.
/// To use it, write `#[global_allocator] static HEAP: HugePage = HugePage::new();`.
pub struct HugePage {
    /// Twice the size, so that it holds an aligned page wherever it is loaded.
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

    fn holds(&self, block: *mut u8) -> bool {
        (block as usize).wrapping_sub(self.page() as usize) < PAGE
    }

    /// The next block of the page, if it fits.
    fn take(&self, layout: Layout) -> Option<*mut u8> {
        let used = self.used.load(Relaxed);
        let start = (used + layout.align() - 1) & !(layout.align() - 1);
        let end =
            start.checked_add(layout.size()).filter(|&end| end.max(layout.align()) <= PAGE)?;
        // If another thread has just taken a block, this one comes from the system.
        self.used.compare_exchange(used, end, Relaxed, Relaxed).ok()?;
        if used == 0 {
            // SAFETY: the page lies in `space`, and this advice changes no contents.
            unsafe { advise(self.page(), PAGE, USE_HUGE_PAGES) };
        }
        Some(self.page().wrapping_add(start))
    }
}

// SAFETY: blocks of the page are aligned, in bounds and disjoint. All others are `System`'s.
unsafe impl GlobalAlloc for HugePage {
    /// # Safety
    ///
    /// `layout` must not be empty.
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the contract, which is `System`'s too.
        self.take(layout).unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    /// # Safety
    ///
    /// `layout` must not be empty.
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above. The page starts as zeros, and no block of it is handed out twice.
        self.take(layout).unwrap_or_else(|| unsafe { System.alloc_zeroed(layout) })
    }

    /// # Safety
    ///
    /// As for [`Self::dealloc`], and `size` must make a layout that is not empty.
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: a block outside the page came from `System`, which can grow it without a copy.
        // One inside is copied to a new block, as far as the shorter of the two goes.
        unsafe {
            if !self.holds(block) {
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(size));
            }
            moved
        }
    }

    /// # Safety
    ///
    /// `block` must have come from this allocator, with this `layout`.
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.holds(block) {
            // SAFETY: a block outside the page came from `System`, with this layout.
            unsafe { System.dealloc(block, layout) };
        }
    }
}
