//! Ties virtual time to the wall clock.

use std::time::Duration;

use trap15_host::SharedClock;
use trap15_machine::Ticks;

/// A run that has fallen further behind than this goes on from where it is, and does not race.
const MAX_LAG: Duration = Duration::from_millis(60);
/// The bounds of the time between two tries at a request that the host has yet to answer.
const SOONEST_RETRY: Duration = Duration::from_millis(1);
const LATEST_RETRY: Duration = Duration::from_millis(50);

pub(super) struct Pacer {
    clock: SharedClock,
    /// The wall time at which the machine's present is due.
    due: Duration,
    host_wait: Option<HostWait>,
}

#[derive(Clone, Copy)]
struct HostWait {
    since: Duration,
    retry_at: Duration,
}

impl Pacer {
    pub fn new(clock: SharedClock) -> Self {
        Self { due: clock.now(), clock, host_wait: None }
    }

    /// How long to wait before running on.
    pub fn wait(&self) -> Duration {
        let due = self.host_wait.map_or(self.due, |wait| wait.retry_at.max(self.due));
        due.saturating_sub(self.clock.now())
    }

    pub fn delay(&mut self, delay: Duration) {
        self.due = self.clock.now() + delay;
    }

    /// Accounts for `ticks` of virtual time, at `ticks_per_second` of wall time.
    pub fn advance(&mut self, ticks: Ticks, ticks_per_second: f64) {
        let now = self.clock.now();
        if now.saturating_sub(self.due) > MAX_LAG {
            self.due = now;
        }
        self.due += Duration::from_secs_f64(ticks as f64 / ticks_per_second);
    }

    /// The longer the host has taken, as over a file dialog, the less often it is asked again.
    pub fn wait_for_host(&mut self) {
        let now = self.clock.now();
        let since = self.host_wait.map_or(now, |wait| wait.since);
        let retry_at = now + ((now - since) / 8).clamp(SOONEST_RETRY, LATEST_RETRY);
        self.host_wait = Some(HostWait { since, retry_at });
    }

    pub fn end_host_wait(&mut self) {
        self.host_wait = None;
    }
}
