//! The 6526's time-of-day clock: tenths, seconds, minutes and hours in BCD, counted from the mains.

use serde::{Deserialize, Serialize};

const TENTHS: usize = 0;
const HOURS: usize = 3;
const MASKS: [u8; 4] = [0x0F, 0x7F, 0x7F, 0x9F];
const PM: u8 = 0x80;

#[derive(Clone, Serialize, Deserialize)]
pub struct TimeOfDay {
    pub time: [u8; 4],
    pub alarm: [u8; 4],
    /// Reading the hours freezes what is read until the tenths are.
    frozen: Option<[u8; 4]>,
    /// Writing the hours stops the clock until the tenths are written.
    pub is_running: bool,
    pulses: u8,
}

impl Default for TimeOfDay {
    fn default() -> Self {
        Self { time: [0, 0, 0, 1], alarm: [0; 4], frozen: None, is_running: false, pulses: 0 }
    }
}

impl TimeOfDay {
    pub fn peek(&self, index: usize) -> u8 {
        self.frozen.unwrap_or(self.time)[index]
    }

    /// What a read does besides giving a value.
    pub fn touch(&mut self, index: usize) {
        match index {
            HOURS => self.frozen = self.frozen.or(Some(self.time)),
            TENTHS => self.frozen = None,
            _ => {}
        }
    }

    /// Returns whether the alarm goes off.
    pub fn write(&mut self, index: usize, value: u8, sets_alarm: bool) -> bool {
        let matched = self.time == self.alarm;
        let value = value & MASKS[index];
        if sets_alarm {
            self.alarm[index] = value;
        } else {
            // Any arrival at 12 flips between AM and PM, even by a write.
            self.time[index] =
                if index == HOURS && value & !PM == 0x12 { value ^ PM } else { value };
            if index == TENTHS && !self.is_running {
                self.pulses = 0;
            }
            self.is_running = index == TENTHS || (self.is_running && index != HOURS);
        }
        !matched && self.time == self.alarm
    }

    /// A cycle of the mains. Returns whether the alarm goes off.
    pub fn pulse(&mut self, expects_50_hz: bool) -> bool {
        if !self.is_running {
            return false;
        }
        let is_tenth = self.pulses == if expects_50_hz { 4 } else { 5 };
        self.pulses = if is_tenth { 0 } else { (self.pulses % 6 + 1) % 6 };
        if is_tenth {
            self.count();
        }
        is_tenth && self.time == self.alarm
    }

    /// Each digit is a binary counter that carries only from its proper last value.
    fn count(&mut self) {
        let digits = [(0, 0, 0xF, 9), (1, 0, 0xF, 9), (1, 4, 7, 5), (2, 0, 0xF, 9), (2, 4, 7, 5)];
        for (index, shift, mask, last) in digits {
            let digit = self.time[index] >> shift & mask;
            let next = if digit == last { 0 } else { (digit + 1) & mask };
            self.time[index] = self.time[index] & !(mask << shift) | next << shift;
            if digit != last {
                return;
            }
        }
        let (half, hour) = (self.time[HOURS] & PM, self.time[HOURS] & !PM);
        self.time[HOURS] = match hour {
            0x09 => half | 0x10,
            0x11 => (half ^ PM) | 0x12,
            0x12 => half | 0x01,
            _ => half | hour & 0x10 | (hour + 1) & 0x0F,
        };
    }
}
