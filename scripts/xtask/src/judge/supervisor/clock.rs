//! The clock of a dialogue: how long the program has worked, and for how long nothing has happened.

use std::time::{Duration, Instant};

/// How much longer than the time limit both sides may be quiet.
const EXTRA_QUIET: Duration = Duration::from_secs(2);
/// A runtime like Java's ticks while it waits. So less than a hundredth of a processor is no work.
const IDLE_SHARE: u32 = 100;

pub struct Clock {
    pub longest_quiet: Duration,
    last_activity: Instant,
    /// The number of messages, and the processor time of both sides together, at that moment.
    messages: usize,
    work: Duration,
}

impl Clock {
    pub fn new(time_limit: Duration, now: Instant) -> Self {
        let longest_quiet = time_limit.saturating_add(EXTRA_QUIET);
        Self { longest_quiet, last_activity: now, messages: 0, work: Duration::ZERO }
    }

    /// Takes the totals so far. Returns whether neither side has spoken or worked for too long.
    pub fn is_stalled(&mut self, messages: usize, work: Duration, now: Instant) -> bool {
        let has_worked = work.saturating_sub(self.work) >= self.longest_quiet / IDLE_SHARE;
        if messages > self.messages || has_worked {
            *self = Self { last_activity: now, messages, work, ..*self };
        }
        now - self.last_activity > self.longest_quiet
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second at which a dialogue with a limit of 2 s stalls, if it goes on at these rates.
    fn stalls_at(messages_a_second: usize, work_ms_a_second: u64) -> Option<u64> {
        let start = Instant::now();
        let mut clock = Clock::new(Duration::from_secs(2), start);
        (1..100).find(|&second| {
            let work = Duration::from_millis(second * work_ms_a_second);
            let now = start + Duration::from_secs(second);
            clock.is_stalled(second as usize * messages_a_second, work, now)
        })
    }

    #[test]
    fn speaking_and_slow_work_keep_it_going_and_ticking_does_not() {
        assert_eq!([stalls_at(0, 0), stalls_at(0, 3)], [Some(5), Some(5)]);
        assert_eq!([stalls_at(1, 0), stalls_at(0, 20)], [None, None]);
    }
}
