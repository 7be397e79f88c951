//! Notices a script that goes on computing and no longer runs its program.
//!
//! A count of steps cannot do that: one step may take a nanosecond, or go over a whole picture or
//! array. The thread's own processor time does not depend on how busy the computer is.

use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

/// Reading the processor time is a system call.
const TIME_BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub struct Watchdog {
    last_look: Instant,
    /// The first look since the program last ran.
    idle_since: Option<ThreadTime>,
}

impl Watchdog {
    pub fn new() -> Self {
        Self { last_look: Instant::now(), idle_since: None }
    }

    pub fn reset(&mut self) {
        self.idle_since = None;
    }

    /// Whether the script has had more than `seconds` since the last reset. If so, the next check
    /// starts afresh.
    pub fn has_run_out(&mut self, seconds: u64) -> bool {
        if self.last_look.elapsed() < TIME_BETWEEN_LOOKS {
            return false;
        }
        self.last_look = Instant::now();
        self.idle_since.get_or_insert_with(ThreadTime::now);
        self.idle_since.take_if(|since| since.elapsed().as_secs() >= seconds).is_some()
    }
}
