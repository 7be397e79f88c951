//! What bounds a script, and a submission's use of the computer.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// A check that has run for half an hour of the machine's time is taken to be stuck.
const FRAMES_IN_A_CHECK: u64 = 100_000;
pub const MAX_CALL_DEPTH: usize = 64;
/// Arrays, maps and closures within one another.
pub const MAX_NESTING: usize = 500;
/// Bytes of text in one value.
pub const MAX_TEXT: usize = 8 << 20;
/// Items in one value: as many as the largest chip RAM has bytes.
pub const MAX_ITEMS: usize = 1 << 21;

/// The limits that a script can change with `limit`.
#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    /// For one wait.
    pub frames: u64,
    /// For one wait.
    pub cycles: u64,
    /// The processor time that the script may take without running the program.
    pub seconds: u64,
}

impl Default for Timeouts {
    fn default() -> Self {
        Self { frames: 3000, cycles: 200_000_000, seconds: 4 }
    }
}

/// What `limit` was given.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewTimeouts {
    frames: Option<u64>,
    cycles: Option<u64>,
    seconds: Option<u64>,
}

impl Timeouts {
    pub fn change(&mut self, new: NewTimeouts) {
        self.frames = new.frames.unwrap_or(self.frames);
        self.cycles = new.cycles.unwrap_or(self.cycles);
        self.seconds = new.seconds.unwrap_or(self.seconds);
    }
}

/// What a submission may use. Passing a limit fails the check in which that happens.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// Processor cycles in one check.
    pub cycles: u64,
    /// Bytes printed in one check.
    pub output: u64,
    /// Bytes by which its files may have grown at any moment.
    pub disk: u64,
    /// File and device operations in one check.
    pub requests: u64,
    /// The computer's processor time for all of its builds and checks.
    pub seconds: u32,
}

impl Limits {
    pub const USUAL: Self = Self {
        cycles: 2_000_000_000,
        output: 1 << 20,
        disk: 16 << 20,
        requests: 250_000,
        seconds: 120,
    };
}

/// A submission's limits, with the moment from which its time counts.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub limits: Limits,
    /// In [`crate::Environment::processor_time`].
    pub began: Duration,
}

impl Allowance {
    /// The time limit, if it is over at `now`, as words that follow "the limit of".
    pub fn overtime(&self, now: Duration) -> Option<String> {
        let seconds = self.limits.seconds;
        let is_over = now.saturating_sub(self.began).as_secs() >= seconds.into();
        is_over.then(|| format!("{seconds} seconds for all checks"))
    }
}

/// What programs have used in one check.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub frames: u64,
    pub cycles: u64,
    pub printed: u64,
    pub requests: u64,
}

impl Usage {
    /// The limit that this is over, if any, as words that follow "the limit of".
    pub fn excess(&self, timeouts: Timeouts, limits: Option<Limits>) -> Option<String> {
        let frames = FRAMES_IN_A_CHECK.max(timeouts.frames);
        if self.frames > frames {
            return Some(format!("{frames} frames in one check"));
        }
        let limits = limits?;
        if self.cycles > limits.cycles {
            Some(format!("{} cycles in one check", limits.cycles))
        } else if self.requests > limits.requests {
            Some(format!("{} file and device operations in one check", limits.requests))
        } else {
            (self.printed > limits.output).then(|| format!("{} bytes of output", limits.output))
        }
    }
}
