//! The three rules, applied to one turn or to many at once.

use crate::table::Rule;

/// What a repeated prime costs.
const FINE: i64 = 1000;
/// What a player with fewer than three primes earns in place of the third-largest.
const FLAT_PAY: u32 = 1000;
/// A batch that pays nobody is cut into parts of this many turns, and a part that changes no record
/// is skipped. Shorter parts waste the vectors, and longer ones are skipped less often. It is even.
const PART: usize = 128;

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
    fn earn(&mut self, count: u32) {
        let pay = if self.third_largest == 0 { FLAT_PAY } else { self.third_largest };
        self.score += i64::from(count) * i64::from(pay);
    }

    /// [`Rule::Repeated`], `count` times, for the speaker.
    fn pay_fines(&mut self, count: u32) {
        self.score -= i64::from(count) * FINE;
    }

    /// [`Rule::Recorded`], for the speaker. A `prime` of 0 changes nothing.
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

/// Plays up to a batch of whole rounds. `players[0]` speaks first in each round.
#[inline(always)]
pub fn play_rounds(rules: &[Rule], numbers: &[u32], players: &mut [Player; 2]) {
    let (not_primes, repeats) = (count(rules, Rule::NotPrime), count(rules, Rule::Repeated));
    players[0].pay_fines(repeats[0]);
    players[1].pay_fines(repeats[1]);

    // The order of the turns matters only if someone is paid, and the pay changes on the way.
    if not_primes == [0, 0] {
        record_from_the_end(rules, numbers, players);
    } else if changes_a_record(rules, numbers, players) {
        earn_and_record(rules, numbers, players);
    } else {
        players[0].earn(not_primes[1]);
        players[1].earn(not_primes[0]);
    }
}

/// Plays turn by turn. Every turn both pays and records, but with a 0 where a rule does not apply.
/// A branch would be slower, because the processor cannot guess which rule comes next.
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

/// For turns that pay nobody, so that any order will do. From the end, even rising primes change
/// the records only once, which saves an eighth of the time on such input.
#[inline(always)]
fn record_from_the_end(rules: &[Rule], numbers: &[u32], players: &mut [Player; 2]) {
    for (rules, numbers) in rules.rchunks(PART).zip(numbers.rchunks(PART)) {
        if changes_a_record(rules, numbers, players) {
            earn_and_record(rules, numbers, players);
        }
    }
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
fn new_prime(rule: Rule, number: u32) -> u32 {
    // Only `Recorded` has the upper bit, so the mask is all ones for it, and 0 for the others.
    // The compiler would turn a comparison into a branch.
    number & (rule as u32 >> 1).wrapping_neg()
}

/// How often `rule` applies to the first speaker, and to the second.
#[inline(always)]
fn count(rules: &[Rule], rule: Rule) -> [u32; 2] {
    // A round is read as one 16-bit word, so one vector holds 16 rounds.
    let mut counts = [0u16; 2];
    for round in rules.chunks_exact(2) {
        let both = u16::from_le_bytes([round[0] as u8, round[1] as u8]);
        counts[0] += u16::from(both & 0xff == rule as u16);
        counts[1] += u16::from(both >> 8 == rule as u16);
    }
    counts.map(u32::from)
}
