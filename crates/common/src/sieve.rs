//! A sieve of Eratosthenes on a wheel of 30.
//!
//! Of every 30 numbers, only 8 are not multiples of 2, 3 or 5. They are the *spokes* of the wheel,
//! and each has one bit, called its *slot*. So one byte stands for 30 numbers. The other numbers
//! share some slots that are always 0, except that 2, 3 and 5 have their own.

use crate::{cpu::accelerated, memory::grow};
use std::array::from_fn;

const SPOKES: [u32; 8] = [1, 7, 11, 13, 17, 19, 23, 29];
const SPOKE_SET: u32 = 1 << 1 | 1 << 7 | 1 << 11 | 1 << 13 | 1 << 17 | 1 << 19 | 1 << 23 | 1 << 29;
/// Bytes before the wheel. Only the bits of 2, 3 and 5 are set there.
const HEAD: usize = 1024;
/// Below this, ANDing a prime's pattern over every byte beats visiting its multiples.
const DENSE: u32 = 128;
/// Bytes in one pattern: longer fits more primes in a pass, but costs more to draw.
const PATTERN: usize = 8 << 10;
/// Bytes that all other primes cross off before moving on, sized for L1.
const SEGMENT: usize = 24 << 10;

/// The primes up to a limit.
///
/// ```
/// let sieve = common::sieve::Sieve::new(20);
/// assert!(sieve.is_prime(19) && !sieve.is_prime(9));
/// assert!(sieve.primes().eq([2, 3, 5, 7, 11, 13, 17, 19]));
/// ```
pub struct Sieve {
    bytes: Vec<u8>,
    limit: u32,
}

impl Sieve {
    /// The highest limit.
    pub const MAX_LIMIT: u32 = 1_000_000_000;

    /// Sieves `0..=limit`. Panics above 10⁹. O(limit log log limit) time, `limit / 30` bytes.
    pub fn new(limit: u32) -> Self {
        assert!(limit <= Self::MAX_LIMIT, "the sieve's limit is too large");
        let root = f64::from(limit).sqrt() as u32;
        let factors = Self::primes_from_seven(root);
        let (dense, sparse) = factors.split_at(factors.partition_point(|&prime| prime < DENSE));

        // Every number on the wheel starts as a prime. The spare bytes let each factor finish its
        // last period.
        let length = limit as usize / 30 + 1;
        let spare = root as usize + 8;
        let mut bytes = Vec::new();
        grow(&mut bytes, HEAD + length + spare, u8::MAX);
        let (head, wheel) = bytes.split_at_mut(HEAD);
        accelerated(
            #[inline(always)]
            || cross_off_dense(&mut wheel[..length], dense),
        );
        cross_off_sparse(wheel, length, sparse);
        head.fill(0);
        wheel[length..].fill(0);

        let mut sieve = Self { bytes, limit };
        sieve.set(1, false);
        // The first three are not on the wheel, and a dense prime has crossed itself off.
        [2, 3, 5].iter().chain(dense).for_each(|&prime| sieve.set(prime, true));
        // The last byte stands for some numbers above the limit.
        (limit + 1..30 * length as u32).for_each(|number| sieve.set(number, false));
        // `primes` reads eight bytes at a time.
        sieve.bytes.truncate((HEAD + length + 7) / 8 * 8);
        sieve
    }

    /// The primes from 7 to `limit`, from a smaller sieve.
    fn primes_from_seven(limit: u32) -> Vec<u32> {
        if limit < 7 {
            return Vec::new();
        }
        let smaller = Self::new(limit);
        (7..=limit).step_by(2).filter(|&number| smaller.is_prime(number)).collect()
    }

    fn set(&mut self, n: u32, is_prime: bool) {
        let slot = Self::slot(n);
        let (byte, bit) = (&mut self.bytes[slot as usize / 8], 1 << (slot % 8));
        *byte = if is_prime { *byte | bit } else { *byte & !bit };
    }

    /// Whether `n` is prime. Panics above the limit. Constant time.
    pub fn is_prime(&self, n: u32) -> bool {
        assert!(n <= self.limit, "{n} is beyond the sieve");
        let slot = Self::slot(n);
        self.bytes[slot as usize / 8] >> (slot % 8) & 1 != 0
    }

    /// The bit of [`Self::into_bytes`] that tells whether `n` is prime. A prime shares it with no
    /// other number. It takes no table and no branch, so a loop of calls is vectorised.
    ///
    /// Panics from 2³⁰, which is above any limit.
    #[inline(always)]
    pub fn slot(n: u32) -> u32 {
        assert!(n < 1 << 30, "the number is beyond any sieve");
        // By luck, each spoke times 8/30 rounds down to the index of that spoke.
        let spoke = n * 4 / 15;
        let on_wheel = SPOKE_SET >> (n - spoke / 8 * 30) & 1 != 0;
        // The other numbers are spread over the head, so that writes do not wait for each other.
        let in_head = if n < 6 { n } else { n % HEAD as u32 * 8 };
        if on_wheel {
            spoke + 8 * HEAD as u32
        } else {
            in_head
        }
    }

