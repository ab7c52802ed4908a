//! Sixteen 16-bit counters in four words. Even their total stays below 2¹⁶: nothing carries.

pub(crate) const LANES: usize = 16;
const ONES: u64 = 0x0001_0001_0001_0001;

/// One bit for each lane.
pub(crate) type Mask = u16;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Lanes([u64; 4]);

impl Lanes {
    /// 1 in the lanes of `mask`, and 0 in the others.
    #[inline(always)]
    pub fn ones(mask: Mask) -> Self {
        // The product has copies of four bits 15 apart, which puts one at the foot of each lane.
        let word = |first: u32| (u64::from(mask >> first & 15) * 0x2000_4000_8001) & ONES;
        Self([word(0), word(4), word(8), word(12)])
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> i32 {
        (self.0[lane / 4] >> (lane % 4 * 16)) as u16 as i32
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        for word in 0..4 {
            self.0[word] += other.0[word];
        }
    }

    /// The total of the lanes where `ones` has a 1.
    #[inline(always)]
    pub fn sum(self, ones: Self) -> i32 {
        let word = |index: usize| self.0[index] & (ones.0[index] * 0xffff);
        // The product adds all four lanes into the top one.
        ((word(0) + word(1) + word(2) + word(3)).wrapping_mul(ONES) >> 48) as i32
    }
}

/// The lanes from number `first` up, if the lowest has the number `start`.
#[inline(always)]
pub(crate) fn lanes_from(first: usize, start: usize) -> Mask {
    (u32::MAX << first.saturating_sub(start).min(LANES)) as Mask
}
