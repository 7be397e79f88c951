//! What bounds a script's waits, and a submission's use of the computer.

use std::path::PathBuf;
use std::time::Instant;

/// A check that has run for half an hour of the machine's time is taken to be stuck.
const FRAMES_IN_A_CHECK: u64 = 100_000;
/// The depth of calls, the bytes of text in one value, and the items in it: as many as the most chip
/// RAM has bytes.
pub const MOST_CALLS: usize = 64;
pub const MOST_TEXT: usize = 8 << 20;
pub const MOST_ITEMS: usize = 1 << 21;

/// How long one wait may last.
#[derive(Clone, Copy, Debug)]
pub struct Waits {
    pub frames: u64,
    pub cycles: u64,
    /// The processor time that the script may take without running the program.
    pub seconds: u64,
}

impl Default for Waits {
    fn default() -> Self {
        Self { frames: 3000, cycles: 200_000_000, seconds: 4 }
    }
}

/// What `limit` was given.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewWaits {
    frames: Option<u64>,
    cycles: Option<u64>,
    seconds: Option<u64>,
}

impl Waits {
    pub fn change(&mut self, new: NewWaits) {
        self.frames = new.frames.unwrap_or(self.frames);
        self.cycles = new.cycles.unwrap_or(self.cycles);
        self.seconds = new.seconds.unwrap_or(self.seconds);
    }
}

// What a submission may use. Passing one fails the check in which that happens.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Limits {
    /// The processor cycles that a submission may use in one check
    #[arg(long = "max-cycles", value_name = "N", default_value_t = Self::USUAL.cycles)]
    pub cycles: u64,
    /// The bytes that a submission may print in one check
    #[arg(long = "max-output", value_name = "BYTES", default_value_t = Self::USUAL.output)]
    pub output: u64,
    /// The bytes that a submission may write to files
    #[arg(long = "max-disk", value_name = "BYTES", default_value_t = Self::USUAL.disk)]
    pub disk: u64,
    /// The file and device operations that a submission may ask for in one check
    #[arg(long = "max-requests", value_name = "N", default_value_t = Self::USUAL.requests)]
    pub requests: u64,
    /// The real time that all of a submission's checks may take
    #[arg(long = "max-seconds", value_name = "N", default_value_t = Self::USUAL.seconds)]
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

/// A scratch folder from which a submission's programs come, and which they cannot leave.
#[derive(Clone, Debug)]
pub(super) struct Confinement {
    pub folder: PathBuf,
    pub limits: Limits,
    pub began: Instant,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Spent {
    pub frames: u64,
    pub cycles: u64,
    pub printed: u64,
    pub requests: u64,
}

impl Spent {
    /// The limit that this is over, if any, as words that follow "the limit of".
    pub(super) fn excess(&self, waits: Waits, confinement: Option<&Confinement>) -> Option<String> {
        let frames = FRAMES_IN_A_CHECK.max(waits.frames);
        if self.frames > frames {
            return Some(format!("{frames} frames in one check"));
        }
        let Confinement { limits, began, .. } = confinement?;
        if self.cycles > limits.cycles {
            Some(format!("{} cycles in one check", limits.cycles))
        } else if began.elapsed().as_secs() >= limits.seconds.into() {
            // Drawing and file tasks cost the host far more time than they cost the program.
            Some(format!("{} seconds for all checks", limits.seconds))
        } else if self.requests > limits.requests {
            Some(format!("{} file and device operations in one check", limits.requests))
        } else {
            (self.printed > limits.output).then(|| format!("{} bytes of output", limits.output))
        }
    }
}
