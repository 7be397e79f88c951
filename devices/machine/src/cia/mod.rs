//! What the C64's 6526 and the Amiga's 8520 have in common: two timers, the serial port and the
//! interrupt control register. The parallel ports and the time-of-day clock are each machine's own.
//!
//! The delays between the units follow Wolfgang Lorenz's "A Software Model of the CIA6526". Time is
//! counted in cycles of the chip's own clock. The chip is run lazily: call [`Cia::run_to`] before
//! each access and when [`Cia::next_interrupt`] is due.

mod interrupt;
mod serial;
mod timer;

use serde::{Deserialize, Serialize};

use interrupt::InterruptControl;
pub use interrupt::InterruptPin;
use serial::SerialPort;
pub use timer::Timer;

/// The numbers of the registers that [`Cia`] holds.
pub mod register {
    pub const TIMER_A_LOW: u8 = 4;
    pub const TIMER_A_HIGH: u8 = 5;
    pub const TIMER_B_LOW: u8 = 6;
    pub const TIMER_B_HIGH: u8 = 7;
    pub const SERIAL_DATA: u8 = 12;
    pub const INTERRUPT_CONTROL: u8 = 13;
    pub const CONTROL_A: u8 = 14;
    pub const CONTROL_B: u8 = 15;
}

/// The bits of the interrupt control register.
pub mod source {
    pub const TIMER_A: u8 = 0x01;
    pub const TIMER_B: u8 = 0x02;
    pub const ALARM: u8 = 0x04;
    pub const SERIAL: u8 = 0x08;
    pub const FLAG: u8 = 0x10;
}

