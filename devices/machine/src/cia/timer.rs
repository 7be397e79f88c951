//! A 16-bit interval timer, with the delays between its control register and its counter.

use serde::{Deserialize, Serialize};

const START: u8 = 0x01;
const DRIVES_PORT: u8 = 0x02;
const TOGGLES: u8 = 0x04;
const ONE_SHOT: u8 = 0x08;
const FORCE_LOAD: u8 = 0x10;

/// Signals on their way to the counter. In each chain, a stage feeds the next a cycle later.
mod signal {
    pub const PULSE: u8 = 0x01;
    pub const COUNT_SOON: u8 = 0x02;
    pub const COUNT: u8 = 0x04;

    pub const LOAD_ASKED: u8 = 0x08;
    pub const LOAD_SOON: u8 = 0x10;
    pub const LOAD: u8 = 0x20;

    pub const WAS_ONE_SHOT: u8 = 0x40;
    pub const UNDERFLOW: u8 = 0x80;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Timer {
    counter: u16,
    latch: u16,
    control: u8,
    counts_cycles: bool,
    signals: u8,
    toggle: bool,
}

impl Default for Timer {
    fn default() -> Self {
        Self {
            counter: 0xFFFF,
            latch: 0xFFFF,
            control: 0,
            counts_cycles: true,
            signals: 0,
            toggle: false,
        }
    }
}

impl Timer {
    pub fn counter(&self) -> u16 {
        self.counter
    }

    /// What the counter is reloaded with.
    pub fn latch(&self) -> u16 {
        self.latch
    }

    /// The control register.
    pub fn control(&self) -> u8 {
        self.control
    }

    pub fn is_started(&self) -> bool {
        self.control & START != 0
    }

    pub fn is_one_shot(&self) -> bool {
        self.control & ONE_SHOT != 0
    }

    /// Whether its input is the clock, and not the CNT pin or the other timer.
    pub fn counts_cycles(&self) -> bool {
        self.counts_cycles
    }

    /// The level it puts on its pin of port B, if it is set to.
    pub(super) fn output(&self) -> Option<bool> {
        let pulse = self.signals & signal::UNDERFLOW != 0;
        let level = if self.control & TOGGLES != 0 { self.toggle } else { pulse };
        (self.control & DRIVES_PORT != 0).then_some(level)
    }

    /// Runs a cycle, and tells whether the timer underflows in it.
    pub(super) fn tick(&mut self) -> bool {
        let before = self.signals;
        if before & signal::COUNT != 0 {
            self.counter = self.counter.saturating_sub(1);
        }
        self.signals = self.next_signals();
        let underflows = self.counter == 0 && self.signals & signal::COUNT != 0;
        if underflows {
            self.toggle = !self.toggle;
            self.signals |= signal::LOAD | signal::UNDERFLOW;
            if (before | self.signals) & signal::WAS_ONE_SHOT != 0 {
                self.control &= !START;
                self.signals &= !signal::COUNT_SOON;
            }
        }
        if self.signals & signal::LOAD != 0 {
            self.counter = self.latch;
            self.signals &= !signal::COUNT;
        }
        underflows
    }

    fn next_signals(&self) -> u8 {
        let started = self.is_started();
        let has = |signal: u8| self.signals & signal != 0;
        let when = |condition: bool, signal: u8| if condition { signal } else { 0 };
        when(started && self.counts_cycles, signal::COUNT_SOON)
            | when(has(signal::COUNT_SOON) || (started && has(signal::PULSE)), signal::COUNT)
            | when(has(signal::LOAD_ASKED), signal::LOAD_SOON)
            | when(has(signal::LOAD_SOON), signal::LOAD)
            | when(self.is_one_shot(), signal::WAS_ONE_SHOT)
    }

    /// How many cycles [`Self::skip`] can stand in for; `u64::MAX` for a timer at rest.
    pub(super) fn quiet_cycles(&self) -> u64 {
        if self.next_signals() != self.signals {
            0
        } else if self.signals & signal::COUNT != 0 {
            self.counter.saturating_sub(1).into()
        } else {
            u64::MAX
        }
    }

    pub(super) fn skip(&mut self, cycles: u64) {
        if self.signals & signal::COUNT != 0 {
            self.counter -= cycles as u16;
        }
    }

    /// One count from an input other than the clock.
    pub(super) fn pulse(&mut self) {
        if self.is_started() {
            self.signals |= signal::PULSE;
        }
    }

    pub(super) fn write_low(&mut self, value: u8) {
        self.write_latch(self.latch & 0xFF00 | u16::from(value));
    }

    pub(super) fn write_high(&mut self, value: u8, starts_one_shot: bool) {
        self.write_latch(self.latch & 0x00FF | u16::from(value) << 8);
        let starts = starts_one_shot && self.is_one_shot();
        if starts || !self.is_started() {
            self.signals |= signal::LOAD_SOON;
        }
        if starts {
            self.write_control(self.control | START | FORCE_LOAD, self.counts_cycles);
        }
    }

    fn write_latch(&mut self, latch: u16) {
        self.latch = latch;
        if self.signals & signal::LOAD != 0 {
            self.counter = latch;
        }
    }

    pub(super) fn write_control(&mut self, value: u8, counts_cycles: bool) {
        self.toggle |= value & !self.control & START != 0;
        if value & FORCE_LOAD != 0 {
            self.signals |= signal::LOAD_ASKED;
        }
        self.control = value & !FORCE_LOAD;
        self.counts_cycles = counts_cycles;
    }
}
