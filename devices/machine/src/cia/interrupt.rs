//! The interrupt control register. A flag reaches the pin a cycle after it is set.

use serde::{Deserialize, Serialize};

use super::InterruptPin;

const SOURCES: u8 = 0x1F;
const REQUEST: u8 = 0x80;
const SETS_MASK: u8 = 0x80;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct InterruptControl {
    flags: u8,
    mask: u8,
    /// An enabled flag is set, and the request follows in the next cycle.
    requesting: bool,
    /// A bit for each of the last two cycles in which the register was read, the latest lowest.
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
        !self.requesting && self.reads == 0
    }

    pub fn was_just_read(&self) -> bool {
        self.reads & 1 != 0
    }

    pub fn tick(&mut self, now: u64) {
        // A read clears the request bit one cycle later than the flags.
        if self.reads & 2 != 0 {
            self.flags &= !REQUEST;
        }
        self.pass_request(now);
        self.reads = self.reads << 1 & 2;
    }

    pub fn pass_request(&mut self, now: u64) {
        if std::mem::take(&mut self.requesting) {
            self.flags |= REQUEST;
            self.pin.drive(!self.was_just_read(), now);
        }
    }

    pub fn raise(&mut self, sources: u8) {
        self.flags |= sources & SOURCES;
        self.requesting |= self.flags & self.mask != 0;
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
        // Just after a read, the request is still open to a change of mask.
        self.requesting &= self.reads & 2 == 0;
        self.raise(0);
    }
}
