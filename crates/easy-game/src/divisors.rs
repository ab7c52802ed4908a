//! Lists divisors without trial division.

pub struct Divisors {
    // A prime factor of each odd number `2i + 1`, or 0 if it is not composite.
    factor: Vec<u16>,
    list: Vec<u32>,
}

impl Divisors {
    pub fn new(limit: u32) -> Self {
        let mut factor = vec![0; limit as usize / 2 + 1];
        for odd in (3..=f64::from(limit).sqrt() as usize).step_by(2) {
            // No smaller prime has marked it, so it is a prime itself.
            if factor[odd / 2] == 0 {
                let multiples = factor[odd * odd / 2..].iter_mut().step_by(odd);
                multiples.for_each(|entry| *entry = odd as u16);
            }
        }
        Self { factor, list: Vec::new() }
    }

    /// The divisors of `number`, which is from 1 to the limit, in no particular order.
    pub fn of(&mut self, number: u32) -> &[u32] {
        self.list.clear();
        self.list.extend((0..=number.trailing_zeros()).map(|twos| 1 << twos));
        let mut rest = number >> number.trailing_zeros();
        while rest > 1 {
            let prime = match self.factor[rest as usize / 2] {
                0 => rest,
                factor => factor.into(),
            };
            // Each further power multiplies the divisors that the last one added.
            let added = self.list.len();
            while rest % prime == 0 {
                rest /= prime;
                for index in self.list.len() - added..self.list.len() {
                    self.list.push(self.list[index] * prime);
                }
            }
        }
        &self.list
    }
}
