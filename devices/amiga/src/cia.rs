//! The 8520 CIA: the ports and the 24-bit event counter around the timers it shares with the 6526.

use serde::{Deserialize, Serialize};
use trap15_machine::cia::{Cia, Model, register, source};

use crate::agnus::{Clock, NEVER};

/// The CIAs run on the processor's E clock.
pub const CLOCKS_PER_CYCLE: Clock = 5;

pub const PORT_A: u8 = 0;
pub const PORT_B: u8 = 1;
const DIRECTION_A: u8 = 2;
const DIRECTION_B: u8 = 3;
const COUNTER_LOW: u8 = 8;
const COUNTER_HIGH: u8 = 10;

/// The bit of control register B that sends writes to the alarm instead of the counter.
const WRITE_ALARM: u8 = 0x80;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cia8520 {
    pub core: Cia,
    outputs: [u8; 2],
    directions: [u8; 2],
    counter: u32,
    pub alarm: u32,
    /// Held from a read of the high byte to one of the low byte.
    latched_counter: Option<u32>,
    /// From a write of the high byte to one of the low byte.
    counter_is_stopped: bool,
}

impl Cia8520 {
    pub fn new(now: Clock) -> Self {
        let mut core = Cia::new(Model::Mos8520);
        core.run_to(now / CLOCKS_PER_CYCLE);
        Self {
            core,
            outputs: [0; 2],
            directions: [0; 2],
            counter: 0,
            alarm: 0,
            latched_counter: None,
            counter_is_stopped: false,
        }
    }

    pub fn run_to(&mut self, now: Clock) {
        self.core.run_to(now / CLOCKS_PER_CYCLE);
    }

    /// Whether a state from a file has been run to about `now`.
    pub fn is_at(&self, now: Clock) -> bool {
        self.core.now().abs_diff(now / CLOCKS_PER_CYCLE) <= 1
    }

    /// A moment before which it will not interrupt by itself.
    pub fn due(&self) -> Clock {
        self.core.next_interrupt().map_or(NEVER, |cycle| cycle.saturating_mul(CLOCKS_PER_CYCLE))
    }

    /// The levels that the chip puts on a port. Inputs are pulled up.
    pub fn driven(&self, port: u8) -> u8 {
        self.outputs[usize::from(port)] | !self.directions[usize::from(port)]
    }

    /// Counts a frame or a line, and says whether that rang the alarm.
    #[inline]
    pub fn count_event(&mut self) -> bool {
        if !self.counter_is_stopped {
            self.counter = self.counter.wrapping_add(1) & 0xFF_FFFF;
        }
        !self.counter_is_stopped && self.counter == self.alarm
    }

    /// `port_a` has the levels that other devices put on that port's inputs.
    pub fn peek(&self, number: u8, port_a: u8) -> u8 {
        match number {
            PORT_A => self.driven(PORT_A) & (port_a | self.directions[0]),
            PORT_B => self.core.with_timer_outputs(self.driven(PORT_B)),
            DIRECTION_A | DIRECTION_B => self.directions[usize::from(number - DIRECTION_A)],
            COUNTER_LOW..=COUNTER_HIGH => {
                (self.latched_counter.unwrap_or(self.counter) >> (8 * (number - COUNTER_LOW))) as u8
            }
            _ => self.core.peek(number),
        }
    }

    pub fn read(&mut self, number: u8, port_a: u8) -> u8 {
        let value = self.peek(number, port_a);
        match number {
            COUNTER_LOW => self.latched_counter = None,
            COUNTER_HIGH if !self.writes_alarm() => {
                self.latched_counter.get_or_insert(self.counter);
            }
            register::INTERRUPT_CONTROL => return self.core.read(number),
            _ => {}
        }
        value
    }

    pub fn write(&mut self, number: u8, value: u8) {
        match number {
            PORT_A | PORT_B => self.outputs[usize::from(number)] = value,
            DIRECTION_A | DIRECTION_B => self.directions[usize::from(number - DIRECTION_A)] = value,
            COUNTER_LOW..=COUNTER_HIGH => self.write_counter(number, value),
            _ => self.core.write(number, value),
        }
    }

    fn writes_alarm(&self) -> bool {
        self.core.peek(register::CONTROL_B) & WRITE_ALARM != 0
    }

    fn write_counter(&mut self, number: u8, value: u8) {
        let was_matching = self.counter == self.alarm;
        let target = if self.writes_alarm() {
            &mut self.alarm
        } else {
            self.counter_is_stopped =
                number == COUNTER_HIGH || self.counter_is_stopped && number != COUNTER_LOW;
            &mut self.counter
        };
        let shift = 8 * (number - COUNTER_LOW);
        *target = *target & !(0xFF << shift) | u32::from(value) << shift;
        if !was_matching && self.counter == self.alarm {
            self.core.raise(source::ALARM);
        }
    }
}
