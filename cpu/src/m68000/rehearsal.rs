//! Tries instructions on a copy of the processor, to learn when they use the bus.

use super::bus::InterruptLines;
use super::{Breakpoints, Bus, Cpu, Exception, Exit, Pins};

/// The bus cycles of instructions that only read, with no wait states.
#[derive(Clone, Debug)]
pub struct Rehearsal {
    /// When each begins, counted from the first instruction's start, and its address.
    pub reads: Vec<(u64, u32)>,
    pub cycles: u64,
}

struct Stage<'a> {
    peek: &'a dyn Fn(u32) -> u16,
    reads: Vec<(u64, u32)>,
    only_reads: bool,
}

impl Bus for Stage<'_> {
    fn fetch(&mut self, pins: &mut Pins, address: u32) -> u16 {
        self.read_word(pins, address)
    }

    fn read_word(&mut self, pins: &mut Pins, address: u32) -> u16 {
        self.reads.push((pins.cycles, address));
        (self.peek)(address)
    }

    fn read_byte(&mut self, pins: &mut Pins, address: u32) -> u8 {
        self.read_word(pins, address & !1).to_be_bytes()[address as usize % 2]
    }

    fn write_word(&mut self, _: &mut Pins, _address: u32, _value: u16) {
        self.only_reads = false;
    }

    fn write_byte(&mut self, _: &mut Pins, _address: u32, _value: u8) {
        self.only_reads = false;
    }

    fn reset_devices(&mut self, _: &mut Pins) {
        self.only_reads = false;
    }

    fn intercepts(&mut self, _: &Exception) -> bool {
        true
    }
}

impl Cpu {
    /// Tries so many instructions, undisturbed, on the words that `peek` gives. `None` unless they
    /// only read, and lead back to where the processor is.
    pub fn rehearse_loop(&self, instructions: u64, peek: &dyn Fn(u32) -> u16) -> Option<Rehearsal> {
        let mut trial = self.clone();
        (trial.cycles, trial.interrupt) = (0, InterruptLines::default());
        let mut stage = Stage { peek, reads: Vec::new(), only_reads: true };
        let breakpoints = Breakpoints::default();
        let has_run = (0..instructions)
            .all(|_| trial.run(&mut stage, trial.cycles + 1, &breakpoints) == Exit::Yield);
        (has_run && stage.only_reads && trial.pc == self.pc)
            .then_some(Rehearsal { reads: stage.reads, cycles: trial.cycles })
    }
}
