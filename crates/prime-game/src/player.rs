//! The three rules, applied to one turn or to many at once.

use crate::table::Rule;

/// What a repeated prime costs.
const FINE: i64 = 1000;
/// What a player with fewer than three primes earns in place of the third-largest.
const FLAT_PAY: u32 = 1000;
/// Turns at the end of a batch: enough for three primes each, and an even number.
const LAST_FEW: usize = 16;

#[derive(Clone, Copy)]
pub struct Player {
    pub score: i64,
    // The three largest primes on record; 0 where there is none.
    largest: u32,
    second_largest: u32,
    pub third_largest: u32,
}

impl Player {
    pub const NEW: Self = Self { score: 0, largest: 0, second_largest: 0, third_largest: 0 };

    /// [`Rule::NotPrime`], `count` times, for the speaker's opponent.
    #[inline(always)]
    fn earn(&mut self, count: u32) {
        let pay = if self.third_largest == 0 { FLAT_PAY } else { self.third_largest };
        self.score += i64::from(count) * i64::from(pay);
    }

    /// [`Rule::Repeated`], `count` times, for the speaker.
    #[inline(always)]
    fn pay_fines(&mut self, count: u32) {
        self.score -= i64::from(count) * FINE;
    }

    /// [`Rule::Recorded`], for the speaker. A `prime` of 0 changes nothing.
    #[inline(always)]
    fn record(&mut self, prime: u32) {
        self.third_largest = prime.min(self.second_largest).max(self.third_largest);
        self.second_largest = prime.min(self.largest).max(self.second_largest);
        self.largest = prime.max(self.largest);
    }
}

/// Plays one turn.
pub fn play_turn(rule: Rule, number: u32, speaker: &mut Player, opponent: &mut Player) {
    match rule {
        Rule::NotPrime => opponent.earn(1),
        Rule::Repeated => speaker.pay_fines(1),
        Rule::Recorded => speaker.record(number),
    }
}

/// The same for up to a batch of whole rounds, in each of which `players[0]` speaks first. No
/// predictor can guess which rule comes next, so none is chosen by a branch.
#[inline(always)]
pub fn play_rounds(rules: &[Rule], numbers: &[u32], players: &mut [Player; 2]) {
    let (not_primes, repeats) = (count(rules, Rule::NotPrime), count(rules, Rule::Repeated));
    players[0].pay_fines(repeats[0]);
    players[1].pay_fines(repeats[1]);

    // Where no pay is due, the order of the turns does not matter. If the primes keep rising, the
    // last few settle the records, and so those go first: 3% on such input.
    let cut = rules.len().saturating_sub(if not_primes == [0, 0] { LAST_FEW } else { 0 });
    earn_and_record(&rules[cut..], &numbers[cut..], players);
    let (rules, numbers) = (&rules[..cut], &numbers[..cut]);
    if changes_a_record(rules, numbers, players) {
        earn_and_record(rules, numbers, players);
    } else {
        // While no record changes, neither does the pay.
        players[0].earn(not_primes[1]);
        players[1].earn(not_primes[0]);
    }
}

/// Turn by turn. Both rules are applied to each, and at least one of them to nothing.
#[inline(always)]
fn earn_and_record(rules: &[Rule], numbers: &[u32], players: &mut [Player; 2]) {
    // Copied, so that they stay in registers.
    let [mut first, mut second] = *players;
    for (rules, numbers) in rules.chunks_exact(2).zip(numbers.chunks_exact(2)) {
        second.earn((rules[0] == Rule::NotPrime).into());
        first.record(new_prime(rules[0], numbers[0]));
        first.earn((rules[1] == Rule::NotPrime).into());
        second.record(new_prime(rules[1], numbers[1]));
    }
    *players = [first, second];
}

/// Whether anyone says a prime that enters their three largest.
#[inline(always)]
fn changes_a_record(rules: &[Rule], numbers: &[u32], players: &[Player; 2]) -> bool {
    // A fold rather than `any`, since a loop with no early exit is vectorised.
    rules.chunks_exact(2).zip(numbers.chunks_exact(2)).fold(false, |any, (rules, numbers)| {
        let enters =
            |seat: usize| new_prime(rules[seat], numbers[seat]) > players[seat].third_largest;
        any | enters(0) | enters(1)
    })
}

/// `number` if it is to be recorded, and otherwise 0.
#[inline(always)]
fn new_prime(rule: Rule, number: u32) -> u32 {
    // Only `Recorded` has the upper bit. From a comparison, the compiler would make a branch.
    number & (rule as u32 >> 1).wrapping_neg()
}

/// How often `rule` applies to the first speaker, and to the second.
#[inline(always)]
fn count(rules: &[Rule], rule: Rule) -> [u32; 2] {
    // A round as one 16-bit word, and so 16 rounds to a vector.
    let mut counts = [0u16; 2];
    for round in rules.chunks_exact(2) {
        let both = u16::from_le_bytes([round[0] as u8, round[1] as u8]);
        counts[0] += u16::from(both & 0xff == rule as u16);
        counts[1] += u16::from(both >> 8 == rule as u16);
    }
    counts.map(u32::from)
}
