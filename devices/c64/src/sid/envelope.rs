//! A voice's envelope generator.

use serde::{Deserialize, Serialize};

/// The cycles between steps for each value of a rate, which give the data sheet's times.
const PERIODS: [u16; 16] =
    [9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251];
/// The rate counter is only compared for equality. When a new period is below its count, it first
/// goes all the way round: the "ADSR delay" that music players work around.
const COUNTER_STATES: u64 = 0x7FFF;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    Attack,
    /// And sustain, once the level is reached.
    Decay,
    #[default]
    Release,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Envelope {
    pub level: u8,
    pub phase: Phase,
    pub attack_decay: u8,
    pub sustain_release: u8,
    counter: u16,
    /// A falling level moves only at every `divisor`th step, which bends the line into a curve.
    divisor: u8,
    divided: u8,
    /// The level has reached 0 and stays there until the next attack.
    is_finished: bool,
}

impl Default for Envelope {
    fn default() -> Self {
        Self {
            level: 0,
            phase: Phase::Release,
            attack_decay: 0,
            sustain_release: 0,
            counter: 0,
            divisor: 1,
            divided: 0,
            is_finished: true,
        }
    }
}

impl Envelope {
    pub fn set_gate(&mut self, is_open: bool) {
        if !is_open {
            self.phase = Phase::Release;
        } else if self.phase == Phase::Release {
            self.phase = Phase::Attack;
            self.is_finished = false;
        }
    }

    pub fn is_silent(&self) -> bool {
        self.is_finished && self.level == 0
    }

    fn period(&self) -> u64 {
        let rate = match self.phase {
            Phase::Attack => self.attack_decay >> 4,
            Phase::Decay => self.attack_decay,
            Phase::Release => self.sustain_release,
        };
        PERIODS[usize::from(rate & 0x0F)].into()
    }

    /// The cycles until the next step.
    #[inline]
    fn wait(&self) -> u64 {
        let (period, counter) = (self.period(), u64::from(self.counter) % COUNTER_STATES);
        if counter < period { period - counter } else { period + COUNTER_STATES - counter }
    }

    pub fn is_holding(&self) -> bool {
        self.is_finished
            || (self.phase == Phase::Decay && self.level == (self.sustain_release >> 4) * 0x11)
    }

    /// The cycles for which the level is sure to stay as it is.
    #[inline]
    pub fn steady_cycles(&self) -> u64 {
        if self.is_holding() { u64::MAX } else { self.wait() - 1 }
    }

    pub fn advance(&mut self, mut cycles: u64) {
        while cycles >= self.wait() {
            cycles -= self.wait();
            self.counter = 0;
            self.step();
            if self.is_holding() {
                let steps = cycles / self.period() + u64::from(self.divided);
                self.divided = (steps % u64::from(self.divisor.max(1))) as u8;
                cycles %= self.period();
            }
        }
        self.counter = ((u64::from(self.counter) + cycles) % COUNTER_STATES) as u16;
    }

    fn step(&mut self) {
        self.divided = self.divided.saturating_add(1);
        if self.phase != Phase::Attack && self.divided < self.divisor {
            return;
        }
        self.divided = 0;
        if self.is_holding() {
            return;
        }
        if self.phase == Phase::Attack {
            self.level = self.level.wrapping_add(1);
            if self.level == 0xFF {
                self.phase = Phase::Decay;
            }
        } else {
            self.level = self.level.wrapping_sub(1);
        }
        self.is_finished = self.level == 0;
        self.divisor = match self.level {
            0xFF | 0x00 => 1,
            0x5D => 2,
            0x36 => 4,
            0x1A => 8,
            0x0E => 16,
            0x06 => 30,
            _ => self.divisor,
        };
    }
}