const A_COUNTS_CNT: u8 = 0x20;
const A_SERIAL_OUTPUT: u8 = 0x40;
const B_INPUT: u8 = 0x60;
const B_COUNTS_CNT: u8 = 0x20;
const B_COUNTS_A: u8 = 0x40;
const B_COUNTS_A_WHILE_CNT: u8 = 0x60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Model {
    /// Loses timer B's flag if the interrupt register was read in the cycle before.
    Mos6526,
    /// Writing the high byte of a one-shot timer loads and starts it, and a timer interrupts in the
    /// cycle of its underflow.
    Mos8520,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cia {
    model: Model,
    /// The cycle in which an access now takes place. The counting in it is done.
    now: u64,
    a: Timer,
    b: Timer,
    serial: SerialPort,
    interrupts: InterruptControl,
    /// Something outside holds the CNT pin low.
    #[serde(default)]
    cnt_is_low: bool,
}

impl Cia {
    /// As after a reset, at cycle 0.
    pub fn new(model: Model) -> Self {
        Self {
            model,
            now: 0,
            a: Timer::default(),
            b: Timer::default(),
            serial: SerialPort::default(),
            interrupts: InterruptControl::default(),
            cnt_is_low: false,
        }
    }

    /// Pulls the reset pin. The time stays.
    pub fn reset(&mut self) {
        *self = Self { now: self.now, ..Self::new(self.model) };
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// Runs up to an access in `cycle`. A cycle in the past does nothing.
    pub fn run_to(&mut self, cycle: u64) {
        while self.now < cycle {
            let quiet = self.quiet_cycles().min(cycle - self.now);
            if quiet == 0 {
                self.tick();
            } else {
                self.a.skip(quiet);
                self.b.skip(quiet);
                self.now += quiet;
            }
        }
    }

    /// The cycles from now in which nothing happens but counting down.
    fn quiet_cycles(&self) -> u64 {
        if self.serial.is_settled() && self.interrupts.is_settled() {
            self.a.quiet_cycles().min(self.b.quiet_cycles())
        } else {
            0
        }
    }

    fn tick(&mut self) {
        self.now += 1;
        let b_flag_is_lost = self.model == Model::Mos6526 && self.interrupts.was_just_read();
        self.interrupts.tick(self.now);
        let a_underflows = self.a.tick();
        if a_underflows {
            self.interrupts.raise(source::TIMER_A);
        }
        if self.b.tick() {
            self.interrupts.raise(source::TIMER_B);
            if b_flag_is_lost {
                self.interrupts.lose(source::TIMER_B);
            }
        }
        if self.model == Model::Mos8520 {
            self.interrupts.pass_request(self.now);
        }
        let is_gated = self.cnt_is_low && self.b.control() & B_INPUT == B_COUNTS_A_WHILE_CNT;
        if a_underflows && self.b.control() & B_COUNTS_A != 0 && !is_gated {
            self.b.pulse();
        }
        if self.serial.tick(a_underflows && self.is_sending()) {
            self.interrupts.raise(source::SERIAL);
        }
    }

    /// Reads one of [`register`]; any other reads as 0.
    pub fn read(&mut self, number: u8) -> u8 {
        let value = self.peek(number);
        if number == register::INTERRUPT_CONTROL {
            self.interrupts.acknowledge(self.now);
        }
        value
    }

    /// As [`Self::read`], without clearing the interrupt flags.
    pub fn peek(&self, number: u8) -> u8 {
        match number {
            register::TIMER_A_LOW => self.a.counter() as u8,
            register::TIMER_A_HIGH => (self.a.counter() >> 8) as u8,
            register::TIMER_B_LOW => self.b.counter() as u8,
            register::TIMER_B_HIGH => (self.b.counter() >> 8) as u8,
            register::SERIAL_DATA => self.serial.data,
            register::INTERRUPT_CONTROL => self.interrupts.flags(),
            register::CONTROL_A => self.a.control(),
            register::CONTROL_B => self.b.control(),
            _ => 0,
        }
    }

    /// Writes one of [`register`]; any other is ignored.
    pub fn write(&mut self, number: u8, value: u8) {
        match number {
            register::TIMER_A_LOW => self.a.write_low(value),
            register::TIMER_A_HIGH => self.a.write_high(value, self.model == Model::Mos8520),
            register::TIMER_B_LOW => self.b.write_low(value),
            register::TIMER_B_HIGH => self.b.write_high(value, self.model == Model::Mos8520),
            register::SERIAL_DATA => self.serial.write(value, self.is_sending()),
            register::INTERRUPT_CONTROL => self.interrupts.write_mask(value),
            register::CONTROL_A => {
                if (value ^ self.a.control()) & A_SERIAL_OUTPUT != 0 {
                    self.serial.turn_round(value & A_SERIAL_OUTPUT != 0);
                }
                self.a.write_control(value, value & A_COUNTS_CNT == 0);
            }
            register::CONTROL_B => self.b.write_control(value, value & B_INPUT == 0),
            _ => {}
        }
    }

    /// Sets the flag of a [`source`] outside this part of the chip: the alarm or the FLAG pin.
    pub fn raise(&mut self, sources: u8) {
        self.interrupts.raise(sources);
    }

    /// A whole byte has arrived at the serial port. It is lost if the port is set to send.
    pub fn receive(&mut self, byte: u8) {
        if !self.is_sending() {
            self.serial.data = byte;
            self.interrupts.raise(source::SERIAL);
        }
    }

    /// Sets the levels that something outside puts on the CNT and SP pins. A rise of CNT counts in
    /// the timers that listen to it, and shifts SP into the serial port.
    pub fn drive_serial_pins(&mut self, cnt: bool, sp: bool) {
        if !std::mem::replace(&mut self.cnt_is_low, !cnt) || !cnt {
            return;
        }
        if self.a.control() & A_COUNTS_CNT != 0 {
            self.a.pulse();
        }
        if self.b.control() & B_INPUT == B_COUNTS_CNT {
            self.b.pulse();
        }
        if !self.is_sending()
            && let Some(byte) = self.serial.shift_in(sp)
        {
            self.receive(byte);
        }
    }

    /// Whether the serial port is an output.
    pub fn is_sending(&self) -> bool {
        self.a.control() & A_SERIAL_OUTPUT != 0
    }

    /// Whether the interrupt pin is active.
    pub fn is_interrupting(&self) -> bool {
        self.interrupts.pin.is_active()
    }

    /// When the interrupt pin was last active.
    pub fn interrupt_pin(&self) -> InterruptPin {
        self.interrupts.pin
    }

    /// The [`source`]s that may interrupt.
    pub fn interrupt_mask(&self) -> u8 {
        self.interrupts.mask()
    }

    /// A cycle after now, before which the pin cannot become active unless the chip is accessed.
    /// It may be early: run to it and ask again. `None` if the pin is active or nothing is coming.
    pub fn next_interrupt(&self) -> Option<u64> {
        if self.is_interrupting() {
            return None;
        }
        let enabled = |sources: u8| self.interrupts.mask() & sources != 0;
        let a_matters = enabled(source::TIMER_A)
            || (enabled(source::TIMER_B) && self.b.control() & B_COUNTS_A != 0)
            || (enabled(source::SERIAL) && self.serial.is_busy());
        let quiet = [
            (!self.interrupts.is_settled() || !self.serial.is_settled()).then_some(0),
            a_matters.then(|| self.a.quiet_cycles()),
            enabled(source::TIMER_B).then(|| self.b.quiet_cycles()),
        ];
        quiet.into_iter().flatten().min()?.checked_add(self.now + 1)
    }

    /// Timers A and B.
    pub fn timers(&self) -> [&Timer; 2] {
        [&self.a, &self.b]
    }

    /// The levels of port B's pins, with those of the timers that are set to drive PB6 and PB7.
    pub fn with_timer_outputs(&self, port_b: u8) -> u8 {
        [(&self.a, 0x40), (&self.b, 0x80)].into_iter().fold(port_b, |pins, (timer, bit)| {
            timer.output().map_or(pins, |high| if high { pins | bit } else { pins & !bit })
        })
    }
}

#[cfg(test)]
mod tests;
