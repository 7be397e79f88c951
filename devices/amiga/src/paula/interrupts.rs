//! INTENA, INTREQ, and the level they put on the processor's interrupt lines.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::agnus::{Clock, NEVER};
use crate::custom::interrupt;

/// The processor's level for each bit of INTREQ. The top one can be set only by software.
pub const LEVELS: [u8; 15] = [1, 1, 1, 2, 3, 3, 3, 4, 4, 4, 4, 5, 5, 6, 6];

/// From a change in the registers to the processor seeing it.
const LINE_DELAY: Clock = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Interrupts {
    pub enabled: u16,
    pub requested: u16,
    /// The latest level, whether or not it has arrived.
    level: u8,
    /// The level on the processor's lines.
    pub arrived: u8,
    /// Levels on their way to the processor, with the moments they arrive.
    coming: VecDeque<(Clock, u8)>,
}

impl Interrupts {
    /// Follows a change of either register at `now`.
    pub fn update(&mut self, now: Clock) {
        let active = self.enabled & self.requested;
        let level = match active.checked_ilog2() {
            Some(bit) if self.enabled & interrupt::MASTER != 0 => LEVELS[bit.min(14) as usize],
            _ => 0,
        };
        if level != self.level {
            self.level = level;
            self.coming.push_back((now + LINE_DELAY, level));
        }
    }

    #[inline]
    pub fn next_arrival(&self) -> Clock {
        self.coming.front().map_or(NEVER, |&(arrival, _)| arrival)
    }

    /// The next level that has reached the processor by `now`, with the moment it did.
    #[inline]
    pub fn take_arrived(&mut self, now: Clock) -> Option<(Clock, u8)> {
        let (arrival, level) = self.coming.pop_front_if(|(arrival, _)| *arrival <= now)?;
        self.arrived = level;
        Some((arrival, level))
    }
}
