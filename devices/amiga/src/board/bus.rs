//! The board as the processor sees it.

use trap15_cpu::m68000::{Bus, Cpu, Exception, Pins, Vector};
use trap15_machine::{Access, ActivityKind, MemoryAccess};

use super::Board;
use crate::agnus::Clock;
use crate::cia::CLOCKS_PER_CYCLE;
use crate::custom::{self, OFFSET_MASK};
use crate::expansion;
use crate::hooks::Writer;
use crate::memory::{ADDRESS_MASK, Device, FAST_START, ROM_START};

/// The address lines that select each CIA when low, and the half of the data bus that it is on.
const CIA_SELECTS: [(u32, u16); 2] = [(0x1000, 0), (0x2000, 8)];

/// The slot in which a bus cycle that begins now would move its data.
#[inline]
fn wanted_slot(pins: &Pins) -> Clock {
    pins.cycles / 2 + 1
}

/// The built-in firmware's 68000 code calls the rest of it with line A words.
pub fn is_firmware_call(exception: &Exception) -> bool {
    exception.vector == Vector::LINE_A && exception.pc & ADDRESS_MASK >= ROM_START
}

fn selected_cias(address: u32) -> impl Iterator<Item = (usize, u8, u16)> {
    let number = (address >> 8 & 15) as u8;
    let cias = CIA_SELECTS.into_iter().enumerate();
    cias.filter(move |(_, (line, _))| address & line == 0)
        .map(move |(index, (_, shift))| (index, number, shift))
}

impl Board {
    /// Waits for a slot of the chip bus.
    #[inline(always)]
    fn claim_slot(&mut self, pins: &mut Pins, address: u32) {
        let wanted = wanted_slot(pins);
        if wanted < self.quiet_until {
            let beam = &self.chips.beam;
            let slot =
                beam.line_start + Clock::from(self.plans.current.next_free(beam.column(wanted)));
            if slot < self.quiet_until {
                self.chips.now = slot + 1;
                pins.cycles = 2 * (slot - 1);
                return;
            }
        }
        self.claim_busy_slot(pins, address);
    }

    #[inline(never)]
    fn claim_busy_slot(&mut self, pins: &mut Pins, address: u32) {
        let slot = self.contend(wanted_slot(pins));
        if self.hooks.logs_chips {
            self.hooks.activity.add_cycles(ActivityKind::Held, pins.cycles..2 * (slot - 1), None);
        }
        if let Some(trace) = &mut self.hooks.trace {
            trace.processor_slot(&self.chips.beam, slot, pins.instruction_address(), address);
        }
        pins.cycles = 2 * (slot - 1);
        self.signal(pins);
    }

    /// For an access that does not use the chip bus.
    #[inline(always)]
    fn keep_up(&mut self, pins: &mut Pins) {
        if wanted_slot(pins) >= self.horizon {
            self.catch_up(pins);
        }
    }

    #[inline(never)]
    fn catch_up(&mut self, pins: &mut Pins) {
        self.run_to(wanted_slot(pins));
        self.signal(pins);
        self.horizon = self.earliest_interruption().min(self.chips.interrupts.next_arrival());
    }

    /// Passes on the interrupt levels that have arrived, and no later ones: what the processor has
    /// been told must not depend on how far the board happens to have run.
    #[inline]
    fn signal(&mut self, pins: &mut Pins) {
        while let Some((arrival, level)) = self.chips.interrupts.take_arrived(wanted_slot(pins)) {
            pins.set_interrupt_level(level, 2 * arrival);
            self.hooks.loops.disturb();
            self.find_next_event();
        }
        if self.hooks.hit.is_some() {
            pins.end_run();
        }
    }

    /// A CIA is on the slow synchronous bus: the access waits for the next whole E clock period.
    fn await_e_clock(&mut self, pins: &mut Pins) {
        const LEAST_WAIT: u64 = 6;
        let period = 2 * CLOCKS_PER_CYCLE;
        pins.cycles = (pins.cycles + LEAST_WAIT).next_multiple_of(period);
        self.catch_up(pins);
    }

    #[inline(always)]
    fn read(&mut self, pins: &mut Pins, address: u32, is_high_byte: bool) -> u16 {
        match self.memory.locate(address) {
            (Device::SharedRam, place) => {
                self.claim_slot(pins, address);
                self.chips.bus_word = self.memory.word_at(place);
                self.chips.bus_word
            }
            (Device::FastRam | Device::Rom, place) => {
                self.keep_up(pins);
                self.memory.word_at(place)
            }
            (device, _) => self.read_device(pins, device, address, is_high_byte),
        }
    }

