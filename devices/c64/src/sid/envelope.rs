//! A voice's envelope generator. Its delays are those that VICE's `env_test` programs measure.

use serde::{Deserialize, Serialize};

/// The cycles between steps for each value of a rate, which give the data sheet's times.
const PERIODS: [u16; 16] =
    [9, 32, 63, 95, 149, 220, 267, 313, 392, 977, 1954, 3126, 3907, 11720, 19532, 31251];
/// The rate counter is only compared for equality. When a new period is below its count, it first
/// goes all the way round: the "ADSR delay" that music players work around.
const COUNTER_STATES: u64 = 0x7FFF;
/// A new level can be read from ENV3 this many cycles later.
const READ_DELAY: u8 = 3;
/// A change of the gate turns the level round at once, but the rate follows in two cycles.
const GATE_DELAY: u8 = 2;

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
    #[serde(default)]
    delays: Delays,
}

/// What is still on its way through the generator.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Delays {
    /// The cycles left of [`GATE_DELAY`], and the phase before it.
    gate: u8,
    old_phase: Phase,
    /// The divider has run out, which takes a cycle to reach the level.
    step: bool,
    /// The cycles left of [`READ_DELAY`], and the level before it.
    reading: u8,
    old_level: u8,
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
            delays: Delays::default(),
        }
    }
}

impl Envelope {
    pub fn set_gate(&mut self, is_open: bool) {
        if is_open == (self.phase == Phase::Release) {
            (self.delays.gate, self.delays.old_phase) = (GATE_DELAY, self.phase);
            self.phase = if is_open { Phase::Attack } else { Phase::Release };
            self.is_finished &= !is_open;
        }
    }

    /// The level as the processor reads it.
    pub fn reading(&self) -> u8 {
        if self.delays.reading == 0 { self.level } else { self.delays.old_level }
    }

    pub fn is_silent(&self) -> bool {
        self.is_finished && self.level == 0
    }

    fn period(&self, phase: Phase) -> u64 {
        let rate = match phase {
            Phase::Attack => self.attack_decay >> 4,
            Phase::Decay => self.attack_decay,
            Phase::Release => self.sustain_release,
        };
        PERIODS[usize::from(rate & 0x0F)].into()
    }

    /// The coming cycles in which nothing happens but counting.
    #[inline]
    fn quiet_cycles(&self) -> u64 {
        if self.delays.gate != 0 || self.delays.step {
            return 0;
        }
        let (period, counter) = (self.period(self.phase), u64::from(self.counter) % COUNTER_STATES);
        if counter < period { period - counter - 1 } else { period + COUNTER_STATES - counter - 1 }
    }

    pub fn is_holding(&self) -> bool {
        self.is_finished
            || (self.phase == Phase::Decay && self.level == (self.sustain_release >> 4) * 0x11)
    }

    /// The cycles for which the level is sure to stay as it is.
    #[inline]
    pub fn steady_cycles(&self) -> u64 {
        if self.is_holding() { u64::MAX } else { self.quiet_cycles() }
    }

    pub fn advance(&mut self, mut cycles: u64) {
        while cycles != 0 {
            let mut quiet = self.quiet_cycles().min(cycles);
            if quiet == 0 {
                self.tick();
                cycles -= 1;
                continue;
            }
            self.counter = ((u64::from(self.counter) + quiet) % COUNTER_STATES) as u16;
            if quiet < cycles && self.is_holding() {
                let period = self.period(self.phase);
                let periods = (cycles - quiet) / period;
                self.divided =
                    ((u64::from(self.divided) + periods) % u64::from(self.divisor.max(1))) as u8;
                quiet += periods * period;
            }
            self.delays.reading = u64::from(self.delays.reading).saturating_sub(quiet) as u8;
            cycles -= quiet;
        }
    }

    fn tick(&mut self) {
        let (phase, rate) = match (self.delays.gate, self.phase) {
            (GATE_DELAY.., _) => (self.delays.old_phase, self.delays.old_phase),
            // On its way to the attack, the generator has the decay's rate for a cycle.
            (1, Phase::Attack) => (Phase::Attack, Phase::Decay),
            (_, phase) => (phase, phase),
        };
        self.delays.gate = self.delays.gate.saturating_sub(1);
        self.delays.reading = self.delays.reading.saturating_sub(1);
        if std::mem::take(&mut self.delays.step) {
            self.step();
        }
        self.counter = ((u64::from(self.counter) + 1) % COUNTER_STATES) as u16;
        if u64::from(self.counter) != self.period(rate) {
            return;
        }
        self.counter = 0;
        self.divided = self.divided.saturating_add(1);
        if phase == Phase::Attack || self.divisor <= 1 {
            self.divided = 0;
            self.step();
        } else if self.divided >= self.divisor {
            (self.divided, self.delays.step) = (0, true);
        }
    }

    fn step(&mut self) {
        if self.is_holding() {
            return;
        }
        (self.delays.reading, self.delays.old_level) = (READ_DELAY, self.level);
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
