//! The passes of the odd primes along one row, whose entry `i` stands for the odd number `2i + 1`.
//!
//! That number times a prime `p` has the index `i × p + p / 2`, so a pass pairs the entries, in
//! order, with every `p`-th one. A prime is *large* for a row if its square lies beyond the end.

use std::{cell::Cell, ops::Add, ops::Range};

/// The length of a row's head, whose multiples are counted in 32 bits. A later entry stands for a
/// number above 4,096, which has fewer than 255 multiples up to a million.
const HEAD: usize = 2048;
/// Pairs between two checks for the end of a pass.
const STEP: usize = 8;

/// The passes of all large primes, in both directions at once. The row must hold only 1 and 0.
///
/// It adds each entry to its multiples by a large prime. It returns, for each entry, how many of
/// those multiples were cards. No number has two large prime factors, so no entry is reached twice,
/// and the loops can be swapped: 78,000 passes of a few pairs each become 500 long loops.
/// Doing both directions at once saves about a tenth of the program's user time.
#[inline(always)]
pub fn large_primes(row: &mut [u8], primes: &[u32]) -> Vec<u32> {
    let mut large = &primes[small(primes, row.len()).count()..];
    let mut cards_found = Vec::with_capacity(HEAD / 4);
    for (index, number) in (1..).step_by(2).enumerate() {
        let highest = (2 * row.len() - 1) / number;
        large = &large[..large.partition_point(|&prime| prime as usize <= highest)];
        if large.is_empty() {
            break;
        }
        // The loop is compiled twice. The copy that adds 0 only reads, which saves up to 6%.
        cards_found.push(match row[index] {
            0 => add_and_count(row, number, large, 0),
            _ => add_and_count(row, number, large, 1),
        });
    }
    cards_found
}

/// Adds `term` to the multiples of `number` by `primes`, and returns the sum of what they were.
#[inline(always)]
fn add_and_count(row: &mut [u8], number: usize, primes: &[u32], term: u8) -> u32 {
    let mut count = 0;
    let mut visit = |&prime: &u32| {
        let multiple = &mut row[number * prime as usize / 2];
        count += u32::from(*multiple);
        *multiple += term;
    };
    let chunks = primes.chunks_exact(STEP);
    chunks.remainder().iter().for_each(&mut visit);
    chunks.for_each(|primes| primes.iter().for_each(&mut visit));
    count
}

/// Adds each entry to its multiples by the small primes. No number has more than 240 divisors.
#[inline(always)]
pub fn small_primes_up(row: &mut [u8], primes: &[u32]) {
    let row = Cell::from_mut(row).as_slice_of_cells();
    for prime in small(primes, row.len()) {
        // In rising order, so that what reaches `n × p` goes on to `n × p²`.
        let pairs = 0..pair_count(row.len(), prime);
        pass(row, row, prime, pairs, Order::Rising, |divisor, multiple| add(multiple, divisor));
    }
}

/// Adds to each entry its multiples by the small primes, given what [`large_primes`] counted.
/// The sums for the head of the row do not fit in bytes, so they are returned instead.
#[inline(always)]
pub fn small_primes_down(row: &mut [u8], by_large_primes: &[u32], primes: &[u32]) -> Vec<u32> {
    let mut sums: Vec<u32> = row.iter().take(HEAD).map(|&is_card| is_card.into()).collect();
    sums.iter_mut().zip(by_large_primes).for_each(|(sum, count)| *sum += count);
    let row = Cell::from_mut(row).as_slice_of_cells();
    let head = Cell::from_mut(&mut sums[..]).as_slice_of_cells();
    for prime in small(primes, row.len()) {
        // In falling order, so that what comes from `n × p²` goes on to `n`.
        let all = pair_count(row.len(), prime);
        let (from_head, within_head) = (all.min(HEAD), pair_count(head.len(), prime));
        // The pairs lie in the tail, then reach from the head to the tail, then lie in the head.
        pass(row, row, prime, from_head..all, Order::Falling, add);
        pass(head, row, prime, within_head..from_head, Order::Falling, add);
        pass(head, head, prime, 0..within_head, Order::Falling, add);
    }
    sums
}

/// Those of `primes` that are not large for a row of `length`.
fn small(primes: &[u32], length: usize) -> impl Iterator<Item = usize> + '_ {
    primes.iter().map(|&prime| prime as usize).take_while(move |prime| prime * prime < 2 * length)
}

/// How many entries have their multiple by `prime` within a row of `length`.
fn pair_count(length: usize, prime: usize) -> usize {
    (length + prime / 2) / prime
}

fn add<T: Copy + Add<Output = T>>(sum: &Cell<T>, term: &Cell<impl Copy + Into<T>>) {
    sum.set(sum.get() + term.get().into());
}

#[derive(Clone, Copy)]
enum Order {
    Rising,
    Falling,
}

/// Calls `visit` on each of the `entries` of `divisors`, and on its multiple by `prime`.
///
/// Both slices are first cut to start at the first pair. Then, for the prime 3:
///
/// ```text
/// divisors    a     b     c     d
/// multiples   a . . b . . c . . d
/// ```
#[inline(always)]
fn pass<D, M>(
    divisors: &[D],
    multiples: &[M],
    prime: usize,
    entries: Range<usize>,
    order: Order,
    visit: impl Fn(&D, &M),
) {
    let first_multiple = entries.start * prime + prime / 2;
    let multiples = multiples.get(first_multiple..).unwrap_or_default();
    let divisors = &divisors[entries];

    // Most pairs go in chunks of `STEP`, which are unrolled and need no bounds check for each pair.
    let chunk_count = divisors.len().min(multiples.len() / prime) / STEP;
    let (chunked_divisors, last_divisors) = divisors.split_at(chunk_count * STEP);
    let (chunked_multiples, last_multiples) = multiples.split_at(chunk_count * STEP * prime);
    let chunks =
        chunked_divisors.chunks_exact(STEP).zip(chunked_multiples.chunks_exact(STEP * prime));

    let visit_pair =
        |at: usize, divisors: &[D], multiples: &[M]| visit(&divisors[at], &multiples[at * prime]);
    let last_pairs = 0..last_divisors.len();
    match order {
        Order::Rising => {
            for (divisors, multiples) in chunks {
                (0..STEP).for_each(|at| visit_pair(at, divisors, multiples));
            }
            last_pairs.for_each(|at| visit_pair(at, last_divisors, last_multiples));
        }
        Order::Falling => {
            last_pairs.rev().for_each(|at| visit_pair(at, last_divisors, last_multiples));
            for (divisors, multiples) in chunks.rev() {
                (0..STEP).rev().for_each(|at| visit_pair(at, divisors, multiples));
            }
        }
    }
}