    #[inline(never)]
    fn read_device(
        &mut self,
        pins: &mut Pins,
        device: Device,
        address: u32,
        is_high_byte: bool,
    ) -> u16 {
        match device {
            Device::Custom => {
                self.claim_slot(pins, address);
                let offset = address as u16 & OFFSET_MASK;
                if offset > custom::INTREQR && self.hooks.hints.is_on() {
                    self.check_read(offset, pins);
                }
                self.chips.bus_word = self.read_register(offset, pins.instruction_address());
                self.note_register_read(offset, is_high_byte);
                self.check_deadline(pins, offset);
                self.chips.bus_word
            }
            Device::Cia => {
                self.await_e_clock(pins);
                self.hooks.loops.note_poll(ActivityKind::Waiting);
                self.hooks.loops.disturb();
                selected_cias(address).fold(u16::MAX, |word, (index, number, shift)| {
                    word ^ u16::from(!self.read_cia(index, number)) << shift
                })
            }
            _ => {
                self.keep_up(pins);
                self.peek_word(address)
            }
        }
    }

    /// Reads without effects or time. A register that can only be written shows its last write.
    pub fn peek_word(&self, address: u32) -> u16 {
        match self.memory.locate(address) {
            (Device::SharedRam | Device::FastRam | Device::Rom, place) => {
                self.memory.word_at(place)
            }
            (Device::Custom, _) => {
                let offset = address as u16 & OFFSET_MASK;
                self.peek_register(offset).unwrap_or(self.chips.written[usize::from(offset / 2)])
            }
            (Device::Cia, _) => {
                selected_cias(address).fold(u16::MAX, |word, (index, number, shift)| {
                    word ^ u16::from(!self.chips.cias[index].peek(number, self.cia_inputs(index)))
                        << shift
                })
            }
            (Device::Expansion, _)
                if self.config.fast_kb > 0 && !self.chips.is_expansion_configured =>
            {
                expansion::read(self.config.fast_kb, address)
            }
            (Device::Expansion | Device::Nothing, _) => 0,
        }
    }

    /// Waits for the bus, and gives the place to write if the address is in RAM.
    #[inline(always)]
    fn begin_write(&mut self, pins: &mut Pins, address: u32, word: u16) -> Option<usize> {
        match self.memory.locate(address) {
            (Device::SharedRam, place) => {
                self.claim_slot(pins, address);
                self.before_chip_write(place);
                self.chips.bus_word = word;
                Some(place)
            }
            (Device::FastRam, place) => {
                self.keep_up(pins);
                Some(place)
            }
            (device, _) => {
                self.write_device(pins, device, address, word);
                None
            }
        }
    }

    #[inline(never)]
    fn write_device(&mut self, pins: &mut Pins, device: Device, address: u32, word: u16) {
        self.hooks.loops.note_action();
        match device {
            Device::Custom => {
                self.claim_slot(pins, address);
                let offset = address as u16 & OFFSET_MASK;
                self.chips.bus_word = word;
                self.write_register(offset, word, Writer::Processor(pins.instruction_address()));
                self.check_deadline(pins, offset);
            }
            Device::Cia => {
                self.await_e_clock(pins);
                for (index, number, shift) in selected_cias(address) {
                    self.write_cia(index, number, (word >> shift) as u8);
                }
                if self.hooks.hints.is_on() {
                    self.check_steps(pins.instruction_address());
                    self.signal(pins);
                }
            }
            _ => {
                self.keep_up(pins);
                self.chips.is_expansion_configured |=
                    device == Device::Expansion && expansion::ends_configuration(address);
            }
        }
    }

    /// Ends the run after an access that may have brought the end of the frame or a probe nearer.
    #[inline]
    fn check_deadline(&self, pins: &mut Pins, offset: u16) {
        let moves_beam = matches!(offset, custom::VPOSW | custom::VHPOSW);
        if moves_beam
            || self.hooks.hit.is_some()
            || self.hooks.is_active && offset > custom::INTREQR
        {
            pins.end_run();
        }
    }

