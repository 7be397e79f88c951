//! The 6526 CIA: the units it shares with the Amiga's, plus its ports and its clock. This is the
//! original chip, whose interrupts come a cycle later than the 6526A's.

mod clock;

use serde::{Deserialize, Serialize};
use trap15_machine::cia::{self, Model, register, source};

use crate::standard::Standard;
use clock::TimeOfDay;

/// The registers repeat after this many addresses.
pub const REGISTER_COUNT: u8 = 0x10;
pub const PORT_A: u8 = 0;
pub const PORT_B: u8 = 1;
pub const DIRECTION_B: u8 = 3;
const CLOCK_FIRST: u8 = 8;
const CLOCK_LAST: u8 = 11;
/// The top bits of the two control registers.
const A_50_HZ: u8 = 0x80;
const B_SETS_ALARM: u8 = 0x80;

#[derive(Clone, Serialize, Deserialize)]
pub struct Cia {
    pub core: cia::Cia,
    /// The two data registers, then the two direction registers.
    ports: [u8; 4],
    pub clock: TimeOfDay,
    mains_period: u64,
}

impl Cia {
    pub fn new(standard: Standard) -> Self {
        Self {
            core: cia::Cia::new(Model::Mos6526),
            ports: [0; 4],
            clock: TimeOfDay::default(),
            mains_period: standard.cycles_per_second() / standard.choose(50, 60),
        }
    }

    /// Whether a state from a file is one that the chip can be in, having run to `cycle`.
    pub fn is_valid(&self, standard: Standard, cycle: u64) -> bool {
        self.mains_period == Self::new(standard).mains_period && self.core.now() == cycle
    }

    fn next_mains_pulse(&self) -> u64 {
        (self.core.now() + 1).next_multiple_of(self.mains_period)
    }

    /// Runs up to an access in `cycle`.
    pub fn run_to(&mut self, cycle: u64) {
        while self.clock.is_running && self.next_mains_pulse() <= cycle {
            self.core.run_to(self.next_mains_pulse());
            if self.clock.pulse(self.core.peek(register::CONTROL_A) & A_50_HZ != 0) {
                self.core.raise(source::ALARM);
            }
        }
        self.core.run_to(cycle);
    }

    /// The next cycle in which the interrupt pin may become active.
    pub fn next_interrupt(&self) -> u64 {
        let awaits_alarm = self.clock.is_running && self.core.interrupt_mask() & source::ALARM != 0;
        let alarm = if awaits_alarm { self.next_mains_pulse() } else { u64::MAX };
        self.core.next_interrupt().map_or(alarm, |cycle| cycle.min(alarm))
    }

    /// The levels that the chip puts on ports A and B. Inputs float high.
    pub fn outputs(&self) -> [u8; 2] {
        let [a, b, direction_a, direction_b] = self.ports;
        [a | !direction_a, self.core.with_timer_outputs(b | !direction_b)]
    }

    /// Any register but the two ports, whose value depends on what they are wired to.
    pub fn peek(&self, number: u8) -> u8 {
        match number {
            ..=DIRECTION_B => self.ports[usize::from(number)],
            CLOCK_FIRST..=CLOCK_LAST => self.clock.peek((number - CLOCK_FIRST).into()),
            _ => self.core.peek(number),
        }
    }

    /// What a read does besides giving a value.
    pub fn touch(&mut self, number: u8) {
        match number {
            CLOCK_FIRST..=CLOCK_LAST => self.clock.touch((number - CLOCK_FIRST).into()),
            _ => _ = self.core.read(number),
        }
    }

    pub fn write(&mut self, number: u8, value: u8) {
        match number {
            ..=DIRECTION_B => self.ports[usize::from(number)] = value,
            CLOCK_FIRST..=CLOCK_LAST => {
                let sets_alarm = self.core.peek(register::CONTROL_B) & B_SETS_ALARM != 0;
                if self.clock.write((number - CLOCK_FIRST).into(), value, sets_alarm) {
                    self.core.raise(source::ALARM);
                }
            }
            _ => self.core.write(number, value),
        }
    }
}
