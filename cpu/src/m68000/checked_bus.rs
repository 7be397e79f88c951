//! Shows a processor's accesses to a [`MemoryChecker`].

use std::ops::Range;

use super::{ADDRESS_MASK, Bus, Cpu, Direction, Exception, Pins};
use crate::memory_checker::MemoryChecker;

/// Gives the addresses that have become cleared.
#[inline]
pub(super) fn report(
    checker: &mut MemoryChecker,
    pins: &Pins,
    bytes: Range<u32>,
    direction: Direction,
) -> Option<Range<u32>> {
    let pc = pins.instruction_address() & ADDRESS_MASK;
    match direction {
        Direction::Read if pins.is_unused_read() => None,
        Direction::Read => checker.read(pc, bytes),
        Direction::Write if pins.is_push => checker.push(pc, bytes),
        Direction::Write => checker.write(pc, bytes),
    }
}

/// A jump to an odd address never arrives, but where it came from matters all the more.
pub(super) fn report_exception(checker: &mut MemoryChecker, exception: &Exception) {
    if let Some(access) = exception.access.filter(|access| access.is_fetch) {
        checker.arrive(exception.pc & ADDRESS_MASK, access.address & ADDRESS_MASK);
    }
}

/// A bus with a checker in front of it. A finding ends the run after its instruction.
pub struct CheckedBus<'a, B> {
    pub bus: &'a mut B,
    pub checker: &'a mut MemoryChecker,
    /// The instruction last seen to fetch. Keep it from one run to the next.
    pub previous: &'a mut u32,
}

impl<B> CheckedBus<'_, B> {
    #[inline]
    fn report(&mut self, pins: &mut Pins, address: u32, size: u32, direction: Direction) {
        if report(self.checker, pins, address..address + size, direction).is_some()
            && self.checker.has_findings()
        {
            pins.end_run();
        }
    }

    #[inline]
    fn reach(&mut self, pc: u32) {
        let pc = pc & ADDRESS_MASK;
        self.checker.arrive(std::mem::replace(self.previous, pc), pc);
    }
}

impl<B: Bus> Bus for CheckedBus<'_, B> {
    fn fetch(&mut self, pins: &mut Pins, address: u32) -> u16 {
        self.reach(pins.instruction_address());
        let word = self.bus.fetch(pins, address);
        if self.checker.has_findings() {
            pins.end_run();
        }
        word
    }

    fn read_word(&mut self, pins: &mut Pins, address: u32) -> u16 {
        self.report(pins, address, 2, Direction::Read);
        self.bus.read_word(pins, address)
    }

    fn read_byte(&mut self, pins: &mut Pins, address: u32) -> u8 {
        self.report(pins, address, 1, Direction::Read);
        self.bus.read_byte(pins, address)
    }

    fn write_word(&mut self, pins: &mut Pins, address: u32, value: u16) {
        self.report(pins, address, 2, Direction::Write);
        self.bus.write_word(pins, address, value);
    }

    fn write_byte(&mut self, pins: &mut Pins, address: u32, value: u8) {
        self.report(pins, address, 1, Direction::Write);
        self.bus.write_byte(pins, address, value);
    }

    fn write_tested_byte(&mut self, pins: &mut Pins, address: u32, value: u8) {
        self.report(pins, address, 1, Direction::Write);
        self.bus.write_tested_byte(pins, address, value);
    }

    fn acknowledge(&mut self, pins: &mut Pins, level: u8) -> Option<u8> {
        self.bus.acknowledge(pins, level)
    }

    fn reset_devices(&mut self, pins: &mut Pins) {
        self.bus.reset_devices(pins);
    }

    fn intercepts(&mut self, exception: &Exception) -> bool {
        self.reach(exception.pc);
        report_exception(self.checker, exception);
        self.bus.intercepts(exception)
    }

    fn closes_loop(&mut self, pins: &mut Pins, cpu: &Cpu) -> u64 {
        self.bus.closes_loop(pins, cpu)
    }
}
