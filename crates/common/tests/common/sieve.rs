use common::sieve::Sieve;

fn naive_primes(limit: u32) -> Vec<u32> {
    let mut composite = vec![false; limit as usize + 1];
    let mut primes = Vec::new();
    for n in 2..=limit as usize {
        if !composite[n] {
            primes.push(n as u32);
            (n..=limit as usize).step_by(n).for_each(|multiple| composite[multiple] = true);
        }
    }
    primes
}

fn assert_agrees(limit: u32, primes: &[u32]) {
    let (sieve, expected) = (Sieve::new(limit), &primes[..primes.partition_point(|&p| p <= limit)]);
    assert!(
        sieve.primes().eq(expected.iter().copied()) && sieve.list() == expected,
        "limit {limit}"
    );
}

#[test]
fn agrees_at_every_small_limit() {
    // Past 131², where the second way of crossing off begins.
    let primes = naive_primes(18_000);
    for limit in 0..=18_000 {
        assert_agrees(limit, &primes);
    }
}

#[test]
fn agrees_on_every_number_up_to_five_million() {
    let sieve = Sieve::new(5_000_000);
    assert!((0..=5_000_000).filter(|&n| sieve.is_prime(n)).eq(naive_primes(5_000_000)));
}

#[test]
fn agrees_around_the_end_of_a_segment() {
    let end = 30 * (24 << 10);
    let primes = naive_primes(end + 70);
    for limit in end - 70..=end + 70 {
        assert_agrees(limit, &primes);
    }
}

#[test]
fn matches_published_prime_counts() {
    let counts = [
        (1_000_000, 78_498),
        (5_000_000, 348_513),
        (100_000_000, 5_761_455),
        (1_000_000_000, 50_847_534),
    ];
    for (limit, count) in counts {
        assert_eq!(Sieve::new(limit).primes().count(), count);
    }
}

#[test]
#[should_panic(expected = "beyond the sieve")]
fn does_not_guess_beyond_its_limit() {
    Sieve::new(100).is_prime(101);
}

#[test]
#[should_panic(expected = "beyond any sieve")]
fn a_slot_does_not_wrap() {
    Sieve::slot(1 << 30);
}

#[test]
fn each_number_has_its_slot_in_the_bytes() {
    let bytes = Sieve::new(1000).into_bytes();
    let is_set = |&n: &u32| bytes[Sieve::slot(n) as usize / 8] >> (Sieve::slot(n) % 8) & 1 == 1;
    assert!((0..=1000).filter(is_set).eq(naive_primes(1000)));
}
