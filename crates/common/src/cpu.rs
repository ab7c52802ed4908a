//! Newer instructions, chosen at run time because a judge passes no `target-cpu` flag.

/// Runs `work` compiled for AVX2, BMI, LZCNT and POPCNT if this processor has them.
///
/// Only inlined code uses those instructions, so mark the closure and the hot functions that it
/// calls with `#[inline(always)]`.
#[inline(always)]
pub fn accelerated<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        /// # Safety
        ///
        /// The processor must have all of these features.
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        unsafe fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: every feature that `with_avx2` enables was just detected.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}
