//! Notices a program that waits on the serial bus, where no drive will ever answer.

use serde::{Deserialize, Serialize};

/// A loop that comes round this fast does nothing but watch the lines.
const LONGEST_LOOP: u64 = 16;
/// A wait is over if the lines have not been watched for this many cycles.
const LONGEST_BREAK: u64 = 20_000;
/// About a second, and more than a 16-bit timeout counts.
const MOST_LOOKS: u32 = 100_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct SerialWait {
    /// The cycle of the last read of the port, unless it has been written since.
    last_read: Option<u64>,
    /// The cycle of the last read that followed straight on another, and how many have.
    last_look: u64,
    looks: u32,
}

impl SerialWait {
    pub fn read(&mut self, cycle: u64) {
        if self.last_read.replace(cycle).is_some_and(|last| cycle.abs_diff(last) <= LONGEST_LOOP) {
            let goes_on = cycle.abs_diff(self.last_look) <= LONGEST_BREAK;
            self.looks = if goes_on { self.looks.saturating_add(1) } else { 0 };
            self.last_look = cycle;
        }
    }

    pub fn written(&mut self) {
        self.last_read = None;
    }

    pub fn is_hopeless(&self) -> bool {
        self.looks >= MOST_LOOKS
    }
}
