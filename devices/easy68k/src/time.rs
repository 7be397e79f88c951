//! Units of the virtual clock.

use trap15_machine::{POLL_INTERVAL_MILLISECONDS, Ticks};

/// One tick is one instruction at the fast rate. Frames, samples and microseconds all divide this.
pub const SECOND: Ticks = 120_000_000;
pub const FRAME: Ticks = SECOND / 60;
pub const HUNDREDTH: Ticks = SECOND / 100;
pub const MILLISECOND: Ticks = SECOND / 1000;
pub const MICROSECOND: Ticks = SECOND / 1_000_000;

/// How long a port or socket that had nothing new is left alone.
pub const POLL_INTERVAL: Ticks = POLL_INTERVAL_MILLISECONDS * MILLISECOND;

pub const HUNDREDTHS_IN_A_DAY: u64 = 24 * 60 * 60 * 100;

/// About a thousand years. The clock stops here, so that adding to it cannot overflow.
pub const END: Ticks = 1 << 62;

/// The first multiple of `unit` after `clock`.
pub fn next_multiple(clock: Ticks, unit: Ticks) -> Ticks {
    (clock / unit + 1) * unit
}
