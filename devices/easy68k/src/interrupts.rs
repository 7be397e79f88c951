//! Interrupt requests and their sources. A request is latched until the processor takes it.

use serde::{Deserialize, Serialize};
use trap15_machine::Ticks;

use crate::time::MILLISECOND;

/// Windows has no shorter timer, so a game that asks for one was tuned to a slower rate.
const SHORTEST_INTERVAL: Ticks = 10 * MILLISECOND;

/// What the user does that can interrupt. Each device's are in the order of its task's bits.
#[derive(Clone, Copy, Debug)]
pub enum InputSource {
    KeyDown,
    KeyUp,
    MouseDown,
    MouseUp,
    MouseMove,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Timer {
    milliseconds: u32,
    due: Ticks,
}

/// Levels index the arrays and number the bits; level 0 is none.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Interrupts {
    pending: u8,
    source_levels: [u8; 5],
    timers: [Option<Timer>; 8],
}

impl Interrupts {
    pub fn request(&mut self, level: u8) {
        if (1..=7).contains(&level) {
            self.pending |= 1 << level;
        }
    }

    pub fn signal(&mut self, source: InputSource) {
        self.request(self.source_levels[source as usize]);
    }

    pub fn acknowledge(&mut self, level: u8) {
        self.pending &= !(1 << level);
    }

    pub fn is_pending(&self, level: u8) -> bool {
        self.pending & 1 << level != 0
    }

    /// The highest level that is requested, or 0.
    pub fn level(&self) -> u8 {
        self.pending.checked_ilog2().unwrap_or(0) as u8
    }

    /// Gives `level` to those of `sources` whose bit is set in `chosen`.
    pub fn assign(&mut self, sources: &[InputSource], chosen: u8, level: u8) {
        for (bit, source) in sources.iter().enumerate() {
            if chosen & 1 << bit != 0 && level <= 7 {
                self.source_levels[*source as usize] = level;
            }
        }
    }

    pub fn source_level(&self, source: InputSource) -> u8 {
        self.source_levels[source as usize]
    }

    /// Starts a level's timer afresh, or stops it if the interval is 0.
    pub fn set_timer(&mut self, level: u8, milliseconds: u32, now: Ticks) {
        if (1..=7).contains(&level) {
            let due = now + period(milliseconds);
            self.timers[usize::from(level)] =
                (milliseconds > 0).then_some(Timer { milliseconds, due });
        }
    }

    pub fn timer_interval(&self, level: u8) -> Option<u32> {
        self.timers[usize::from(level)].map(|timer| timer.milliseconds)
    }

    /// When a timer is next due.
    pub fn next_timer(&self) -> Option<Ticks> {
        self.timers.iter().flatten().map(|timer| timer.due).min()
    }

    pub fn fire_timers(&mut self, now: Ticks) {
        for (level, timer) in self.timers.iter_mut().enumerate().skip(1) {
            if let Some(timer) = timer.as_mut().filter(|timer| timer.due <= now) {
                let period = period(timer.milliseconds);
                timer.due += ((now - timer.due) / period + 1) * period;
                self.pending |= 1 << level;
            }
        }
    }
}

fn period(milliseconds: u32) -> Ticks {
    (Ticks::from(milliseconds) * MILLISECOND).max(SHORTEST_INTERVAL)
}