    /// Writes for the debugger. It reaches a custom register only with a whole word.
    pub fn poke(&mut self, address: u32, bytes: &[u8]) {
        self.settle();
        self.memory.write(address, bytes);
        for (index, &byte) in bytes.iter().enumerate() {
            let address = address.wrapping_add(index as u32) & ADDRESS_MASK;
            match (self.memory.locate(address).0, bytes.get(index + 1)) {
                (Device::Custom, Some(&low)) if address.is_multiple_of(2) => {
                    let (offset, word) =
                        (address as u16 & OFFSET_MASK, u16::from_be_bytes([byte, low]));
                    self.write_register(offset, word, Writer::Processor(0));
                }
                (Device::Cia, _) => {
                    let is_on_lane =
                        |&(index, ..): &(usize, u8, u16)| address as usize % 2 != index;
                    for (index, number, _) in selected_cias(address).filter(is_on_lane) {
                        self.write_cia(index, number, byte);
                    }
                }
                _ => {}
            }
        }
        self.hooks.hit = None;
    }

    /// Writes `size` bytes. A byte is in both halves of `word`, as on the bus. In RAM, it gives the
    /// place and the bits of the word there that it flipped.
    #[inline(always)]
    fn write(
        &mut self,
        pins: &mut Pins,
        address: u32,
        size: u32,
        word: u16,
    ) -> Option<(usize, u16)> {
        self.hooks.note_written(address, size);
        let place = self.begin_write(pins, address, word)?;
        if place != address as usize && address < FAST_START {
            self.hooks.note_written(place as u32, size);
        }
        let old = self.memory.word_at(place & !1);
        let new = match (size, place % 2) {
            (1, 0) => word & 0xFF00 | old & 0x00FF,
            (1, _) => old & 0xFF00 | word & 0x00FF,
            _ => word,
        };
        self.memory.set_word_at(place & !1, new);
        self.hooks.loops.note_write(place as u32 & !1, old, new);
        Some((place, old ^ new))
    }

    /// As [`Self::write`], while there are watches.
    #[inline(never)]
    fn write_watched(&mut self, pins: &mut Pins, address: u32, size: u32, word: u16) {
        self.watch(pins, address, size, Access::Write);
        let Some((place, flipped)) = self.write(pins, address, size, word) else { return };
        let writer = Writer::Processor(pins.instruction_address());
        self.hooks.word_written(writer, place as u32 & !1, flipped, self.chips.now);
        if self.hooks.hit.is_some() {
            pins.end_run();
        }
    }

    #[inline(always)]
    fn watch(&mut self, pins: &mut Pins, address: u32, size: u32, access: Access) {
        if self.hooks.is_watching() {
            self.hooks.access(pins.instruction_address(), address, size, access);
            if let Some(trace) = &mut self.hooks.trace {
                trace.processor_access(MemoryAccess { address, bytes: size as u8, access });
            }
            if self.hooks.hit.is_some() {
                pins.end_run();
            }
        }
    }
}

impl Bus for Board {
    fn fetch(&mut self, pins: &mut Pins, address: u32) -> u16 {
        self.hooks.note_reached(pins.instruction_address());
        self.read(pins, address, false)
    }

    fn read_word(&mut self, pins: &mut Pins, address: u32) -> u16 {
        self.watch(pins, address, 2, Access::Read);
        self.read(pins, address, false)
    }

    fn read_byte(&mut self, pins: &mut Pins, address: u32) -> u8 {
        self.watch(pins, address, 1, Access::Read);
        self.read(pins, address & !1, address.is_multiple_of(2)).to_be_bytes()[address as usize % 2]
    }

    fn write_word(&mut self, pins: &mut Pins, address: u32, value: u16) {
        if self.hooks.is_watching() {
            self.write_watched(pins, address, 2, value);
        } else {
            self.write(pins, address, 2, value);
        }
    }

    fn write_byte(&mut self, pins: &mut Pins, address: u32, value: u8) {
        let word = u16::from_be_bytes([value; 2]);
        if self.hooks.is_watching() {
            self.write_watched(pins, address, 1, word);
        } else {
            self.write(pins, address, 1, word);
        }
    }

    fn closes_loop(&mut self, pins: &mut Pins, cpu: &Cpu) -> u64 {
        self.close_loop(pins, cpu)
    }

    fn reset_devices(&mut self, pins: &mut Pins) {
        self.hooks.loops.note_action();
        self.catch_up(pins);
        self.reset_chips();
    }

    fn intercepts(&mut self, exception: &Exception) -> bool {
        self.note_exception(exception);
        let is_interrupt = exception.vector.interrupt_level().is_some();
        self.firmware.as_ref().filter(|_| !is_interrupt).is_some_and(|firmware| {
            is_firmware_call(exception) || firmware.fault(exception, &self.memory).is_some()
        })
    }
}
