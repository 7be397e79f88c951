//! The time that a drive's motor and head take.
//!
//! The hardware manual allows a drive 500 ms to spin up, 3 ms for a step and 15 ms to settle. Real
//! drives are quicker, and released programs rely on that, so these times are shorter too.

use serde::{Deserialize, Serialize};

use crate::agnus::Clock;

pub const MILLISECOND: Clock = 3547;

/// The disk takes as long to stop.
const SPIN_UP: Clock = 400 * MILLISECOND;
/// A step pulse that comes sooner after the last is lost.
const SHORTEST_STEP: Clock = MILLISECOND / 5;
/// Drives differ in whether they keep up with quicker steps.
const SAFE_STEP: Clock = 2 * MILLISECOND;
const SETTLING: Clock = 5 * MILLISECOND;

/// The default is a drive that has been left alone, whether its motor is on or off.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mechanics {
    /// When the disk reaches its speed, or comes to rest if the motor is off.
    steady_from: Clock,
    last_step: Option<Clock>,
    /// The last step pulse, taken or not, and how long after the step before it came.
    last_pulse: Option<(Clock, Clock)>,
}

impl Mechanics {
    /// A disk that has not yet stopped is back at speed the sooner.
    pub fn switch_motor(&mut self, now: Clock) {
        self.steady_from = now + SPIN_UP.saturating_sub(self.steady_from.saturating_sub(now));
    }

    /// Takes a step pulse, and says whether the head moves.
    pub fn step(&mut self, now: Clock) -> bool {
        let interval = self.since_step(now);
        self.last_pulse = Some((now, interval));
        if interval >= SHORTEST_STEP {
            self.last_step = Some(now);
        }
        interval >= SHORTEST_STEP
    }

    /// The time since the step before, if a pulse has come at this moment and too soon.
    pub fn hurried_step(&self, now: Clock) -> Option<Clock> {
        let (time, interval) = self.last_pulse?;
        (time == now && interval < SAFE_STEP).then_some(interval)
    }

    /// For a drive whose motor is on.
    pub fn is_up_to_speed(&self, now: Clock) -> bool {
        now >= self.steady_from
    }

    pub fn has_settled(&self, now: Clock) -> bool {
        self.since_step(now) >= SETTLING
    }

    fn since_step(&self, now: Clock) -> Clock {
        self.last_step.map_or(Clock::MAX, |step| now.saturating_sub(step))
    }
}
