//! The 68000 on 16 MB of plain memory with no wait states.
#![allow(unused)]

use std::ops::RangeInclusive;

use super::*;

/// The unit in which changes to memory are noticed.
pub const PAGE_SIZE: usize = 16 * 1024;
pub const PAGE_COUNT: usize = (ADDRESS_MASK as usize + 1) / PAGE_SIZE;

/// A run ends at the first instruction boundary at which either total of the [`Cpu`] is reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    pub instructions: u64,
    pub cycles: u64,
}

/// What the program may do with a range of addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    /// Anything: this lifts the rules listed before it.
    Ram,
    /// Writes are ignored.
    Rom,
    /// A write is a bus error.
    ReadOnly,
    /// Any access in user mode is a bus error.
    Protected,
    /// Any access is a bus error.
    Invalid,
}

/// Memory, and the engine that runs a [`Cpu`] on it. Addresses wrap at 24 bits.
///
/// Its state is the bytes and [`Self::stored_vectors`]; all else is a setting or a cache.
pub struct Flat {}

impl Default for Flat {
    /// Every byte is `$FF`. Pages cost time and memory only once they are touched.
    fn default() -> Self {
        unimplemented!()
    }
}

impl Flat {
    /// Runs until the limit or another [`Exit`]. Every exception, interrupts included, ends the
    /// run before it is taken, having cost no cycles. A stopped processor returns at once.
    pub fn run(&mut self, cpu: &mut Cpu, limit: Limit) -> Exit {
        unimplemented!()
    }

    /// Takes the exception that [`Self::run`] has just returned, and ends before the handler's
    /// first instruction. Interrupts are autovectored. A bus or address error on the way is
    /// returned as a new [`Exit::Exception`], to be taken in the same way.
    pub fn take_exception(&mut self, cpu: &mut Cpu, stacked_pc: StackedPc) -> Exit {
        unimplemented!()
    }

    /// As [`Cpu::complete_instruction`], for an instruction `length` bytes long.
    pub fn skip(&self, cpu: &mut Cpu, length: u32) {
        unimplemented!()
    }

    /// As [`Cpu::set_pc`].
    pub fn jump(&self, cpu: &mut Cpu, pc: u32) {
        unimplemented!()
    }

    /// As [`Cpu::reset`].
    pub fn reset(&mut self, cpu: &mut Cpu) {
        unimplemented!()
    }

    /// Reads for the host: regions and watches do not apply.
    pub fn read(&self, address: u32, bytes: &mut [u8]) {
        unimplemented!()
    }

    pub fn byte(&self, address: u32) -> u8 {
        unimplemented!()
    }

    pub fn word(&self, address: u32) -> u16 {
        unimplemented!()
    }

    pub fn long(&self, address: u32) -> u32 {
        unimplemented!()
    }

    /// Writes for the host: regions and watches do not apply, and no vector counts as stored.
    /// The processor's prefetch queue is left alone; [`Self::jump`] refills it.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        unimplemented!()
    }

    /// The page at `index`, or `None` if it is untouched and so all `$FF`.
    pub fn page(&self, index: usize) -> Option<&[u8]> {
        unimplemented!()
    }

    /// Replaces the page at `index` with [`PAGE_SIZE`] bytes of a snapshot. Cheap if they are equal.
    pub fn restore_page(&mut self, index: usize, bytes: &[u8]) {
        unimplemented!()
    }

    /// The indexes of the pages that may have changed since the last call, by any means.
    pub fn take_dirty_pages(&mut self) -> Vec<usize> {
        unimplemented!()
    }

    /// The vectors to which the program has stored. A run yields after each that is new.
    pub fn stored_vectors(&self) -> VectorSet {
        unimplemented!()
    }

    pub fn set_stored_vectors(&mut self, vectors: VectorSet) {
        unimplemented!()
    }

    /// Replaces the memory map. The rules of overlapping ranges add up.
    pub fn set_regions(&mut self, regions: &[(RangeInclusive<u32>, Region)]) {
        unimplemented!()
    }

    /// Replaces the ranges in which a data access ends the run with [`Exit::Watch`].
    pub fn set_watches(&mut self, watches: &[(RangeInclusive<u32>, Direction)]) {
        unimplemented!()
    }

    pub fn set_breakpoints(&mut self, breakpoints: Breakpoints) {
        unimplemented!()
    }

    pub fn is_breakpoint(&self, address: u32) -> bool {
        unimplemented!()
    }
}