    /// The table, lowest bit first.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The same as collecting [`Self::primes`], but with no branch for each, and over twice as fast.
    pub fn list(&self) -> Vec<u32> {
        // For each value of a byte, the spokes of its set bits come first.
        let spokes_in: [[u32; 8]; 256] = from_fn(|byte| {
            let mut set_bits = (0..8).filter(|bit| byte >> bit & 1 != 0);
            from_fn(|_| SPOKES[set_bits.next().unwrap_or(0)])
        });
        accelerated(
            #[inline(always)]
            || {
                let count: usize = self.bytes.iter().map(|byte| byte.count_ones() as usize).sum();
                let (mut primes, mut next) = (vec![0; count + 8], count.min(3));
                primes[..3].copy_from_slice(&[2, 3, 5]);
                for (turn, &byte) in self.bytes[HEAD..].iter().enumerate() {
                    // All eight are written, and the next byte overwrites the extra ones.
                    let numbers = spokes_in[usize::from(byte)].map(|it| 30 * turn as u32 + it);
                    primes[next..][..8].copy_from_slice(&numbers);
                    next += byte.count_ones() as usize;
                }
                primes.truncate(count);
                primes
            },
        )
    }

    /// The primes in rising order, in time linear in the table.
    #[inline(always)]
    pub fn primes(&self) -> impl Iterator<Item = u32> + '_ {
        // Eight bytes at a time, so that the end of a word is rarely mispredicted.
        let (mut start, mut bits) = (0, u64::from(self.bytes[0]));
        std::iter::from_fn(move || {
            while bits == 0 {
                start += 8;
                bits = u64::from_le_bytes(self.bytes.get(start..start + 8)?.try_into().ok()?);
            }
            let bit = bits.trailing_zeros();
            bits &= bits - 1;
            Some(match start.checked_sub(HEAD) {
                Some(byte) => (byte as u32 + bit / 8) * 30 + SPOKES[bit as usize % 8],
                None => bit,
            })
        })
    }
}

/// The multiples of a prime: eight bits that repeat every `prime` bytes of the wheel.
struct Period {
    length: usize,
    /// Each of the eight bits is hit once in a period: in this byte.
    bytes: [u16; 8],
}

impl Period {
    fn new(prime: u32) -> Self {
        let mut bytes = [0; 8];
        for slot in SPOKES.map(|spoke| prime * spoke * 4 / 15) {
            bytes[slot as usize % 8] = (slot / 8) as u16;
        }
        Self { length: prime as usize, bytes }
    }

    /// Crosses off every whole period in `bytes`, and returns how many bytes they cover.
    #[inline(always)]
    fn cross_off(&self, bytes: &mut [u8]) -> usize {
        let mut covered = 0;
        for period in bytes.chunks_exact_mut(self.length) {
            for (bit, byte) in self.bytes.into_iter().enumerate() {
                period[usize::from(byte)] &= !(1 << bit);
            }
            covered += self.length;
        }
        covered
    }
}

/// Draws a few primes at a time into a short pattern, and tiles the wheel with it.
#[inline(always)]
fn cross_off_dense(wheel: &mut [u8], mut primes: &[u32]) {
    let mut pattern = [0; PATTERN];
    while !primes.is_empty() {
        let (mut length, mut count) = (1, 0);
        while count < primes.len() && length * primes[count] as usize <= PATTERN {
            length *= primes[count] as usize;
            count += 1;
        }
        let pattern = &mut pattern[..PATTERN / length * length];
        pattern.fill(u8::MAX);
        for &prime in &primes[..count] {
            Period::new(prime).cross_off(pattern);
        }
        for tile in wheel.chunks_mut(pattern.len()) {
            tile.iter_mut().zip(&*pattern).for_each(|(byte, keep)| *byte &= keep);
        }
        primes = &primes[count..];
    }
}

/// Crosses off each prime's multiples, from the period that holds its square.
fn cross_off_sparse(wheel: &mut [u8], length: usize, primes: &[u32]) {
    let start = |prime: u32| (prime / 30 * prime) as usize;
    let mut walks: Vec<_> =
        primes.iter().map(|&prime| (Period::new(prime), start(prime))).collect();
    for segment in (0..length).step_by(SEGMENT) {
        let end = length.min(segment + SEGMENT);
        for (period, next) in walks.iter_mut().filter(|walk| walk.1 < end) {
            *next += period.cross_off(&mut wheel[*next..end + period.length - 1]);
        }
    }
}
