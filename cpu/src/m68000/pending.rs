#![allow(unused)]
use super::*;
use crate::disassembly::{Disassembly, SymbolLookup};

impl Cpu {
    /// Runs to the first instruction boundary at or after the cycle `deadline`, or another
    /// [`Exit`]. A stopped or halted processor lets the time pass. Entering an interrupt or trace
    /// handler ends at a boundary of its own, so a deadline of `cycles + 1` makes one step.
    pub fn run(&mut self, bus: &mut dyn Bus, deadline: u64, breakpoints: &Breakpoints) -> Exit {
        unimplemented!()
    }

    /// The reset sequence: supervisor mode, mask 7, SSP and PC from addresses 0 and 4. 40 cycles.
    pub fn reset(&mut self, bus: &mut dyn Bus) {
        unimplemented!()
    }
}

/// Decodes the instruction that starts `bytes`, which lie at `address`. One that is cut short is
/// shown as data; [`LONGEST_INSTRUCTION`] bytes are always enough.
pub fn disassemble(
    address: u32,
    bytes: &[u8],
    instruction_set: InstructionSet,
    symbols: SymbolLookup,
) -> Disassembly {
    unimplemented!()
}
