//! Ties virtual time to the wall clock.

use std::time::{Duration, Instant};

use trap15_machine::Ticks;

/// A run that has fallen further behind than this goes on from where it is, and does not race.
const MAX_LAG: Duration = Duration::from_millis(60);

pub(super) struct Pacer {
    /// The wall time at which the machine's present is due.
    due: Instant,
}

impl Pacer {
    pub fn new() -> Self {
        Self { due: Instant::now() }
    }

    /// How long to wait before running on.
    pub fn wait(&self) -> Duration {
        self.due.saturating_duration_since(Instant::now())
    }

    pub fn delay(&mut self, delay: Duration) {
        self.due = Instant::now() + delay;
    }

    /// Accounts for `ticks` of virtual time, at `ticks_per_second` of wall time.
    pub fn advance(&mut self, ticks: Ticks, ticks_per_second: f64) {
        let now = Instant::now();
        if now.saturating_duration_since(self.due) > MAX_LAG {
            self.due = now;
        }
        self.due += Duration::from_secs_f64(ticks as f64 / ticks_per_second);
    }
}
