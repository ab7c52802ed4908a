//! Sixteen counters side by side, in a form that compiles to vector instructions.

pub(crate) const LANES: usize = 16;
/// One bit for each lane.
pub(crate) type Mask = u16;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Lanes(pub [i16; LANES]);

impl Lanes {
    /// 1 in the lanes of `mask`, and 0 in the others.
    #[inline(always)]
    pub fn ones(mask: Mask) -> Self {
        // Opaque, or the compiler turns the comparisons into shifts, which have no vector form.
        let bits = std::hint::black_box(&BITS);
        let mut lanes = Self::default();
        for (lane, bit) in lanes.0.iter_mut().zip(bits) {
            *lane = i16::from(mask & bit != 0);
        }
        lanes
    }

    #[inline(always)]
    pub fn add(&mut self, other: Self) {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane];
        }
    }

    #[inline(always)]
    pub fn sum(self, mask: Mask) -> i32 {
        let ones = Self::ones(mask);
        (0..LANES).map(|lane| i32::from(self.0[lane]) * i32::from(ones.0[lane])).sum()
    }
}

/// The lanes from `first` up.
#[inline(always)]
pub(crate) fn lanes_from(first: usize) -> Mask {
    (u32::MAX << first.min(LANES)) as Mask
}

static BITS: [Mask; LANES] =
    [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768];
