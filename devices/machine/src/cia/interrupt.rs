//! The interrupt control register. A flag reaches the pin a cycle after it is set, or two cycles
//! after it is enabled.

use serde::{Deserialize, Serialize};

const SOURCES: u8 = 0x1F;
const REQUEST: u8 = 0x80;
const SETS_MASK: u8 = 0x80;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct InterruptControl {
    flags: u8,
    mask: u8,
    /// A bit for each of the next two cycles in which a request arrives, the next one lowest.
    requests: u8,
    /// A bit for each of the last three cycles in which the register was read, the latest lowest.
    reads: u8,
    pub pin: InterruptPin,
}

impl InterruptControl {
    pub fn flags(&self) -> u8 {
        self.flags
    }

    pub fn mask(&self) -> u8 {
        self.mask
    }

    pub fn is_settled(&self) -> bool {
        self.requests == 0 && self.reads == 0
    }

    pub fn was_just_read(&self) -> bool {
        self.reads & 1 != 0
    }

    pub fn tick(&mut self, now: u64) {
        // A read clears the request bit one cycle later than the flags.
        if self.reads & 0b10 != 0 {
            self.flags &= !REQUEST;
        }
        self.pass_request(now);
        self.requests >>= 1;
        self.reads = self.reads << 1 & 0b110;
    }

    pub fn pass_request(&mut self, now: u64) {
        if self.requests & 1 != 0 {
            self.flags |= REQUEST;
            self.pin.drive(!self.was_just_read(), now);
        }
    }

    pub fn raise(&mut self, sources: u8) {
        self.flags |= sources & SOURCES;
        self.requests |= u8::from(self.flags & self.mask != 0);
    }

    pub fn lose(&mut self, sources: u8) {
        self.flags &= !sources;
    }

    pub fn acknowledge(&mut self, now: u64) {
        self.flags &= REQUEST;
        self.reads |= 1;
        self.pin.drive(false, now + 1);
    }

    pub fn write_mask(&mut self, value: u8) {
        if value & SETS_MASK != 0 {
            self.mask |= value & SOURCES;
        } else {
            self.mask &= !value;
        }
        if self.flags & self.mask != 0 {
            self.requests |= 0b10;
        } else if self.reads & 0b100 != 0 {
            // Two cycles after a read, a request on its way can still be masked.
            self.requests = 0;
        }
    }
}

/// The latest stretch of cycles in which an interrupt output was active.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InterruptPin {
    pub since: u64,
    /// The first cycle after it; `u64::MAX` while it lasts.
    pub until: u64,
}

impl InterruptPin {
    pub fn is_active(&self) -> bool {
        self.until == u64::MAX
    }

    pub fn was_active_in(&self, cycle: u64) -> bool {
        (self.since..self.until).contains(&cycle)
    }

    /// Sets the level from `cycle` on.
    pub fn drive(&mut self, active: bool, cycle: u64) {
        match (self.is_active(), active) {
            (false, true) => *self = Self { since: cycle, until: u64::MAX },
            (true, false) => self.until = cycle,
            _ => {}
        }
    }
}
