//! The chips at $D000 to $DFFF, and the wires between them.

use super::{Board, CIA_1, COLOUR_RAM, EXPANSION, SID};
use crate::vic::{self, Vic, registers};
use crate::{cia, sid};

/// The line of CIA 1's port B that is also joystick 1's button and the light pen.
const PEN_LINE: u8 = 0x10;

fn cia_index(address: u16) -> usize {
    usize::from(address >> 8 & 1)
}

impl Board {
    pub(super) fn read_chip(&mut self, address: u16) -> u8 {
        let cycle = self.chips.clock;
        let value = self.peek_chip(address, cycle);
        self.note_chip_read(address);
        match address {
            ..SID => {
                if self.chips.vic.may_show_bus() {
                    self.run_vic(cycle + 1, value);
                    self.chips.vic.overhear(value);
                    self.observer.loops.disturb();
                }
                if self.chips.vic.touch(address as u8 % registers::COUNT) {
                    self.irq_due = 0;
                }
            }
            SID..COLOUR_RAM => self.chips.sid.touch(address as u8 % sid::REGISTER_COUNT),
            CIA_1..EXPANSION => {
                let register = address as u8 % cia::REGISTER_COUNT;
                self.chips.cias[cia_index(address)].touch(register);
                if register == trap15_machine::cia::register::INTERRUPT_CONTROL {
                    (self.irq_due, self.nmi_due) = (0, 0);
                } else if register == cia::PORT_A && cia_index(address) == 1 {
                    self.chips.serial_wait.read(cycle);
                    if self.chips.serial_wait.is_hopeless() {
                        self.deadline = 0;
                    }
                }
            }
            _ => {}
        }
        value
    }

    /// What a read in `cycle` gives.
    #[inline]
    pub fn peek_chip(&mut self, address: u16, cycle: u64) -> u8 {
        match address {
            ..SID => {
                let register = address as u8 % registers::COUNT;
                if Vic::changes_by_itself(register) {
                    self.run_vic(cycle + 1, 0xFF);
                }
                self.chips.vic.peek(register, cycle)
            }
            SID..COLOUR_RAM => {
                self.chips.sid.run_until(cycle + 1, &mut self.output.sound);
                self.chips.sid.peek(address as u8 % sid::REGISTER_COUNT)
            }
            COLOUR_RAM..CIA_1 => {
                self.floating_byte(cycle) & 0xF0
                    | self.chips.colours[usize::from(address - COLOUR_RAM)]
            }
            CIA_1..EXPANSION => {
                let index = cia_index(address);
                self.run_cia(index, cycle);
                match address as u8 % cia::REGISTER_COUNT {
                    port @ (cia::PORT_A | cia::PORT_B) => {
                        self.port_levels(index, cycle)[usize::from(port)]
                    }
                    register => self.chips.cias[index].peek(register),
                }
            }
            EXPANSION.. => {
                let answer = self.chips.cartridge.as_ref().and_then(|it| it.peek_io(address));
                answer.unwrap_or_else(|| self.floating_byte(cycle))
            }
        }
    }

    pub(super) fn floating_byte(&mut self, cycle: u64) -> u8 {
        self.run_vic(cycle + 1, 0xFF);
        self.chips.vic.floating_byte(&self.view())
    }

    fn port_levels(&self, index: usize, cycle: u64) -> [u8; 2] {
        let [a, b] = self.chips.cias[index].outputs();
        if index == 0 {
            self.chips.input.levels([a, b], cycle + 1)
        } else {
            // With no drive on the serial bus, its clock and data inputs see the inverted outputs.
            [a & !(a << 2 & 0xC0), b]
        }
    }

    pub(super) fn write_chip(&mut self, address: u16, value: u8, cycle: u64) {
        match address {
            ..SID => self.write_vic(address as u8 % registers::COUNT, value, cycle),
            SID..COLOUR_RAM => {
                self.chips.sid.run_until(cycle + 1, &mut self.output.sound);
                self.chips.sid.write(address as u8 % sid::REGISTER_COUNT, value);
            }
            COLOUR_RAM..CIA_1 => {
                self.chips.colours[usize::from(address - COLOUR_RAM)] = value & 0x0F
            }
            CIA_1..EXPANSION => {
                self.write_cia(
                    cia_index(address),
                    address as u8 % cia::REGISTER_COUNT,
                    value,
                    cycle,
                );
            }
            EXPANSION.. => self.write_cartridge_io(address, value, cycle),
        }
    }

    fn write_vic(&mut self, register: u8, value: u8, cycle: u64) {
        self.run_vic(cycle + 1, value);
        self.chips.vic.write(register, value);
        if vic::affects_forecasts(register) {
            (self.stall_due, self.irq_due) = (0, 0);
            self.find_patterns();
        }
    }

    fn write_cia(&mut self, index: usize, register: u8, value: u8, cycle: u64) {
        let is_port = register <= cia::DIRECTION_B;
        if is_port && index == 1 {
            self.chips.serial_wait.written();
            self.run_vic(cycle + 1, value);
        }
        self.run_cia(index, cycle);
        self.chips.cias[index].write(register, value);
        match (index, is_port) {
            (0, true) => self.wire_pen(cycle),
            (0, false) => self.irq_due = 0,
            (_, true) => self.find_patterns(),
            (_, false) => self.nmi_due = 0,
        }
    }

    /// Passes the light pen's line, as it is after `cycle`, to the VIC-II.
    pub fn wire_pen(&mut self, cycle: u64) {
        let is_low = self.port_levels(0, cycle)[1] & PEN_LINE == 0;
        if is_low != self.chips.vic.pen_is_low() {
            self.run_vic(cycle + 1, 0xFF);
            self.chips.vic.set_pen(is_low);
            self.irq_due = 0;
        }
    }
}
