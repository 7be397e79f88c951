//! Flat memory as a [`Bus`], for the instructions that the fast path declines.

use super::memory::FlatMemory;
use super::rules::AccessOutcome;
use crate::m68000::{Bus, Direction, Exception, Exit, Pins, checked_bus};

pub struct SlowPathBus<'a> {
    pub memory: &'a mut FlatMemory,
    pub intercepts: bool,
    /// The first watched access.
    pub watch: Option<Exit>,
}

impl SlowPathBus<'_> {
    /// Applies the memory map and the watches, and tells whether the access goes ahead.
    #[inline]
    fn admit(&mut self, pins: &mut Pins, address: u32, size: u32, direction: Direction) -> bool {
        // Programs are written without regard to the reads that the processor throws away.
        if pins.is_unused_read() {
            return false;
        }
        let rules = self.memory.rules();
        let bytes = [address, address + size - 1];
        let [first, last] = bytes.map(|byte| rules.outcome(byte, direction, pins.is_supervisor));
        let outcome = first.max(last);
        if outcome == AccessOutcome::BusError {
            pins.raise_bus_error();
        } else if let Some(address) = bytes.into_iter().find(|&at| rules.is_watched(at, direction))
        {
            let pc = pins.instruction_address();
            self.watch.get_or_insert(Exit::Watch { pc, address, direction });
        }
        if outcome != AccessOutcome::Allowed {
            return false;
        }
        if let Some(log) = &mut self.memory.access_log {
            log.push((address..address + size, direction));
        }
        if let Some(checker) = &mut self.memory.checker
            && let Some(cleared) =
                checked_bus::report(checker, pins, address..address + size, direction)
        {
            self.memory.review_permits(cleared);
        }
        true
    }

    #[inline]
    fn note_read(&mut self, pins: &mut Pins, address: u32, size: u32) {
        if self.admit(pins, address, size, Direction::Read) {
            self.memory.note_read(address as usize);
        }
    }

    #[inline]
    fn write(&mut self, pins: &mut Pins, address: u32, bytes: &[u8]) {
        self.memory.track_write(address as usize..address as usize + bytes.len());
        if self.admit(pins, address, bytes.len() as u32, Direction::Write) {
            self.memory.store(address as usize, bytes);
        }
    }
}

impl Bus for SlowPathBus<'_> {
    fn fetch(&mut self, _: &mut Pins, address: u32) -> u16 {
        self.memory.word(address as usize)
    }

    fn read_word(&mut self, pins: &mut Pins, address: u32) -> u16 {
        self.note_read(pins, address, 2);
        self.memory.word(address as usize)
    }

    fn read_byte(&mut self, pins: &mut Pins, address: u32) -> u8 {
        self.note_read(pins, address, 1);
        self.memory.byte(address as usize)
    }

    fn write_word(&mut self, pins: &mut Pins, address: u32, value: u16) {
        self.write(pins, address, &value.to_be_bytes());
    }

    fn write_byte(&mut self, pins: &mut Pins, address: u32, value: u8) {
        self.write(pins, address, &[value]);
    }

    fn intercepts(&mut self, _: &Exception) -> bool {
        self.intercepts
    }
}
