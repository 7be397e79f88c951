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
const COUNTER_MASK: u32 = 0xFF_FFFF;

/// The bit of control register B that sends writes to the alarm instead of the counter.
const WRITE_ALARM: u8 = 0x80;

/// A pulse of the vertical or the horizontal sync, on its way to the event counter.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SyncPulse {
    /// When it is counted, and may ring the alarm.
    pub counted_at: Clock,
    /// When a read first gives the new count.
    pub readable_at: Clock,
}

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
    #[serde(default)]
    coming_pulse: Option<SyncPulse>,
    /// The count before the last pulse, and the moment until which reads still give it.
    #[serde(default)]
    stale_count: Option<(u32, Clock)>,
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
            coming_pulse: None,
            stale_count: None,
        }
    }

    pub fn run_to(&mut self, now: Clock) {
        self.core.run_to(now / CLOCKS_PER_CYCLE);
        self.count_pulse_before(now);
        self.stale_count.take_if(|(_, until)| *until <= now);
    }

    /// Whether a state from a file has been run to about `now`.
    pub fn is_at(&self, now: Clock) -> bool {
        self.core.now().abs_diff(now / CLOCKS_PER_CYCLE) <= 1
    }

    /// A moment before which it will not interrupt by itself.
    pub fn due(&self) -> Clock {
        let timers = self.core.next_interrupt().map(|cycle| cycle.saturating_mul(CLOCKS_PER_CYCLE));
        timers.unwrap_or(NEVER).min(self.alarm_due())
    }

    /// When the pulse that is on its way will ring the alarm.
    #[inline]
    pub fn alarm_due(&self) -> Clock {
        self.coming_pulse.filter(|_| self.next_count_rings()).map_or(NEVER, |it| it.counted_at)
    }

    /// The levels that the chip puts on a port. Inputs are pulled up.
    pub fn driven(&self, port: u8) -> u8 {
        self.outputs[usize::from(port)] | !self.directions[usize::from(port)]
    }

    /// Announces the next pulse. The one before must be past.
    #[inline]
    pub fn expect_pulse(&mut self, pulse: SyncPulse) {
        self.count_pulse_before(pulse.counted_at);
        self.coming_pulse = Some(pulse);
    }

    #[inline]
    fn count_pulse_before(&mut self, now: Clock) {
        let pulse = self.coming_pulse.take_if(|pulse| pulse.counted_at <= now);
        if let Some(pulse) = pulse.filter(|_| !self.counter_is_stopped) {
            if self.next_count_rings() {
                self.core.raise(source::ALARM);
            }
            self.stale_count = Some((self.counter, pulse.readable_at));
            self.counter = self.counter.wrapping_add(1) & COUNTER_MASK;
        }
    }

    /// A carry out of the low twelve bits is slow, and the alarm sees the count without it too.
    #[inline]
    fn next_count_rings(&self) -> bool {
        let next = self.counter.wrapping_add(1) & COUNTER_MASK;
        let before_carry = self.counter & !0xFFF | next & 0xFFF;
        !self.counter_is_stopped && (self.alarm == next || self.alarm == before_carry)
    }

    fn readable_count(&self) -> u32 {
        self.stale_count.map_or(self.counter, |(count, _)| count)
    }

    /// `port_a` has the levels that other devices put on that port's inputs.
    pub fn peek(&self, number: u8, port_a: u8) -> u8 {
        match number {
            PORT_A => self.driven(PORT_A) & (port_a | self.directions[0]),
            PORT_B => self.core.with_timer_outputs(self.driven(PORT_B)),
            DIRECTION_A | DIRECTION_B => self.directions[usize::from(number - DIRECTION_A)],
            COUNTER_LOW..=COUNTER_HIGH => {
                let count = self.latched_counter.unwrap_or(self.readable_count());
                (count >> (8 * (number - COUNTER_LOW))) as u8
            }
            _ => self.core.peek(number),
        }
    }

    pub fn read(&mut self, number: u8, port_a: u8) -> u8 {
        let value = self.peek(number, port_a);
        match number {
            COUNTER_LOW => self.latched_counter = None,
            COUNTER_HIGH if !self.writes_alarm() => {
                self.latched_counter = self.latched_counter.or(Some(self.readable_count()));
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
            self.stale_count = None;
            &mut self.counter
        };
        let shift = 8 * (number - COUNTER_LOW);
        *target = *target & !(0xFF << shift) | u32::from(value) << shift;
        if !was_matching && self.counter == self.alarm {
            self.core.raise(source::ALARM);
        }
    }
}
